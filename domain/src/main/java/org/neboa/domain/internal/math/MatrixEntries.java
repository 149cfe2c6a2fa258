package org.neboa.domain.internal.math;

/** A matrix, given by a function of its two indices. */
public interface MatrixEntries {
  double at(int row, int column);
}
