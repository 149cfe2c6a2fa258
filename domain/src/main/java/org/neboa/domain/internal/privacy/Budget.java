package org.neboa.domain.internal.privacy;

import java.util.stream.IntStream;

/**
 * What a fit may spend, in zero-concentrated differential privacy (Bun and Steinke 2016). The rhos
 * of its measurements add up, and so do their deltas.
 *
 * @param delta the chance that may be spent on naming labels, beside rho
 */
public record Budget(double rho, double delta) {
  /** Half of delta is for labels, and the other half turns rho into epsilon. */
  public static Budget of(double epsilon, double delta) {
    return new Budget(rho(epsilon, delta / 2), delta / 2);
  }

  /** The largest rho that gives this guarantee, by bisection. */
  static double rho(double epsilon, double delta) {
    double low = 0;
    double high = epsilon + 1;
    for (int step = 0; step < 100; step++) {
      double middle = (low + high) / 2;
      boolean holds = logDelta(middle, epsilon) <= Math.log(delta);
      low = holds ? middle : low;
      high = holds ? high : middle;
    }
    return low;
  }

  /**
   * Canonne, Kamath and Steinke 2020, corollary 13. Every order a gives a bound, so a rough minimum
   * is safe.
   */
  private static double logDelta(double rho, double epsilon) {
    return IntStream.rangeClosed(-2000, 4000)
        .mapToDouble(i -> 1 + Math.exp(i / 200.0))
        .map(a -> (a - 1) * (a * rho - epsilon) + a * Math.log1p(-1 / a) - Math.log(a - 1))
        .min()
        .orElseThrow();
  }
}
