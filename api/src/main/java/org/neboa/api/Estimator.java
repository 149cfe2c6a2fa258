package org.neboa.api;

/** Validated settings, ready to be fitted to data. */
@FunctionalInterface
public interface Estimator {
  Model fit(Table train, FitContext context);
}
