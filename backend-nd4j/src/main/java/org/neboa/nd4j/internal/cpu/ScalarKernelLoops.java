package org.neboa.nd4j.internal.cpu;

import java.util.List;

/** The loops in plain Java on float64, left to the JIT compiler to vectorise where it can. */
final class ScalarKernelLoops extends KernelLoops<double[]> {
  private static final int TILE = 32;

  ScalarKernelLoops() {
    super(double[].class, 1, TILE);
  }

  @Override
  void addTile(double[] x, int sum, int w) {
    for (int j = 0; j < TILE; j++) {
      x[sum + j] += x[w + j];
    }
  }

  @Override
  void advance(Activation activation, double[] x, int a, int h, double[] w, int wAt, int length) {
    for (int j = 0; j < length; j++) {
      double sum = x[a + j] + w[wAt + j];
      x[a + j] = sum;
      x[h + j] = activation == Activation.RELU ? Math.max(sum, 0) : 1 / (1 + Math.exp(-sum));
    }
  }

  @Override
  void dots(
      double[] v,
      int vAt,
      double[] h,
      int hAt,
      int stride,
      int length,
      double[] scratch,
      double[] products) {
    for (int row = 0, at = hAt; row < DOTS; row += 4, at += 4 * stride) {
      double first = 0;
      double second = 0;
      double third = 0;
      double fourth = 0;
      for (int j = 0; j < length; j++) {
        double weight = v[vAt + j];
        first += weight * h[at + j];
        second += weight * h[at + stride + j];
        third += weight * h[at + 2 * stride + j];
        fourth += weight * h[at + 3 * stride + j];
      }
      products[row] = first;
      products[row + 1] = second;
      products[row + 2] = third;
      products[row + 3] = fourth;
    }
  }

  @Override
  void addWeighted(
      int[] tiles, int from, int to, double[] g, int gAt, int stride, double[] x, int at) {
    for (int t = from; t < to; t++) {
      double weight = g[gAt + (t - from) * stride];
      int tileAt = tiles[t];
      for (int j = 0; j < TILE; j++) {
        x[at + j] += weight * x[tileAt + j];
      }
    }
  }

  @Override
  void activationGradients(Activation activation, double[] x, int h, int dh, int da, int sum) {
    for (int j = 0; j < TILE; j++) {
      double y = x[h + j];
      x[da + j] += x[dh + j] * (activation == Activation.RELU ? Math.signum(y) : y * (1 - y));
      x[dh + j] = 0;
      x[sum + j] += x[da + j];
    }
  }

  @Override
  void adam(List<double[]> operands, List<double[]> results, int from, int to) {
    double[] p = operands.get(0);
    double[] m = operands.get(1);
    double[] s = operands.get(2);
    double[] g = operands.get(3);
    double[] k = operands.get(4);
    double[] newP = results.get(0);
    double[] newM = results.get(1);
    double[] newS = results.get(2);
    for (int j = from; j < to; j++) {
      double mean = m[j] + k[0] * (g[j] - m[j]);
      double square = s[j] + k[1] * (g[j] * g[j] - s[j]);
      newP[j] = k[4] * p[j] - k[2] * mean / (Math.sqrt(square) + k[3]);
      newM[j] = mean;
      newS[j] = square;
    }
  }
}
