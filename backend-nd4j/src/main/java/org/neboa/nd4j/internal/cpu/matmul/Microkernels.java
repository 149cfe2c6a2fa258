package org.neboa.nd4j.internal.cpu.matmul;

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
   * The compiler may load all the rows after the first at once, and these still fit. With one more
   * row they need not, and a sum that spills to the stack makes the loop two to four times as slow.
   */
  static final int PACKED_ROWS = Simd.registers() > 16 ? 10 : 5;

  /** The most terms at a time, so that the rows of a stay in the first-level cache. */
  static final int PACKED_DEPTH = 256;

  /** From one row of a to the next. A power of two would put them all in the same cache sets. */
  static final int PACKED_STRIDE = PACKED_DEPTH + 16;

  /**
   * {@code c = start + a b} on the tile of large products, which is as tall as the registers allow.
   * Both operands are packed, with constant strides, and b from an index. All the rows then share
   * one index and two bounds checks; with a variable stride, the tile runs half as fast.
   */
  abstract void packed(A a, A panel, int at, Matrix<A> start, Matrix<A> c, int depth);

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
