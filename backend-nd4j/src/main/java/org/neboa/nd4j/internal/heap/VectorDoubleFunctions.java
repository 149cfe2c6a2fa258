package org.neboa.nd4j.internal.heap;

import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.DoubleVector.fromArray;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The exponential and the logarithm in float64. The API's own round differently before and after a
 * method is compiled.
 */
final class VectorDoubleFunctions {
  private static final VectorSpecies<Double> S = DoubleVector.SPECIES_PREFERRED;
  private static final int L = S.length();
  private static final DoubleVector ZERO = broadcast(S, 0.0);
  private static final DoubleVector ONE = broadcast(S, 1.0);

  /**
   * Below the first, exp is taken as 0, before it goes subnormal; above the second it overflows.
   */
  private static final double LEAST_EXPONENT = -707;

  private static final double MOST_EXPONENT = 710;

  /** The logarithm of 2 in two parts, the first so short that its multiples are exact. */
  private static final double LN2_HIGH = 0x1.62e42fep-1;

  private static final double LN2_LOW = 0x1.f473de6af278fp-30;

  /**
   * Adding this rounds a small number to an integer n, and leaves the exponent bits of 2^(n-1)
   * lowest.
   */
  private static final double ROUNDER = 0x1.8p52 + 1022;

  /**
   * Taylor's coefficients of exp(r), and of log((1 + s) / (1 - s)) / s in s^2, the highest first.
   */
  private static final double[] EXP = {
    1.0 / 6227020800L,
    1.0 / 479001600,
    1.0 / 39916800,
    1.0 / 3628800,
    1.0 / 362880,
    1.0 / 40320,
    1.0 / 5040,
    1.0 / 720,
    1.0 / 120,
    1.0 / 24,
    1.0 / 6,
    1.0 / 2,
    1.0 / 1,
    1.0 / 1
  };

  private static final double[] LOG = {
    2.0 / 21, 2.0 / 19, 2.0 / 17, 2.0 / 15, 2.0 / 13, 2.0 / 11, 2.0 / 9, 2.0 / 7, 2.0 / 5, 2.0 / 3,
    2.0 / 1
  };

  private static final long ROOT_HALF_BITS = Double.doubleToLongBits(Math.sqrt(0.5));

  private VectorDoubleFunctions() {}

  /** {@code exp(x) = 2^n exp(r)} with {@code |r| <= ln(2) / 2}. */
  static void exp(double[] x, int from, int mask, double[] out, int at, int length) {
    DoubleVector rounder = broadcast(S, ROUNDER);
    DoubleVector least = broadcast(S, LEAST_EXPONENT);
    DoubleVector most = broadcast(S, MOST_EXPONENT);
    for (int j = 0; j < length; j += L) {
      DoubleVector given = fromArray(S, x, from + (j & mask));
      VectorMask<Double> vanishes = given.lt(least);
      DoubleVector a = given.blend(least, vanishes).blend(most, most.lt(given));
      DoubleVector rounded = a.fma(broadcast(S, 1 / Math.log(2)), rounder);
      DoubleVector n = rounded.sub(rounder);
      DoubleVector r = n.fma(broadcast(S, -LN2_LOW), n.fma(broadcast(S, -LN2_HIGH), a));
      DoubleVector p =
          broadcast(S, EXP[0])
              .fma(r, broadcast(S, EXP[1]))
              .fma(r, broadcast(S, EXP[2]))
              .fma(r, broadcast(S, EXP[3]))
              .fma(r, broadcast(S, EXP[4]))
              .fma(r, broadcast(S, EXP[5]))
              .fma(r, broadcast(S, EXP[6]))
              .fma(r, broadcast(S, EXP[7]))
              .fma(r, broadcast(S, EXP[8]))
              .fma(r, broadcast(S, EXP[9]))
              .fma(r, broadcast(S, EXP[10]))
              .fma(r, broadcast(S, EXP[11]))
              .fma(r, broadcast(S, EXP[12]))
              .fma(r, broadcast(S, EXP[13]));
      DoubleVector half =
          p.mul(
              rounded
                  .reinterpretAsLongs()
                  .lanewise(VectorOperators.LSHL, 52)
                  .reinterpretAsDoubles());
      half.add(half).blend(ZERO, vanishes).intoArray(out, at + j);
    }
  }

  /**
   * {@code log(x) = n ln(2) + log(m)} with m within a factor of root 2 of 1, and {@code s = (m - 1)
   * / (m + 1)}.
   */
  static void log(double[] x, int from, int mask, double[] out, int at, int length) {
    for (int j = 0; j < length; j += L) {
      DoubleVector a = fromArray(S, x, from + (j & mask));
      LongVector bits = a.reinterpretAsLongs().add(Double.doubleToLongBits(1) - ROOT_HALF_BITS);
      DoubleVector n =
          bits.lanewise(VectorOperators.LSHR, 52)
              .or(Double.doubleToLongBits(0x1p52))
              .reinterpretAsDoubles()
              .sub(broadcast(S, 0x1p52 + 1023));
      DoubleVector m = bits.and((1L << 52) - 1).add(ROOT_HALF_BITS).reinterpretAsDoubles();
      DoubleVector s = m.sub(ONE).div(m.add(ONE));
      DoubleVector q = s.mul(s);
      DoubleVector p =
          broadcast(S, LOG[0])
              .fma(q, broadcast(S, LOG[1]))
              .fma(q, broadcast(S, LOG[2]))
              .fma(q, broadcast(S, LOG[3]))
              .fma(q, broadcast(S, LOG[4]))
              .fma(q, broadcast(S, LOG[5]))
              .fma(q, broadcast(S, LOG[6]))
              .fma(q, broadcast(S, LOG[7]))
              .fma(q, broadcast(S, LOG[8]))
              .fma(q, broadcast(S, LOG[9]))
              .fma(q, broadcast(S, LOG[10]));
      n.fma(broadcast(S, LN2_HIGH), n.fma(broadcast(S, LN2_LOW), p.mul(s))).intoArray(out, at + j);
    }
    mendLogs(x, from, mask, out, at, length);
  }

  /**
   * Zero, subnormal, negative, infinite and NaN arguments are rare, so they are done one by one.
   */
  private static void mendLogs(double[] x, int from, int mask, double[] out, int at, int length) {
    DoubleVector least = broadcast(S, Double.MIN_NORMAL);
    DoubleVector most = broadcast(S, Double.MAX_VALUE);
    for (int j = 0; j < length; j += L) {
      DoubleVector a = fromArray(S, x, from + (j & mask));
      if (!a.max(least).min(most).eq(a).allTrue()) {
        for (int lane = j; lane < j + L; lane++) {
          double odd = x[from + (lane & mask)];
          out[at + lane] =
              odd >= Double.MIN_NORMAL && odd <= Double.MAX_VALUE ? out[at + lane] : Math.log(odd);
        }
      }
    }
  }
}
