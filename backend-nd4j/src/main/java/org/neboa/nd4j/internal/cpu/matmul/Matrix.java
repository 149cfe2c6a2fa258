package org.neboa.nd4j.internal.cpu.matmul;

import org.neboa.nd4j.internal.cpu.loops.Cpu;

/**
 * Where a matrix lies in an array: entry (i, j) is at {@code at + i * rowStride + j *
 * columnStride}.
 */
final class Matrix<A> {
  A array;
  int at;
  int rowStride;
  int columnStride;

  Matrix(A array, int rowStride, int columnStride) {
    this.array = array;
    this.rowStride = rowStride;
    this.columnStride = columnStride;
  }

  /** A matrix that fills a scratch array by rows. */
  static <A> Matrix<A> in(Cpu<A> cpu, int thread, int slot, int rows, int columns) {
    return new Matrix<>(cpu.scratch(thread, slot, rows * columns), columns, 1);
  }

  /** Another matrix with these strides, which starts at this index of the array. */
  Matrix<A> at(int start) {
    Matrix<A> moved = new Matrix<>(array, rowStride, columnStride);
    moved.at = start;
    return moved;
  }

  Matrix<A> transposed() {
    return new Matrix<>(array, /* rowStride= */ columnStride, /* columnStride= */ rowStride).at(at);
  }
}
