package org.neboa.domain.internal;

/** A matrix, given by a function of its two indices. */
@FunctionalInterface
public interface Entries {
  double at(int row, int column);
}
