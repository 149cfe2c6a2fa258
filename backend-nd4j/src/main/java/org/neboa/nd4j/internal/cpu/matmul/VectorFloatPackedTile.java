package org.neboa.nd4j.internal.cpu.matmul;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;
import org.neboa.nd4j.internal.cpu.matmul.Microkernels.Matrix;

/** The tile on the Vector API. Each sum is a local variable, to keep it in a register. */
final class VectorFloatPackedTile extends PackedTile<float[]> {
  private static final VectorSpecies<Float> S = FloatVector.SPECIES_PREFERRED;
  private static final int L = S.length();

  /** A constant, since any other value would hold a register throughout the loop. */
  private static final FloatVector UNUSED = FloatVector.zero(S);

  @Override
  @SuppressWarnings("checkstyle:MethodLength") // A vector passed to a method leaves its register.
  void multiply(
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
    FloatVector c50 = ROWS == 10 ? fromArray(S, old, from + 5 * step) : UNUSED;
    FloatVector c51 = ROWS == 10 ? fromArray(S, old, from + 5 * step + L) : UNUSED;
    FloatVector c60 = ROWS == 10 ? fromArray(S, old, from + 6 * step) : UNUSED;
    FloatVector c61 = ROWS == 10 ? fromArray(S, old, from + 6 * step + L) : UNUSED;
    FloatVector c70 = ROWS == 10 ? fromArray(S, old, from + 7 * step) : UNUSED;
    FloatVector c71 = ROWS == 10 ? fromArray(S, old, from + 7 * step + L) : UNUSED;
    FloatVector c80 = ROWS == 10 ? fromArray(S, old, from + 8 * step) : UNUSED;
    FloatVector c81 = ROWS == 10 ? fromArray(S, old, from + 8 * step + L) : UNUSED;
    FloatVector c90 = ROWS == 10 ? fromArray(S, old, from + 9 * step) : UNUSED;
    FloatVector c91 = ROWS == 10 ? fromArray(S, old, from + 9 * step + L) : UNUSED;
    // Counting by j leaves a bounds check after the first row, which no later load can pass.
    for (int k = 0, j = at; j < at + 2 * L * depth; k++, j += 2 * L) {
      FloatVector b0 = fromArray(S, panel, j);
      FloatVector b1 = fromArray(S, panel, j + L);
      FloatVector a0 = broadcast(S, a[k]);
      c00 = b0.fma(a0, c00);
      c01 = b1.fma(a0, c01);
      FloatVector a1 = broadcast(S, a[STRIDE + k]);
      c10 = b0.fma(a1, c10);
      c11 = b1.fma(a1, c11);
      FloatVector a2 = broadcast(S, a[2 * STRIDE + k]);
      c20 = b0.fma(a2, c20);
      c21 = b1.fma(a2, c21);
      FloatVector a3 = broadcast(S, a[3 * STRIDE + k]);
      c30 = b0.fma(a3, c30);
      c31 = b1.fma(a3, c31);
      FloatVector a4 = broadcast(S, a[4 * STRIDE + k]);
      c40 = b0.fma(a4, c40);
      c41 = b1.fma(a4, c41);
      if (ROWS == 10) {
        FloatVector a5 = broadcast(S, a[5 * STRIDE + k]);
        c50 = b0.fma(a5, c50);
        c51 = b1.fma(a5, c51);
        FloatVector a6 = broadcast(S, a[6 * STRIDE + k]);
        c60 = b0.fma(a6, c60);
        c61 = b1.fma(a6, c61);
        FloatVector a7 = broadcast(S, a[7 * STRIDE + k]);
        c70 = b0.fma(a7, c70);
        c71 = b1.fma(a7, c71);
        FloatVector a8 = broadcast(S, a[8 * STRIDE + k]);
        c80 = b0.fma(a8, c80);
        c81 = b1.fma(a8, c81);
        FloatVector a9 = broadcast(S, a[9 * STRIDE + k]);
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
    if (ROWS == 10) {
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
}
