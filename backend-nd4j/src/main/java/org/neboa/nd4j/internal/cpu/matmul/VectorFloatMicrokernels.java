package org.neboa.nd4j.internal.cpu.matmul;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;
import static jdk.incubator.vector.FloatVector.zero;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/** The microkernels on the Vector API. Each sum is a local variable, to keep it in a register. */
final class VectorFloatMicrokernels extends Microkernels<float[]> {
  private static final VectorSpecies<Float> S = FloatVector.SPECIES_PREFERRED;
  private static final int L = S.length();
  private static final boolean TEN_ROWS = PACKED_ROWS == 10;

  /** A constant, since any other value would hold a register throughout the loop. */
  private static final FloatVector UNUSED = zero(S);

  @Override
  @SuppressWarnings("checkstyle:MethodLength") // A vector passed to a method leaves its register.
  void packed(
      float[] a, float[] panel, int at, Matrix<float[]> start, Matrix<float[]> c, int depth) {
    float[] old = start.array;
    int from = start.at;
    int step = start.rowStride;
    FloatVector c00 = fromArray(S, old, from);
    FloatVector c01 = fromArray(S, old, from + L);
    FloatVector c10 = fromArray(S, old, from + step);
    FloatVector c11 = fromArray(S, old, from + step + L);
    FloatVector c20 = fromArray(S, old, from + 2 * step);
    FloatVector c21 = fromArray(S, old, from + 2 * step + L);
    FloatVector c30 = fromArray(S, old, from + 3 * step);
    FloatVector c31 = fromArray(S, old, from + 3 * step + L);
    FloatVector c40 = fromArray(S, old, from + 4 * step);
    FloatVector c41 = fromArray(S, old, from + 4 * step + L);
    FloatVector c50 = TEN_ROWS ? fromArray(S, old, from + 5 * step) : UNUSED;
    FloatVector c51 = TEN_ROWS ? fromArray(S, old, from + 5 * step + L) : UNUSED;
    FloatVector c60 = TEN_ROWS ? fromArray(S, old, from + 6 * step) : UNUSED;
    FloatVector c61 = TEN_ROWS ? fromArray(S, old, from + 6 * step + L) : UNUSED;
    FloatVector c70 = TEN_ROWS ? fromArray(S, old, from + 7 * step) : UNUSED;
    FloatVector c71 = TEN_ROWS ? fromArray(S, old, from + 7 * step + L) : UNUSED;
    FloatVector c80 = TEN_ROWS ? fromArray(S, old, from + 8 * step) : UNUSED;
    FloatVector c81 = TEN_ROWS ? fromArray(S, old, from + 8 * step + L) : UNUSED;
    FloatVector c90 = TEN_ROWS ? fromArray(S, old, from + 9 * step) : UNUSED;
    FloatVector c91 = TEN_ROWS ? fromArray(S, old, from + 9 * step + L) : UNUSED;
    // Counting by j leaves a bounds check after the first row, which no later load can pass.
    for (int k = 0, j = at; j < at + 2 * L * depth; k++, j += 2 * L) {
      FloatVector b0 = fromArray(S, panel, j);
      FloatVector b1 = fromArray(S, panel, j + L);
      FloatVector a0 = broadcast(S, a[k]);
      c00 = b0.fma(a0, c00);
      c01 = b1.fma(a0, c01);
      FloatVector a1 = broadcast(S, a[PACKED_STRIDE + k]);
      c10 = b0.fma(a1, c10);
      c11 = b1.fma(a1, c11);
      FloatVector a2 = broadcast(S, a[2 * PACKED_STRIDE + k]);
      c20 = b0.fma(a2, c20);
      c21 = b1.fma(a2, c21);
      FloatVector a3 = broadcast(S, a[3 * PACKED_STRIDE + k]);
      c30 = b0.fma(a3, c30);
      c31 = b1.fma(a3, c31);
      FloatVector a4 = broadcast(S, a[4 * PACKED_STRIDE + k]);
      c40 = b0.fma(a4, c40);
      c41 = b1.fma(a4, c41);
      if (TEN_ROWS) {
        FloatVector a5 = broadcast(S, a[5 * PACKED_STRIDE + k]);
        c50 = b0.fma(a5, c50);
        c51 = b1.fma(a5, c51);
        FloatVector a6 = broadcast(S, a[6 * PACKED_STRIDE + k]);
        c60 = b0.fma(a6, c60);
        c61 = b1.fma(a6, c61);
        FloatVector a7 = broadcast(S, a[7 * PACKED_STRIDE + k]);
        c70 = b0.fma(a7, c70);
        c71 = b1.fma(a7, c71);
        FloatVector a8 = broadcast(S, a[8 * PACKED_STRIDE + k]);
        c80 = b0.fma(a8, c80);
        c81 = b1.fma(a8, c81);
        FloatVector a9 = broadcast(S, a[9 * PACKED_STRIDE + k]);
        c90 = b0.fma(a9, c90);
        c91 = b1.fma(a9, c91);
      }
    }
    c00.intoArray(c.array, c.at);
    c01.intoArray(c.array, c.at + L);
    c10.intoArray(c.array, c.at + c.rowStride);
    c11.intoArray(c.array, c.at + c.rowStride + L);
    c20.intoArray(c.array, c.at + 2 * c.rowStride);
    c21.intoArray(c.array, c.at + 2 * c.rowStride + L);
    c30.intoArray(c.array, c.at + 3 * c.rowStride);
    c31.intoArray(c.array, c.at + 3 * c.rowStride + L);
    c40.intoArray(c.array, c.at + 4 * c.rowStride);
    c41.intoArray(c.array, c.at + 4 * c.rowStride + L);
    if (TEN_ROWS) {
      c50.intoArray(c.array, c.at + 5 * c.rowStride);
      c51.intoArray(c.array, c.at + 5 * c.rowStride + L);
      c60.intoArray(c.array, c.at + 6 * c.rowStride);
      c61.intoArray(c.array, c.at + 6 * c.rowStride + L);
      c70.intoArray(c.array, c.at + 7 * c.rowStride);
      c71.intoArray(c.array, c.at + 7 * c.rowStride + L);
      c80.intoArray(c.array, c.at + 8 * c.rowStride);
      c81.intoArray(c.array, c.at + 8 * c.rowStride + L);
      c90.intoArray(c.array, c.at + 9 * c.rowStride);
      c91.intoArray(c.array, c.at + 9 * c.rowStride + L);
    }
  }

  @Override
  void narrow(
      Matrix<float[]> a,
      int rows,
      Matrix<float[]> b,
      Matrix<float[]> start,
      Matrix<float[]> c,
      int depth) {
    float[] left = a.array;
    float[] right = b.array;
    int second = Math.min(1, rows - 1) * a.rowStride;
    int third = Math.min(2, rows - 1) * a.rowStride;
    int fourth = (rows - 1) * a.rowStride;
    int columnStride = a.columnStride;
    int rowStride = b.rowStride;
    FloatVector c00 = fromArray(S, start.array, start.at);
    FloatVector c01 = fromArray(S, start.array, start.at + L);
    FloatVector c10 = fromArray(S, start.array, start.at + start.rowStride);
    FloatVector c11 = fromArray(S, start.array, start.at + start.rowStride + L);
    FloatVector c20 = fromArray(S, start.array, start.at + 2 * start.rowStride);
    FloatVector c21 = fromArray(S, start.array, start.at + 2 * start.rowStride + L);
    FloatVector c30 = fromArray(S, start.array, start.at + 3 * start.rowStride);
    FloatVector c31 = fromArray(S, start.array, start.at + 3 * start.rowStride + L);
    for (int k = 0, i = a.at, j = b.at; k < depth; k++, i += columnStride, j += rowStride) {
      FloatVector b0 = fromArray(S, right, j);
      FloatVector b1 = fromArray(S, right, j + L);
      FloatVector a0 = broadcast(S, left[i]);
      c00 = b0.fma(a0, c00);
      c01 = b1.fma(a0, c01);
      FloatVector a1 = broadcast(S, left[i + second]);
      c10 = b0.fma(a1, c10);
      c11 = b1.fma(a1, c11);
      FloatVector a2 = broadcast(S, left[i + third]);
      c20 = b0.fma(a2, c20);
      c21 = b1.fma(a2, c21);
      FloatVector a3 = broadcast(S, left[i + fourth]);
      c30 = b0.fma(a3, c30);
      c31 = b1.fma(a3, c31);
    }
    c00.intoArray(c.array, c.at);
    c01.intoArray(c.array, c.at + L);
    c10.intoArray(c.array, c.at + c.rowStride);
    c11.intoArray(c.array, c.at + c.rowStride + L);
    c20.intoArray(c.array, c.at + 2 * c.rowStride);
    c21.intoArray(c.array, c.at + 2 * c.rowStride + L);
    c30.intoArray(c.array, c.at + 3 * c.rowStride);
    c31.intoArray(c.array, c.at + 3 * c.rowStride + L);
  }

  @Override
  void tallByRows(Matrix<float[]> a, float[] panel, Matrix<float[]> c, int depth) {
    float[] left = a.array;
    int stride = a.rowStride;
    int first = a.at;
    FloatVector c00 = zero(S);
    FloatVector c01 = c00;
    FloatVector c10 = c00;
    FloatVector c11 = c00;
    FloatVector c20 = c00;
    FloatVector c21 = c00;
    FloatVector c30 = c00;
    FloatVector c31 = c00;
    FloatVector c40 = c00;
    FloatVector c41 = c00;
    FloatVector c50 = c00;
    FloatVector c51 = c00;
    FloatVector c60 = c00;
    FloatVector c61 = c00;
    FloatVector c70 = c00;
    FloatVector c71 = c00;
    for (int k = 0; k < depth; k++) {
      FloatVector b0 = fromArray(S, panel, 2 * L * k);
      FloatVector b1 = fromArray(S, panel, 2 * L * k + L);
      FloatVector a0 = broadcast(S, left[first + k]);
      c00 = b0.fma(a0, c00);
      c01 = b1.fma(a0, c01);
      FloatVector a1 = broadcast(S, left[first + stride + k]);
      c10 = b0.fma(a1, c10);
      c11 = b1.fma(a1, c11);
      FloatVector a2 = broadcast(S, left[first + 2 * stride + k]);
      c20 = b0.fma(a2, c20);
      c21 = b1.fma(a2, c21);
      FloatVector a3 = broadcast(S, left[first + 3 * stride + k]);
      c30 = b0.fma(a3, c30);
      c31 = b1.fma(a3, c31);
      FloatVector a4 = broadcast(S, left[first + 4 * stride + k]);
      c40 = b0.fma(a4, c40);
      c41 = b1.fma(a4, c41);
      FloatVector a5 = broadcast(S, left[first + 5 * stride + k]);
      c50 = b0.fma(a5, c50);
      c51 = b1.fma(a5, c51);
      FloatVector a6 = broadcast(S, left[first + 6 * stride + k]);
      c60 = b0.fma(a6, c60);
      c61 = b1.fma(a6, c61);
      FloatVector a7 = broadcast(S, left[first + 7 * stride + k]);
      c70 = b0.fma(a7, c70);
      c71 = b1.fma(a7, c71);
    }
    c00.intoArray(c.array, c.at);
    c01.intoArray(c.array, c.at + L);
    c10.intoArray(c.array, c.at + c.rowStride);
    c11.intoArray(c.array, c.at + c.rowStride + L);
    c20.intoArray(c.array, c.at + 2 * c.rowStride);
    c21.intoArray(c.array, c.at + 2 * c.rowStride + L);
    c30.intoArray(c.array, c.at + 3 * c.rowStride);
    c31.intoArray(c.array, c.at + 3 * c.rowStride + L);
    c40.intoArray(c.array, c.at + 4 * c.rowStride);
    c41.intoArray(c.array, c.at + 4 * c.rowStride + L);
    c50.intoArray(c.array, c.at + 5 * c.rowStride);
    c51.intoArray(c.array, c.at + 5 * c.rowStride + L);
    c60.intoArray(c.array, c.at + 6 * c.rowStride);
    c61.intoArray(c.array, c.at + 6 * c.rowStride + L);
    c70.intoArray(c.array, c.at + 7 * c.rowStride);
    c71.intoArray(c.array, c.at + 7 * c.rowStride + L);
  }

  @Override
  void tallByColumns(Matrix<float[]> a, float[] panel, Matrix<float[]> c, int depth) {
    float[] left = a.array;
    int stride = a.columnStride;
    FloatVector c00 = zero(S);
    FloatVector c01 = c00;
    FloatVector c10 = c00;
    FloatVector c11 = c00;
    FloatVector c20 = c00;
    FloatVector c21 = c00;
    FloatVector c30 = c00;
    FloatVector c31 = c00;
    FloatVector c40 = c00;
    FloatVector c41 = c00;
    FloatVector c50 = c00;
    FloatVector c51 = c00;
    FloatVector c60 = c00;
    FloatVector c61 = c00;
    FloatVector c70 = c00;
    FloatVector c71 = c00;
    for (int k = 0, i = a.at; k < depth; k++, i += stride) {
      FloatVector b0 = fromArray(S, panel, 2 * L * k);
      FloatVector b1 = fromArray(S, panel, 2 * L * k + L);
      FloatVector a0 = broadcast(S, left[i]);
      c00 = b0.fma(a0, c00);
      c01 = b1.fma(a0, c01);
      FloatVector a1 = broadcast(S, left[i + 1]);
      c10 = b0.fma(a1, c10);
      c11 = b1.fma(a1, c11);
      FloatVector a2 = broadcast(S, left[i + 2]);
      c20 = b0.fma(a2, c20);
      c21 = b1.fma(a2, c21);
      FloatVector a3 = broadcast(S, left[i + 3]);
      c30 = b0.fma(a3, c30);
      c31 = b1.fma(a3, c31);
      FloatVector a4 = broadcast(S, left[i + 4]);
      c40 = b0.fma(a4, c40);
      c41 = b1.fma(a4, c41);
      FloatVector a5 = broadcast(S, left[i + 5]);
      c50 = b0.fma(a5, c50);
      c51 = b1.fma(a5, c51);
      FloatVector a6 = broadcast(S, left[i + 6]);
      c60 = b0.fma(a6, c60);
      c61 = b1.fma(a6, c61);
      FloatVector a7 = broadcast(S, left[i + 7]);
      c70 = b0.fma(a7, c70);
      c71 = b1.fma(a7, c71);
    }
    c00.intoArray(c.array, c.at);
    c01.intoArray(c.array, c.at + L);
    c10.intoArray(c.array, c.at + c.rowStride);
    c11.intoArray(c.array, c.at + c.rowStride + L);
    c20.intoArray(c.array, c.at + 2 * c.rowStride);
    c21.intoArray(c.array, c.at + 2 * c.rowStride + L);
    c30.intoArray(c.array, c.at + 3 * c.rowStride);
    c31.intoArray(c.array, c.at + 3 * c.rowStride + L);
    c40.intoArray(c.array, c.at + 4 * c.rowStride);
    c41.intoArray(c.array, c.at + 4 * c.rowStride + L);
    c50.intoArray(c.array, c.at + 5 * c.rowStride);
    c51.intoArray(c.array, c.at + 5 * c.rowStride + L);
    c60.intoArray(c.array, c.at + 6 * c.rowStride);
    c61.intoArray(c.array, c.at + 6 * c.rowStride + L);
    c70.intoArray(c.array, c.at + 7 * c.rowStride);
    c71.intoArray(c.array, c.at + 7 * c.rowStride + L);
  }

  @Override
  int nonzeros(Matrix<float[]> a, int depth, int scale, int[] offsets, float[] values, int from) {
    float[] left = a.array;
    int columnStride = a.columnStride;
    int end = from;
    for (int k = 0, i = a.at; k < depth; k++, i += columnStride) {
      offsets[end] = k * scale;
      values[end] = left[i];
      // 1 unless the value is 0, without a branch to mispredict.
      long magnitude = Float.floatToRawIntBits(Math.abs(left[i]));
      end += (int) (-magnitude >>> 63);
    }
    return end;
  }

  @Override
  void sparse(
      int[] offsets, float[] values, int from, int to, float[] b, int bAt, float[] c, int cAt) {
    FloatVector c0 = zero(S);
    FloatVector c1 = c0;
    FloatVector c2 = c0;
    FloatVector c3 = c0;
    FloatVector c4 = c0;
    FloatVector c5 = c0;
    FloatVector c6 = c0;
    FloatVector c7 = c0;
    for (int entry = from; entry < to; entry++) {
      FloatVector a = broadcast(S, values[entry]);
      int j = bAt + offsets[entry];
      // In this order Java 17 folds each load into its multiplication, which gains about a fifth.
      c0 = a.fma(fromArray(S, b, j), c0);
      c1 = a.fma(fromArray(S, b, j + L), c1);
      c2 = a.fma(fromArray(S, b, j + 2 * L), c2);
      c3 = a.fma(fromArray(S, b, j + 3 * L), c3);
      c4 = a.fma(fromArray(S, b, j + 4 * L), c4);
      c5 = a.fma(fromArray(S, b, j + 5 * L), c5);
      c6 = a.fma(fromArray(S, b, j + 6 * L), c6);
      c7 = a.fma(fromArray(S, b, j + 7 * L), c7);
    }
    c0.intoArray(c, cAt);
    c1.intoArray(c, cAt + L);
    c2.intoArray(c, cAt + 2 * L);
    c3.intoArray(c, cAt + 3 * L);
    c4.intoArray(c, cAt + 4 * L);
    c5.intoArray(c, cAt + 5 * L);
    c6.intoArray(c, cAt + 6 * L);
    c7.intoArray(c, cAt + 7 * L);
  }

  @Override
  void dot(
      float[] x, int xAt, float[] y, int yAt, int length, float[] c, int cAt, float[] scratch) {
    int whole = length & -L;
    FloatVector sums = zero(S);
    for (int j = 0; j < whole; j += L) {
      sums = fromArray(S, x, xAt + j).fma(fromArray(S, y, yAt + j), sums);
    }
    sums.intoArray(scratch, 0);
    float sum = 0;
    for (int lane = 0; whole > 0 && lane < L; lane++) {
      sum += scratch[lane];
    }
    for (int j = whole; j < length; j++) {
      sum += x[xAt + j] * y[yAt + j];
    }
    c[cAt] = sum;
  }

  @Override
  void copy(Matrix<float[]> from, Matrix<float[]> to, int rows, int columns) {
    if (from.columnStride == 1 && to.columnStride == 1) {
      copyRows(from, to, rows, columns);
    } else if (columns >= rows) {
      copyEntries(from, to, rows, columns);
    } else {
      // A short inner loop costs more to start than to run.
      copyEntries(from.transposed(), to.transposed(), columns, rows);
    }
  }

  private static void copyRows(Matrix<float[]> from, Matrix<float[]> to, int rows, int columns) {
    for (int row = 0, i = from.at, j = to.at;
        row < rows;
        row++, i += from.rowStride, j += to.rowStride) {
      if (columns == NARROW * L) {
        fromArray(S, from.array, i).intoArray(to.array, j);
        fromArray(S, from.array, i + L).intoArray(to.array, j + L);
      } else {
        System.arraycopy(from.array, i, to.array, j, columns);
      }
    }
  }

  private static void copyEntries(Matrix<float[]> from, Matrix<float[]> to, int rows, int columns) {
    float[] source = from.array;
    float[] target = to.array;
    int read = from.columnStride;
    int write = to.columnStride;
    for (int row = 0; row < rows; row++) {
      int i = from.at + row * from.rowStride;
      int j = to.at + row * to.rowStride;
      for (int column = 0; column < columns; column++, i += read, j += write) {
        target[j] = source[i];
      }
    }
  }
}
