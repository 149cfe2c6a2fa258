package org.neboa.api;

import java.util.Optional;
import java.util.OptionalDouble;

/**
 * One number with its kind: a probability, or else a figure in nats. One that comes from random
 * draws also has a standard error and an interval.
 */
public record Figure(
    double value, Kind kind, OptionalDouble stdError, Optional<Interval> interval) {
  /** With no standard error or interval. */
  public static Figure of(double value, Kind kind) {
    return new Figure(value, kind, OptionalDouble.empty(), Optional.empty());
  }

  public static Figure exact(double value) {
    return of(value, Kind.EXACT);
  }

  public static Figure estimate(double value, double stdError) {
    Optional<Interval> interval = Optional.of(Interval.around(value, stdError));
    return new Figure(value, Kind.ESTIMATE, OptionalDouble.of(stdError), interval);
  }
}
