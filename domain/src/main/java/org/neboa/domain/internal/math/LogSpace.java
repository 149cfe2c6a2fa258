package org.neboa.domain.internal.math;

import java.util.Arrays;

/** Sums of numbers that are held as logarithms. */
public final class LogSpace {
  private LogSpace() {}

  public static double sum(double[] logs) {
    double largest = Arrays.stream(logs).max().orElse(Double.NEGATIVE_INFINITY);
    return Double.isInfinite(largest)
        ? largest
        : largest + Math.log(Arrays.stream(logs).map(x -> Math.exp(x - largest)).sum());
  }

  public static double mean(double[] logs) {
    return sum(logs) - Math.log(logs.length);
  }

  public static double add(double a, double b) {
    double larger = Math.max(a, b);
    double gap = Math.min(a, b) - larger;
    return Double.isInfinite(larger) ? larger : larger + Math.log1p(Math.exp(gap));
  }
}
