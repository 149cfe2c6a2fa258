package org.neboa.nd4j.internal.cpu.matmul;

import org.neboa.api.tensor.DType;
import org.neboa.nd4j.internal.cpu.loops.Simd;
import org.neboa.nd4j.internal.cpu.matmul.Microkernels.Matrix;

/**
 * The tile of large products, two vectors wide and as tall as the registers allow. Both operands
 * are copied to arrays of constant strides. All the rows then share one index and two bounds
 * checks; with a variable stride, the tile runs half as fast.
 *
 * @param <A> {@code float[]} or {@code double[]}
 */
abstract class PackedTile<A> {
  /**
   * The compiler may load all the rows after the first at once, and these still fit. With one more
   * row they need not, and a sum that spills to the stack makes the loop two to four times as slow.
   */
  static final int ROWS = Simd.registers() > 16 ? 10 : 5;

  /** The most terms at a time, so that the rows of a stay in the first-level cache. */
  static final int DEPTH = 256;

  /** From one row of a to the next. A power of two would put them all in the same cache sets. */
  static final int STRIDE = DEPTH + 16;

  @SuppressWarnings("unchecked")
  static <A> PackedTile<A> of(DType type) {
    return Simd.instance(
        PackedTile.class,
        type == DType.FLOAT32 ? "VectorFloatPackedTile" : "VectorDoublePackedTile");
  }

  /** {@code c = start + a b}, where b is a panel exactly as wide as the tile, from an index. */
  abstract void multiply(A a, A panel, int at, Matrix<A> start, Matrix<A> c, int depth);
}
