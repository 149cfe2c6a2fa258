package org.neboa.api;

/** The range in which an estimate places the true value: three standard errors to each side. */
public record Interval(double low, double high) {
  /** The interval of a figure that has no error. */
  public static final Interval NONE = new Interval(0, 0);

  private static final double STANDARD_ERRORS = 3;

  public static Interval around(double value, double stdError) {
    return new Interval(value - STANDARD_ERRORS * stdError, value + STANDARD_ERRORS * stdError);
  }

  /** The interval of a sum, at its widest. */
  public Interval plus(Interval other) {
    return new Interval(low + other.low, high + other.high);
  }

  public Interval plus(double value) {
    return new Interval(low + value, high + value);
  }
}
