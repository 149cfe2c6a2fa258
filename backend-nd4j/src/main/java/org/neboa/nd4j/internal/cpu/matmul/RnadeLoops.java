package org.neboa.nd4j.internal.cpu.matmul;

import org.neboa.api.tensor.DType;
import org.neboa.nd4j.internal.cpu.loops.Simd;
import org.neboa.nd4j.internal.cpu.matmul.Microkernels.Matrix;

/**
 * RNADE's hidden layer at one position, on panels: lines as wide as a tile, one after another. A
 * line has a weight of its own, from a column of a matrix.
 *
 * @param <A> {@code float[]} or {@code double[]}
 */
abstract class RnadeLoops<A> {
  @SuppressWarnings("unchecked")
  static <A> RnadeLoops<A> of(DType type) {
    return Simd.instance(
        RnadeLoops.class,
        type == DType.FLOAT32 ? "VectorFloatRnadeLoops" : "VectorDoubleRnadeLoops");
  }

  /**
   * {@code h = relu(rho a)}, and {@code next = a + weight line}. The panel next may be a itself.
   */
  abstract void advance(int lines, double rho, A a, A h, Matrix<A> weights, A line, A next);

  /**
   * With {@code m = dh [rho a > 0]}: the first line of {@code sums} becomes that of {@code weight
   * da}, its second that of {@code m a}, and then {@code da += rho m}.
   */
  abstract void retreat(int lines, double rho, A a, A dh, Matrix<A> weights, A da, A sums);
}
