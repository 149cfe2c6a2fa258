package org.neboa.nd4j.internal.cpu;

import static jdk.incubator.vector.FloatVector.fromArray;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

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

  /**
   * The lanes whose index has its first bit set, or its second, and the swaps that flip that bit.
   */
  private static final VectorMask<Float> FIRST_SET = VectorMask.fromLong(S, 0xAAAAAAAAAAAAAAAAL);

  private static final VectorMask<Float> SECOND_SET = VectorMask.fromLong(S, 0xCCCCCCCCCCCCCCCCL);
  private static final VectorShuffle<Float> FLIP_FIRST = VectorShuffle.fromOp(S, lane -> lane ^ 1);
  private static final VectorShuffle<Float> FLIP_SECOND = VectorShuffle.fromOp(S, lane -> lane ^ 2);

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
   * {@code exp(-a) = 2^n 2^r} with {@code |r| <= 1/2}, and {@code 2^r = (even + odd) / (even -
   * odd)} to 5e-7, so that one division serves both that and the sigmoid. Positive floats are
   * ordered as their bits are, so an integer minimum clamps them in one instruction, where Java 17
   * takes four to compare and blend.
   */
  private static void sigmoid(float[] x, int a, int h, float[] w, int wAt, int length) {
    FloatVector zero = FloatVector.zero(S);
    IntVector limit = FloatVector.broadcast(S, SATURATION).reinterpretAsInts();
    IntVector sign = FloatVector.broadcast(S, -0f).reinterpretAsInts();
    FloatVector rounder = FloatVector.broadcast(S, ROUNDER);
    FloatVector scale = FloatVector.broadcast(S, LOG2_E);
    FloatVector c0 = FloatVector.broadcast(S, 25.039106f);
    FloatVector c1 = FloatVector.broadcast(S, 8.677839f);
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
      // The clamp loses a NaN, and multiplying by 0 brings it back.
      FloatVector even = r.fma(r, sum.fma(zero, c0));
      FloatVector odd = r.mul(c1);
      FloatVector whole =
          rounded.reinterpretAsInts().lanewise(VectorOperators.LSHL, 23).reinterpretAsFloats();
      FloatVector below = even.sub(odd);
      below.div(even.add(odd).fma(whole, below)).intoArray(x, h + j);
    }
  }

  @Override
  void dots(
      float[] v,
      int vAt,
      float[] h,
      int hAt,
      int stride,
      int length,
      float[] scratch,
      double[] products) {
    FloatVector s0 = FloatVector.zero(S);
    FloatVector s1 = s0;
    FloatVector s2 = s0;
    FloatVector s3 = s0;
    FloatVector s4 = s0;
    FloatVector s5 = s0;
    FloatVector s6 = s0;
    FloatVector s7 = s0;
    for (int j = 0; j < length; j += L) {
      FloatVector weights = fromArray(S, v, vAt + j);
      s0 = weights.fma(fromArray(S, h, hAt + j), s0);
      s1 = weights.fma(fromArray(S, h, hAt + stride + j), s1);
      s2 = weights.fma(fromArray(S, h, hAt + 2 * stride + j), s2);
      s3 = weights.fma(fromArray(S, h, hAt + 3 * stride + j), s3);
      s4 = weights.fma(fromArray(S, h, hAt + 4 * stride + j), s4);
      s5 = weights.fma(fromArray(S, h, hAt + 5 * stride + j), s5);
      s6 = weights.fma(fromArray(S, h, hAt + 6 * stride + j), s6);
      s7 = weights.fma(fromArray(S, h, hAt + 7 * stride + j), s7);
    }
    // Each step adds pairs of lanes and joins two vectors, until every fourth lane is one row's.
    FloatVector s01 = s0.blend(s1, FIRST_SET).add(s1.blend(s0, FIRST_SET).rearrange(FLIP_FIRST));
    FloatVector s23 = s2.blend(s3, FIRST_SET).add(s3.blend(s2, FIRST_SET).rearrange(FLIP_FIRST));
    FloatVector s45 = s4.blend(s5, FIRST_SET).add(s5.blend(s4, FIRST_SET).rearrange(FLIP_FIRST));
    FloatVector s67 = s6.blend(s7, FIRST_SET).add(s7.blend(s6, FIRST_SET).rearrange(FLIP_FIRST));
    FloatVector low =
        s01.blend(s23, SECOND_SET).add(s23.blend(s01, SECOND_SET).rearrange(FLIP_SECOND));
    FloatVector high =
        s45.blend(s67, SECOND_SET).add(s67.blend(s45, SECOND_SET).rearrange(FLIP_SECOND));
    low.intoArray(scratch, 0);
    high.intoArray(scratch, L);
    for (int row = 0; row < DOTS; row++) {
      float sum = 0;
      for (int lane = 0; lane < L; lane += 4) {
        sum += scratch[row / 4 * L + row % 4 + lane];
      }
      products[row] = sum;
    }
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
