package org.neboa.nd4j.internal.cpu.matmul;

import static org.neboa.api.tensor.DType.FLOAT32;

import org.neboa.api.tensor.DType;
import org.neboa.nd4j.internal.cpu.loops.Scratch;
import org.neboa.nd4j.internal.cpu.loops.Simd;

/**
 * The inner loops of matrix products. All but {@link #dot} add their terms in the same order, so
 * they give the same bits.
 *
 * @param <A> {@code float[]} or {@code double[]}
 */
abstract class Microkernels<A> {
  /** The rows of a dense tile. */
  static final int ROWS = 4;

  /** The rows of a tall tile, which is narrow and needs more than 16 registers. */
  static final int TALL = 8;

  /** The widths, in vectors, of the dense tiles and of the sparse one. */
  static final int NARROW = 2;

  static final int SPARSE = 8;

  /**
   * Where a matrix lies in an array: entry (i, j) is at {@code at + i * rowStride + j *
   * columnStride}.
   */
  static final class Matrix<A> {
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
    static <A> Matrix<A> in(Scratch<A> scratch, int thread, int slot, int rows, int columns) {
      return new Matrix<>(scratch.array(thread, slot, rows * columns), columns, 1);
    }

    /** Another matrix with these strides, which starts at this index of the array. */
    Matrix<A> at(int start) {
      Matrix<A> moved = new Matrix<>(array, rowStride, columnStride);
      moved.at = start;
      return moved;
    }

    Matrix<A> transposed() {
      return new Matrix<>(array, /* rowStride= */ columnStride, /* columnStride= */ rowStride)
          .at(at);
    }
  }

  @SuppressWarnings("unchecked")
  static <A> Microkernels<A> of(DType type) {
    return Simd.instance(
        Microkernels.class,
        type == FLOAT32 ? "VectorFloatMicrokernels" : "VectorDoubleMicrokernels");
  }

  /**
   * {@code c = start + a b} on one tile. If a has fewer rows than the tile, its last row is
   * repeated. The rows of the other matrices are contiguous.
   */
  abstract void narrow(Matrix<A> a, int rows, Matrix<A> b, Matrix<A> start, Matrix<A> c, int depth);

  /**
   * A tall tile, where the rows of a are contiguous and b fills an array exactly as wide as the
   * tile. With such constant strides, the JIT compiler takes the bounds checks out of the loop.
   */
  abstract void tallByRows(Matrix<A> a, A panel, Matrix<A> c, int depth);

  /** The same, where the columns of a are contiguous. */
  abstract void tallByColumns(Matrix<A> a, A panel, Matrix<A> c, int depth);

  /**
   * Appends the nonzero entries of a's first row to {@code values}, and their indices times {@code
   * scale} to {@code offsets}. Returns the index after the last.
   */
  abstract int nonzeros(Matrix<A> a, int depth, int scale, int[] offsets, A values, int from);

  /** One row of a tile, from such a list. */
  abstract void sparse(int[] offsets, A values, int from, int to, A b, int bAt, A c, int cAt);

  /** The scratch holds one vector. */
  abstract void dot(A x, int xAt, A y, int yAt, int length, A c, int cAt, A scratch);

  /** Copies a block between matrices of any strides. */
  abstract void copy(Matrix<A> from, Matrix<A> to, int rows, int columns);
}
