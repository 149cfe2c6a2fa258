package org.neboa.domain.internal;

import java.util.Arrays;
import org.neboa.api.tensor.Tensor;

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

  /** Along the second axis of a matrix of finite numbers. */
  public static Tensor sum(Tensor logs) {
    Tensor largest = logs.max(1).stopGradient();
    return logs.minus(largest.reshape(logs.extent(0), 1)).exp().sum(1).log().plus(largest);
  }
}
