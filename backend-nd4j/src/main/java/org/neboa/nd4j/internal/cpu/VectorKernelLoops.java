package org.neboa.nd4j.internal.cpu;

import static jdk.incubator.vector.FloatVector.fromArray;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;
import org.neboa.nd4j.internal.cpu.loops.Simd;

/**
 * The loops on the Vector API, in float32.
 *
 * <p>No vector crosses a method call, where it would be boxed if the call were not inlined. The
 * API's own {@code EXP} and {@code reduceLanes} are avoided: they round differently before and
 * after a method is compiled, and a seed must repeat bit for bit.
 */
final class VectorKernelLoops extends KernelLoops<float[]> {
  private static final VectorSpecies<Float> S = FloatVector.SPECIES_PREFERRED;
  private static final int L = S.length();
  private static final int TILE = 8 * L;

  /** Four rows of dot products need 21 vector registers, and two need 13. AVX2 has 16. */
  private static final boolean FOUR_ROWS = Simd.registers() > 16;

  /** Beyond this the sigmoid is 0 or 1 to within 1e-26, and its products would go subnormal. */
  private static final float SATURATION = 60;

  private static final float LOG2_E = 1.442695f;

  /** Adding this rounds to an integer n, and leaves the exponent of 2^n in the low bits. */
  private static final float ROUNDER = 0x1.8p23f + 127;

  /** Adding and subtracting this turns a tiny moment into 0, before it decays to a subnormal. */
  private static final float FLUSH = 1e-25f;

  VectorKernelLoops() {
    super(float[].class, L, TILE);
  }

  @Override
  void addTile(float[] x, int sum, int w) {
    for (int j = 0; j < TILE; j += L) {
      fromArray(S, x, sum + j).add(fromArray(S, x, w + j)).intoArray(x, sum + j);
    }
  }

  @Override
  public void clear(float[] x, int at, int length) {
    for (int j = 0; j < length; j += L) {
      FloatVector.zero(S).intoArray(x, at + j);
    }
  }

  @Override
  void advance(Activation activation, float[] x, int a, int h, float[] w, int wAt, int length) {
    if (activation == Activation.RELU) {
      relu(x, a, h, w, wAt, length);
    } else {
      sigmoid(x, a, h, w, wAt, length);
    }
  }

  private static void relu(float[] x, int a, int h, float[] w, int wAt, int length) {
    FloatVector zero = FloatVector.zero(S);
    for (int j = 0; j < length; j += L) {
      FloatVector sum = fromArray(S, x, a + j).add(fromArray(S, w, wAt + j));
      sum.intoArray(x, a + j);
      sum.blend(zero, sum.lt(zero)).intoArray(x, h + j);
    }
  }

  /**
   * {@code exp(-a) = 2^n 2^r} with {@code |r| <= 1/2}, and 2^r by a polynomial good to 1e-7.
   * Positive floats are ordered as their bits are, so an integer minimum clamps them in one
   * instruction, where Java 17 takes four to compare and blend.
   */
  private static void sigmoid(float[] x, int a, int h, float[] w, int wAt, int length) {
    FloatVector zero = FloatVector.zero(S);
    FloatVector one = FloatVector.broadcast(S, 1f);
    IntVector limit = FloatVector.broadcast(S, SATURATION).reinterpretAsInts();
    IntVector sign = FloatVector.broadcast(S, -0f).reinterpretAsInts();
    FloatVector rounder = FloatVector.broadcast(S, ROUNDER);
    FloatVector scale = FloatVector.broadcast(S, LOG2_E);
    FloatVector c1 = FloatVector.broadcast(S, 0.693147f);
    FloatVector c2 = FloatVector.broadcast(S, 0.24022242f);
    FloatVector c3 = FloatVector.broadcast(S, 0.055507336f);
    FloatVector c4 = FloatVector.broadcast(S, 0.009671513f);
    FloatVector c5 = FloatVector.broadcast(S, 0.0013264727f);
    for (int j = 0; j < length; j += L) {
      FloatVector sum = fromArray(S, x, a + j).add(fromArray(S, w, wAt + j));
      sum.intoArray(x, a + j);
      FloatVector negated =
          sum.reinterpretAsInts()
              .min(limit)
              .lanewise(VectorOperators.XOR, sign)
              .min(limit)
              .reinterpretAsFloats();
      FloatVector rounded = negated.fma(scale, rounder);
      FloatVector r = negated.fma(scale, rounder.sub(rounded));
      FloatVector fraction = r.fma(c5, c4).fma(r, c3).fma(r, c2).fma(r, c1).fma(r, one);
      FloatVector whole =
          rounded.reinterpretAsInts().lanewise(VectorOperators.LSHL, 23).reinterpretAsFloats();
      // The clamp loses a NaN, and multiplying by 0 brings it back.
      one.div(fraction.fma(whole, sum.fma(zero, one))).intoArray(x, h + j);
    }
  }

  @Override
  void dots(float[] v, int vAt, int stride, float[] h, int hAt, int length, float[] out) {
    for (int row = 0; row < DOTS; row += FOUR_ROWS ? 4 : 2) {
      blockDots(v, vAt, stride, h, hAt + row * length, length, out, row * DOTS * L);
    }
  }

  private static void blockDots(
      float[] v, int vAt, int stride, float[] h, int hAt, int length, float[] out, int at) {
    FloatVector s00 = FloatVector.zero(S);
    FloatVector s01 = s00;
    FloatVector s02 = s00;
    FloatVector s03 = s00;
    FloatVector s10 = s00;
    FloatVector s11 = s00;
    FloatVector s12 = s00;
    FloatVector s13 = s00;
    FloatVector s20 = s00;
    FloatVector s21 = s00;
    FloatVector s22 = s00;
    FloatVector s23 = s00;
    FloatVector s30 = s00;
    FloatVector s31 = s00;
    FloatVector s32 = s00;
    FloatVector s33 = s00;
    for (int j = 0; j < length; j += L) {
      FloatVector v0 = fromArray(S, v, vAt + j);
      FloatVector v1 = fromArray(S, v, vAt + stride + j);
      FloatVector v2 = fromArray(S, v, vAt + 2 * stride + j);
      FloatVector v3 = fromArray(S, v, vAt + 3 * stride + j);
      FloatVector h0 = fromArray(S, h, hAt + j);
      s00 = h0.fma(v0, s00);
      s01 = h0.fma(v1, s01);
      s02 = h0.fma(v2, s02);
      s03 = h0.fma(v3, s03);
      FloatVector h1 = fromArray(S, h, hAt + length + j);
      s10 = h1.fma(v0, s10);
      s11 = h1.fma(v1, s11);
      s12 = h1.fma(v2, s12);
      s13 = h1.fma(v3, s13);
      if (FOUR_ROWS) {
        FloatVector h2 = fromArray(S, h, hAt + 2 * length + j);
        s20 = h2.fma(v0, s20);
        s21 = h2.fma(v1, s21);
        s22 = h2.fma(v2, s22);
        s23 = h2.fma(v3, s23);
        FloatVector h3 = fromArray(S, h, hAt + 3 * length + j);
        s30 = h3.fma(v0, s30);
        s31 = h3.fma(v1, s31);
        s32 = h3.fma(v2, s32);
        s33 = h3.fma(v3, s33);
      }
    }
    s00.intoArray(out, at);
    s01.intoArray(out, at + L);
    s02.intoArray(out, at + 2 * L);
    s03.intoArray(out, at + 3 * L);
    s10.intoArray(out, at + 4 * L);
    s11.intoArray(out, at + 5 * L);
    s12.intoArray(out, at + 6 * L);
    s13.intoArray(out, at + 7 * L);
    if (FOUR_ROWS) {
      s20.intoArray(out, at + 8 * L);
      s21.intoArray(out, at + 9 * L);
      s22.intoArray(out, at + 10 * L);
      s23.intoArray(out, at + 11 * L);
      s30.intoArray(out, at + 12 * L);
      s31.intoArray(out, at + 13 * L);
      s32.intoArray(out, at + 14 * L);
      s33.intoArray(out, at + 15 * L);
    }
  }

  @Override
  void rowDots(
      float[] v, int vAt, int stride, float[] h, int hAt, int length, float[] out, int at) {
    FloatVector s00 = FloatVector.zero(S);
    FloatVector s01 = s00;
    FloatVector s02 = s00;
    FloatVector s03 = s00;
    for (int j = 0; j < length; j += L) {
      FloatVector v0 = fromArray(S, v, vAt + j);
      FloatVector v1 = fromArray(S, v, vAt + stride + j);
      FloatVector v2 = fromArray(S, v, vAt + 2 * stride + j);
      FloatVector v3 = fromArray(S, v, vAt + 3 * stride + j);
      FloatVector h0 = fromArray(S, h, hAt + j);
      s00 = h0.fma(v0, s00);
      s01 = h0.fma(v1, s01);
      s02 = h0.fma(v2, s02);
      s03 = h0.fma(v3, s03);
    }
    s00.intoArray(out, at);
    s01.intoArray(out, at + L);
    s02.intoArray(out, at + 2 * L);
    s03.intoArray(out, at + 3 * L);
  }

  @Override
  void dot(float[] v, int vAt, float[] h, int hAt, int length, float[] out, int at) {
    FloatVector sums = FloatVector.zero(S);
    for (int j = 0; j < length; j += L) {
      sums = fromArray(S, h, hAt + j).fma(fromArray(S, v, vAt + j), sums);
    }
    sums.intoArray(out, at);
  }

  @Override
  double sumLanes(float[] lanes, int at) {
    float even = 0;
    float odd = 0;
    for (int lane = 0; lane < L; lane += 4) {
      even += lanes[at + lane] + lanes[at + lane + 2];
      odd += lanes[at + lane + 1] + lanes[at + lane + 3];
    }
    return even + odd;
  }

  @Override
  void addWeighted(
      int[] tiles, int from, int to, float[] g, int gAt, int stride, float[] x, int at) {
    FloatVector s0 = fromArray(S, x, at);
    FloatVector s1 = fromArray(S, x, at + L);
    FloatVector s2 = fromArray(S, x, at + 2 * L);
    FloatVector s3 = fromArray(S, x, at + 3 * L);
    FloatVector s4 = fromArray(S, x, at + 4 * L);
    FloatVector s5 = fromArray(S, x, at + 5 * L);
    FloatVector s6 = fromArray(S, x, at + 6 * L);
    FloatVector s7 = fromArray(S, x, at + 7 * L);
    for (int t = from, next = gAt; t < to; t++, next += stride) {
      FloatVector weight = FloatVector.broadcast(S, g[next]);
      int j = tiles[t];
      s0 = fromArray(S, x, j).fma(weight, s0);
      s1 = fromArray(S, x, j + L).fma(weight, s1);
      s2 = fromArray(S, x, j + 2 * L).fma(weight, s2);
      s3 = fromArray(S, x, j + 3 * L).fma(weight, s3);
      s4 = fromArray(S, x, j + 4 * L).fma(weight, s4);
      s5 = fromArray(S, x, j + 5 * L).fma(weight, s5);
      s6 = fromArray(S, x, j + 6 * L).fma(weight, s6);
      s7 = fromArray(S, x, j + 7 * L).fma(weight, s7);
    }
    s0.intoArray(x, at);
    s1.intoArray(x, at + L);
    s2.intoArray(x, at + 2 * L);
    s3.intoArray(x, at + 3 * L);
    s4.intoArray(x, at + 4 * L);
    s5.intoArray(x, at + 5 * L);
    s6.intoArray(x, at + 6 * L);
    s7.intoArray(x, at + 7 * L);
  }

  @Override
  void activationGradients(Activation activation, float[] x, int h, int dh, int da, int sum) {
    if (activation == Activation.RELU) {
      reluGradients(x, h, dh, da, sum);
    } else {
      sigmoidGradients(x, h, dh, da, sum);
    }
  }

  private static void reluGradients(float[] x, int h, int dh, int da, int sum) {
    FloatVector zero = FloatVector.zero(S);
    for (int j = 0; j < TILE; j += L) {
      FloatVector passed = zero.blend(fromArray(S, x, dh + j), zero.lt(fromArray(S, x, h + j)));
      FloatVector total = passed.add(fromArray(S, x, da + j));
      total.intoArray(x, da + j);
      zero.intoArray(x, dh + j);
      total.add(fromArray(S, x, sum + j)).intoArray(x, sum + j);
    }
  }

  private static void sigmoidGradients(float[] x, int h, int dh, int da, int sum) {
    FloatVector zero = FloatVector.zero(S);
    FloatVector one = FloatVector.broadcast(S, 1f);
    for (int j = 0; j < TILE; j += L) {
      FloatVector y = fromArray(S, x, h + j);
      FloatVector total = one.sub(y).mul(y).fma(fromArray(S, x, dh + j), fromArray(S, x, da + j));
      total.intoArray(x, da + j);
      zero.intoArray(x, dh + j);
      total.add(fromArray(S, x, sum + j)).intoArray(x, sum + j);
    }
  }

  @Override
  void adam(List<float[]> operands, List<float[]> results, int from, int to) {
    int whole = from + S.loopBound(to - from);
    adamOnVectors(operands, results, from, whole);
    if (whole < to) {
      List<float[]> tail = new ArrayList<>(operands);
      for (int i = 0; i < 4; i++) {
        tail.set(i, Arrays.copyOfRange(operands.get(i), whole, whole + L));
      }
      adamOnVectors(tail, tail, 0, L);
      for (int i = 0; i < 3; i++) {
        System.arraycopy(tail.get(i), 0, results.get(i), whole, to - whole);
      }
    }
  }

  private static void adamOnVectors(
      List<float[]> operands, List<float[]> results, int from, int to) {
    float[] p = operands.get(0);
    float[] m = operands.get(1);
    float[] s = operands.get(2);
    float[] g = operands.get(3);
    float[] k = operands.get(4);
    float[] newP = results.get(0);
    float[] newM = results.get(1);
    float[] newS = results.get(2);
    FloatVector meanRate = FloatVector.broadcast(S, k[0]);
    FloatVector squareRate = FloatVector.broadcast(S, k[1]);
    FloatVector step = FloatVector.broadcast(S, -k[2]);
    FloatVector epsilon = FloatVector.broadcast(S, k[3]);
    FloatVector shrink = FloatVector.broadcast(S, k[4]);
    FloatVector flush = FloatVector.broadcast(S, FLUSH);
    for (int j = from; j < to; j += L) {
      FloatVector gradient = fromArray(S, g, j);
      FloatVector mean = fromArray(S, m, j);
      FloatVector square = fromArray(S, s, j);
      mean = gradient.sub(mean).fma(meanRate, mean).add(flush).sub(flush);
      square = gradient.mul(gradient).sub(square).fma(squareRate, square).add(flush).sub(flush);
      mean.div(square.sqrt().add(epsilon))
          .fma(step, fromArray(S, p, j).mul(shrink))
          .intoArray(newP, j);
      mean.intoArray(newM, j);
      square.intoArray(newS, j);
    }
  }
}
