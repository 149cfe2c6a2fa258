package org.neboa.nd4j.internal.cpu.loops;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import java.util.Arrays;
import java.util.List;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;
import org.neboa.nd4j.internal.plan.Workers;

/** The loops on the Vector API. Each does the whole vectors of a row, and then the rest. */
final class VectorFloatLayerNormLoops extends LayerNormLoops<float[]> {
  private static final VectorSpecies<Float> S = FloatVector.SPECIES_PREFERRED;
  private static final int L = S.length();
  private static final float EPSILON = (float) 1e-5;

  @Override
  void forward(List<float[]> operands, float[] y, int width, Workers.Range rows) {
    Row row = new Row(width);
    for (int at = rows.from() * width; at < rows.to() * width; at += width) {
      row.standardise(operands.get(0), at);
      multiplyAdd(row.z, operands.get(1), 0, operands.get(2), 0, y, at, width);
    }
  }

  @Override
  void backward(List<float[]> operands, float[] dx, float[] sums, int width, Workers.Range rows) {
    float[] dy = operands.get(3);
    Row row = new Row(width);
    float[] zeros = new float[width];
    float[] u = new float[width];
    for (int at = rows.from() * width; at < rows.to() * width; at += width) {
      float inverse = row.standardise(operands.get(0), at);
      multiplyAdd(row.z, dy, at, sums, 0, sums, 0, width);
      multiplyAdd(row.ones, dy, at, sums, width, sums, width, width);
      multiplyAdd(operands.get(1), dy, at, zeros, 0, u, 0, width);
      float mean = row.meanProduct(row.ones, u, 0);
      shiftAndScale(row.z, 0, 0, -row.meanProduct(row.z, u, 0) * inverse, row.z);
      shiftAndScale(u, 0, -mean, inverse, u);
      multiplyAdd(row.ones, u, 0, row.z, 0, dx, at, width);
    }
  }

  /** One thread's scratch arrays. */
  private static final class Row {
    final float[] z;
    final float[] ones;
    private final float[] lanes = new float[L];

    Row(int width) {
      z = new float[width];
      ones = new float[width];
      Arrays.fill(ones, 1);
    }

    /** Puts a row into z, and returns the inverse of its deviation. */
    float standardise(float[] x, int at) {
      shiftAndScale(x, at, -meanProduct(ones, x, at), 1, z);
      float inverse = (float) (1 / Math.sqrt(meanProduct(z, z, 0) + EPSILON));
      shiftAndScale(z, 0, 0, inverse, z);
      return inverse;
    }

    float meanProduct(float[] a, float[] b, int bAt) {
      FloatVector sums = FloatVector.zero(S);
      int whole = a.length & -L;
      for (int j = 0; j < whole; j += L) {
        sums = fromArray(S, a, j).fma(fromArray(S, b, bAt + j), sums);
      }
      sums.intoArray(lanes, 0);
      float sum = 0;
      for (int lane = 0; lane < L; lane += 2) {
        sum += lanes[lane] + lanes[lane + 1];
      }
      for (int j = whole; j < a.length; j++) {
        sum += a[j] * b[bAt + j];
      }
      return sum / (float) a.length;
    }
  }

  /** {@code out = (x + shift) scale}. */
  private static void shiftAndScale(float[] x, int at, float shift, float scale, float[] out) {
    int whole = out.length & -L;
    for (int j = 0; j < whole; j += L) {
      fromArray(S, x, at + j).add(broadcast(S, shift)).mul(broadcast(S, scale)).intoArray(out, j);
    }
    for (int j = whole; j < out.length; j++) {
      out[j] = (x[at + j] + shift) * scale;
    }
  }

  /** {@code out = a b + c}. */
  private static void multiplyAdd(
      float[] a, float[] b, int bAt, float[] c, int cAt, float[] out, int at, int length) {
    int whole = length & -L;
    for (int j = 0; j < whole; j += L) {
      fromArray(S, a, j)
          .fma(fromArray(S, b, bAt + j), fromArray(S, c, cAt + j))
          .intoArray(out, at + j);
    }
    for (int j = whole; j < length; j++) {
      out[at + j] = a[j] * b[bAt + j] + c[cAt + j];
    }
  }
}
