package org.neboa.nd4j.internal.cpu.loops;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;
import org.neboa.nd4j.internal.cpu.loops.PrimitiveLoops.Slice;

/**
 * The exponential, the logarithm and softplus. The Vector API's own round differently before and
 * after a method is compiled, so a seed would not repeat with them.
 */
final class VectorFloatFunctions {
  private static final VectorSpecies<Float> S = FloatVector.SPECIES_PREFERRED;
  private static final int L = S.length();
  private static final FloatVector ZERO = broadcast(S, 0f);
  private static final FloatVector ONE = broadcast(S, 1f);

  /** This source is compiled for both precisions. */
  private static final boolean SINGLE = Float.SIZE == 32;

  private static final int MANTISSA_BITS = SINGLE ? 23 : 52;

  /** A number whose last bit is worth 1, so that its low bits can hold an integer. */
  private static final float SHIFT = 1L << MANTISSA_BITS;

  /** Here 2^(n-1) has the bits of 0, so exp is never subnormal. Above the next, it overflows. */
  private static final float MIN_ARGUMENT = SINGLE ? -87.3f : -708.4f;

  private static final float MAX_ARGUMENT = SINGLE ? 89 : 710;

  /** The logarithm of 2 in two parts. The first has so few bits that its multiples are exact. */
  private static final float LN2_HIGH = (float) (SINGLE ? 0x1.62e4p-1 : 0x1.62e42fep-1);

  private static final float LN2_LOW = (float) (SINGLE ? 0x1.7f7d1cp-20 : 0x1.f473de6af278fp-30);

  /** A constant, since the JIT compiler would call the logarithm for every vector. */
  private static final float LOG2_E = (float) (1 / Math.log(2));

  /** Adding this rounds to an integer n, and leaves the exponent of 2^(n-1) in the low bits. */
  private static final float ROUNDER = 1.5f * SHIFT + (Float.MAX_EXPONENT - 1);

  /** The Taylor coefficients of 2 exp(r), which are 2 / n!. */
  private static final float[] EXP = new float[14];

  /** The Taylor coefficients of log((1 + s) / (1 - s)) / s in s^2, which are 2 / (2n + 1). */
  private static final float[] LOG = new float[16];

  static {
    for (long n = 0, factorial = 1; n < EXP.length; factorial *= ++n) {
      EXP[(int) n] = (float) (2.0 / factorial);
    }
    for (int n = 0; n < LOG.length; n++) {
      LOG[n] = (float) (2.0 / (2 * n + 1));
    }
  }

  private static final long ROOT_HALF_BITS = Float.floatToIntBits((float) Math.sqrt(0.5));

  private VectorFloatFunctions() {}

  /** {@code exp(x) = 2^n exp(r)} with {@code |r| <= ln(2) / 2}. */
  static void exp(Slice<float[]> x, float[] out, int at, int length) {
    FloatVector rounder = broadcast(S, ROUNDER);
    FloatVector least = broadcast(S, MIN_ARGUMENT);
    FloatVector most = broadcast(S, MAX_ARGUMENT);
    for (int j = 0; j < length; j += L) {
      FloatVector given = fromArray(S, x.array, x.at + j);
      FloatVector a = given.blend(least, given.lt(least)).blend(most, most.lt(given));
      FloatVector rounded = a.fma(broadcast(S, LOG2_E), rounder);
      FloatVector n = rounded.sub(rounder);
      FloatVector r = n.fma(broadcast(S, -LN2_LOW), n.fma(broadcast(S, -LN2_HIGH), a));
      FloatVector p = broadcast(S, EXP[SINGLE ? 7 : 13]);
      if (!SINGLE) {
        p =
            p.fma(r, broadcast(S, EXP[12]))
                .fma(r, broadcast(S, EXP[11]))
                .fma(r, broadcast(S, EXP[10]))
                .fma(r, broadcast(S, EXP[9]))
                .fma(r, broadcast(S, EXP[8]))
                .fma(r, broadcast(S, EXP[7]));
      }
      p =
          p.fma(r, broadcast(S, EXP[6]))
              .fma(r, broadcast(S, EXP[5]))
              .fma(r, broadcast(S, EXP[4]))
              .fma(r, broadcast(S, EXP[3]))
              .fma(r, broadcast(S, EXP[2]))
              .fma(r, broadcast(S, EXP[1]))
              .fma(r, broadcast(S, EXP[0]));
      p.mul(
              rounded
                  .reinterpretAsInts()
                  .lanewise(VectorOperators.LSHL, MANTISSA_BITS)
                  .reinterpretAsFloats())
          .intoArray(out, at + j);
    }
  }

  /**
   * {@code max(x, 0) + log(1 + e)} with {@code e = exp(-|x|)}. The logarithm is the series in
   * {@code s = e / (2 + e)}, which is at most 1/3 and keeps a tiny e's digits.
   */
  static void softplus(Slice<float[]> x, float[] out, int at, int length) {
    for (int j = 0; j < length; j += L) {
      ZERO.sub(fromArray(S, x.array, x.at + j).abs()).intoArray(out, at + j);
    }
    exp(new Slice<>(out, at), out, at, length);
    addSeries(x, out, at, length);
  }

  private static void addSeries(Slice<float[]> x, float[] out, int at, int length) {
    for (int j = 0; j < length; j += L) {
      FloatVector e = fromArray(S, out, at + j);
      FloatVector s = e.div(e.add(broadcast(S, 2f)));
      // Adding a tiny number keeps the square from being subnormal, which is slow.
      FloatVector q = s.fma(s, broadcast(S, 1e-20f));
      FloatVector p = broadcast(S, LOG[SINGLE ? 6 : 15]);
      if (!SINGLE) {
        p =
            p.fma(q, broadcast(S, LOG[14]))
                .fma(q, broadcast(S, LOG[13]))
                .fma(q, broadcast(S, LOG[12]))
                .fma(q, broadcast(S, LOG[11]))
                .fma(q, broadcast(S, LOG[10]))
                .fma(q, broadcast(S, LOG[9]))
                .fma(q, broadcast(S, LOG[8]))
                .fma(q, broadcast(S, LOG[7]))
                .fma(q, broadcast(S, LOG[6]));
      }
      p =
          p.fma(q, broadcast(S, LOG[5]))
              .fma(q, broadcast(S, LOG[4]))
              .fma(q, broadcast(S, LOG[3]))
              .fma(q, broadcast(S, LOG[2]))
              .fma(q, broadcast(S, LOG[1]))
              .fma(q, broadcast(S, LOG[0]));
      FloatVector a = fromArray(S, x.array, x.at + j);
      p.fma(s, a.blend(ZERO, a.lt(ZERO))).intoArray(out, at + j);
    }
  }

  /**
   * {@code log(x) = n ln(2) + log(m)} with m within a factor of root 2 of 1, and {@code s = (m - 1)
   * / (m + 1)}.
   */
  static void log(Slice<float[]> x, float[] out, int at, int length) {
    for (int j = 0; j < length; j += L) {
      FloatVector a = fromArray(S, x.array, x.at + j);
      IntVector bits =
          a.reinterpretAsInts()
              .lanewise(VectorOperators.ADD, Float.floatToIntBits(1) - ROOT_HALF_BITS);
      FloatVector n =
          bits.lanewise(VectorOperators.LSHR, MANTISSA_BITS)
              .or(Float.floatToIntBits(SHIFT))
              .reinterpretAsFloats()
              .sub(broadcast(S, SHIFT + Float.MAX_EXPONENT));
      FloatVector m =
          bits.lanewise(VectorOperators.AND, (1L << MANTISSA_BITS) - 1)
              .lanewise(VectorOperators.ADD, ROOT_HALF_BITS)
              .reinterpretAsFloats();
      FloatVector s = m.sub(ONE).div(m.add(ONE));
      FloatVector q = s.mul(s);
      FloatVector p = broadcast(S, LOG[SINGLE ? 4 : 10]);
      if (!SINGLE) {
        p =
            p.fma(q, broadcast(S, LOG[9]))
                .fma(q, broadcast(S, LOG[8]))
                .fma(q, broadcast(S, LOG[7]))
                .fma(q, broadcast(S, LOG[6]))
                .fma(q, broadcast(S, LOG[5]))
                .fma(q, broadcast(S, LOG[4]));
      }
      p =
          p.fma(q, broadcast(S, LOG[3]))
              .fma(q, broadcast(S, LOG[2]))
              .fma(q, broadcast(S, LOG[1]))
              .fma(q, broadcast(S, LOG[0]));
      n.fma(broadcast(S, LN2_HIGH), n.fma(broadcast(S, LN2_LOW), p.mul(s))).intoArray(out, at + j);
    }
    logSpecialValues(x, out, at, length);
  }

  /**
   * Zero, subnormal, negative, infinite and NaN arguments are rare, so they are done one by one.
   */
  private static void logSpecialValues(Slice<float[]> x, float[] out, int at, int length) {
    FloatVector least = broadcast(S, Float.MIN_NORMAL);
    FloatVector most = broadcast(S, Float.MAX_VALUE);
    for (int j = 0; j < length; j += L) {
      FloatVector a = fromArray(S, x.array, x.at + j);
      if (!a.max(least).min(most).eq(a).allTrue()) {
        for (int lane = j; lane < j + L; lane++) {
          float value = x.array[x.at + lane];
          if (!(value >= Float.MIN_NORMAL && value <= Float.MAX_VALUE)) {
            out[at + lane] = (float) Math.log(value);
          }
        }
      }
    }
  }
}
