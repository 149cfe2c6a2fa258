package org.neboa.api.tensor;

/** Functions that are composed from primitives, in float64, so that any backend has them. */
final class SpecialFunctions {
  /** From here on, six terms of Stirling's series are exact to rounding. */
  private static final int SHIFT = 10;

  /** {@code B_2k / (2k (2k - 1))}, from the last term to the first. */
  private static final double[] STIRLING = {
    -691.0 / 360_360, 1.0 / 1188, -1.0 / 1680, 1.0 / 1260, -1.0 / 360, 1.0 / 12
  };

  /** Beyond this, erf is 1 to within rounding, and {@code exp(-t^2)} is 0. */
  private static final double FAR = 6;

  private SpecialFunctions() {}

  /** Stirling's series at {@code x + SHIFT}, brought back by {@code Gamma(x + 1) = x Gamma(x)}. */
  static Tensor logGamma(Tensor x) {
    Tensor z = x.plus(SHIFT);
    Tensor inverse = z.scalar(1).dividedBy(z);
    Tensor series = z.scalar(0);
    for (double coefficient : STIRLING) {
      series = series.times(inverse).times(inverse).plus(coefficient);
    }
    Tensor result = z.plus(-0.5).times(z.log()).minus(z).plus(series.times(inverse));
    for (int i = 0; i < SHIFT; i++) {
      result = result.minus(x.plus(i).log());
    }
    return result.plus(Math.log(2 * Math.PI) / 2);
  }

  /**
   * The trapezoid rule on {@code erf(x) = 2 / pi int_0^inf exp(-t^2) sin(2 x t) / t dt}. With a
   * step h its error is about {@code erfc(pi / h - |x|)}.
   */
  static Tensor erf(Tensor unbounded) {
    Tensor x = unbounded.clamp(-FAR, FAR);
    double h = Math.PI / (2 * FAR);
    Tensor sum = x.times(h);
    for (int n = 1; n * h < FAR + h; n++) {
      Tensor sine = x.times(2 * n * h).plus(-Math.PI / 2).cos();
      sum = sum.plus(sine.times(StrictMath.exp(-n * h * n * h) / n));
    }
    return sum.times(2 / Math.PI).clamp(-1, 1);
  }
}
