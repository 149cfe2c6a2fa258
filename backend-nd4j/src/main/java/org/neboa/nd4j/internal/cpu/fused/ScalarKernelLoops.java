package org.neboa.nd4j.internal.cpu.fused;

import java.util.List;

/** The loops in plain Java on float64, left to the JIT compiler to vectorise where it can. */
final class ScalarKernelLoops extends KernelLoops<double[]> {
  private static final int TILE = 32;

  ScalarKernelLoops() {
    super(double[].class, 1, TILE);
  }

  @Override
  void add(double[] x, int xAt, double[] y, int yAt, double[] sum, int at, int length) {
    for (int j = 0; j < length; j++) {
      sum[at + j] = x[xAt + j] + y[yAt + j];
    }
  }

  @Override
  void addTile(double[] x, int xAt, double[] y, int yAt, double[] sum, int at) {
    add(x, xAt, y, yAt, sum, at, TILE);
  }

  @Override
  void activate(Activation activation, double[] a, double[] h, int at, int length) {
    for (int j = at; j < at + length; j++) {
      h[j] = activation == Activation.RELU ? Math.max(a[j], 0) : 1 / (1 + Math.exp(-a[j]));
    }
  }

  @Override
  void dots(double[] v, int vAt, int stride, double[] h, int hAt, int length, double[] out) {
    for (int row = 0; row < DOTS; row++) {
      rowDots(v, vAt, stride, h, hAt + row * length, length, out, row * DOTS);
    }
  }

  @Override
  void rowDots(
      double[] v, int vAt, int stride, double[] h, int hAt, int length, double[] out, int at) {
    double first = 0;
    double second = 0;
    double third = 0;
    double fourth = 0;
    for (int j = 0; j < length; j++) {
      double unit = h[hAt + j];
      first += unit * v[vAt + j];
      second += unit * v[vAt + stride + j];
      third += unit * v[vAt + 2 * stride + j];
      fourth += unit * v[vAt + 3 * stride + j];
    }
    out[at] = first;
    out[at + 1] = second;
    out[at + 2] = third;
    out[at + 3] = fourth;
  }

  @Override
  double sumLanes(double[] lanes, int at) {
    return lanes[at];
  }

  @Override
  void outputGradients(
      double[] g,
      int at,
      int stride,
      int rows,
      double[] v,
      double[] dv,
      int vAt,
      double[] h,
      double[] dh) {
    for (int r = 0; r < rows; r++) {
      double gradient = g[at + r * stride];
      for (int j = 0; j < TILE; j++) {
        dh[r * TILE + j] += gradient * v[vAt + j];
        dv[vAt + j] += gradient * h[r * TILE + j];
      }
    }
  }

  @Override
  void activationGradients(
      Activation activation,
      double[] h,
      double[] dh,
      double[] da,
      int at,
      double[] sum,
      int sumAt) {
    for (int j = at; j < at + TILE; j++) {
      da[j] += dh[j] * (activation == Activation.RELU ? Math.signum(h[j]) : h[j] * (1 - h[j]));
      dh[j] = 0;
      sum[sumAt + j - at] += da[j];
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
