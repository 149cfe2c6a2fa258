package org.neboa.nd4j.internal.heap;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The exponential and the logarithm in float32. The API's own round differently before and after a
 * method is compiled.
 */
final class VectorFloatFunctions {
  private static final VectorSpecies<Float> S = FloatVector.SPECIES_PREFERRED;
  private static final int L = S.length();
  private static final FloatVector ZERO = broadcast(S, 0f);
  private static final FloatVector ONE = broadcast(S, 1f);

  /**
   * Below the first, exp is taken as 0, before it goes subnormal; above the second it overflows.
   */
  private static final float LEAST_EXPONENT = -86;

  private static final float MOST_EXPONENT = 89;

  /** The logarithm of 2 in two parts, the first so short that its multiples are exact. */
  private static final float LN2_HIGH = 0x1.62e4p-1f;

  private static final float LN2_LOW = 0x1.7f7d1cp-20f;

  /**
   * Adding this rounds a small number to an integer n, and leaves the exponent bits of 2^(n-1)
   * lowest.
   */
  private static final float ROUNDER = 0x1.8p23f + 126;

  /**
   * Taylor's coefficients of exp(r), and of log((1 + s) / (1 - s)) / s in s^2, the highest first.
   */
  private static final float[] EXP = {
    1f / 5040, 1f / 720, 1f / 120, 1f / 24, 1f / 6, 1f / 2, 1f / 1, 1f / 1
  };

  private static final float[] LOG = {2f / 9, 2f / 7, 2f / 5, 2f / 3, 2f / 1};

  private static final int ROOT_HALF_BITS = Float.floatToIntBits((float) Math.sqrt(0.5));

  private VectorFloatFunctions() {}

  /** {@code exp(x) = 2^n exp(r)} with {@code |r| <= ln(2) / 2}. */
  static void exp(float[] x, int from, int mask, float[] out, int at, int length) {
    FloatVector rounder = broadcast(S, ROUNDER);
    FloatVector least = broadcast(S, LEAST_EXPONENT);
    FloatVector most = broadcast(S, MOST_EXPONENT);
    for (int j = 0; j < length; j += L) {
      FloatVector given = fromArray(S, x, from + (j & mask));
      VectorMask<Float> vanishes = given.lt(least);
      FloatVector a = given.blend(least, vanishes).blend(most, most.lt(given));
      FloatVector rounded = a.fma(broadcast(S, (float) (1 / Math.log(2))), rounder);
      FloatVector n = rounded.sub(rounder);
      FloatVector r = n.fma(broadcast(S, -LN2_LOW), n.fma(broadcast(S, -LN2_HIGH), a));
      FloatVector p =
          broadcast(S, EXP[0])
              .fma(r, broadcast(S, EXP[1]))
              .fma(r, broadcast(S, EXP[2]))
              .fma(r, broadcast(S, EXP[3]))
              .fma(r, broadcast(S, EXP[4]))
              .fma(r, broadcast(S, EXP[5]))
              .fma(r, broadcast(S, EXP[6]))
              .fma(r, broadcast(S, EXP[7]));
      FloatVector half =
          p.mul(
              rounded.reinterpretAsInts().lanewise(VectorOperators.LSHL, 23).reinterpretAsFloats());
      half.add(half).blend(ZERO, vanishes).intoArray(out, at + j);
    }
  }

  /**
   * {@code log(x) = n ln(2) + log(m)} with m within a factor of root 2 of 1, and {@code s = (m - 1)
   * / (m + 1)}.
   */
  static void log(float[] x, int from, int mask, float[] out, int at, int length) {
    for (int j = 0; j < length; j += L) {
      FloatVector a = fromArray(S, x, from + (j & mask));
      IntVector bits = a.reinterpretAsInts().add(Float.floatToIntBits(1) - ROOT_HALF_BITS);
      FloatVector n =
          bits.lanewise(VectorOperators.LSHR, 23)
              .or(Float.floatToIntBits(0x1p23f))
              .reinterpretAsFloats()
              .sub(broadcast(S, 0x1p23f + 127));
      FloatVector m = bits.and((1 << 23) - 1).add(ROOT_HALF_BITS).reinterpretAsFloats();
      FloatVector s = m.sub(ONE).div(m.add(ONE));
      FloatVector q = s.mul(s);
      FloatVector p =
          broadcast(S, LOG[0])
              .fma(q, broadcast(S, LOG[1]))
              .fma(q, broadcast(S, LOG[2]))
              .fma(q, broadcast(S, LOG[3]))
              .fma(q, broadcast(S, LOG[4]));
      n.fma(broadcast(S, LN2_HIGH), n.fma(broadcast(S, LN2_LOW), p.mul(s))).intoArray(out, at + j);
    }
    mendLogs(x, from, mask, out, at, length);
  }

  /**
   * Zero, subnormal, negative, infinite and NaN arguments are rare, so they are done one by one.
   */
  private static void mendLogs(float[] x, int from, int mask, float[] out, int at, int length) {
    FloatVector least = broadcast(S, Float.MIN_NORMAL);
    FloatVector most = broadcast(S, Float.MAX_VALUE);
    for (int j = 0; j < length; j += L) {
      FloatVector a = fromArray(S, x, from + (j & mask));
      if (!a.max(least).min(most).eq(a).allTrue()) {
        for (int lane = j; lane < j + L; lane++) {
          float odd = x[from + (lane & mask)];
          out[at + lane] =
              odd >= Float.MIN_NORMAL && odd <= Float.MAX_VALUE
                  ? out[at + lane]
                  : (float) Math.log(odd);
        }
      }
    }
  }
}
