package org.neboa.nd4j.internal.heap;

import static org.neboa.api.tensor.DType.FLOAT32;

import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Op;
import org.neboa.nd4j.internal.kernels.Linked;

/**
 * The inner loops of the primitives, over one type of array. Their results do not depend on where a
 * stretch starts or ends.
 *
 * @param <A> {@code float[]} or {@code double[]}
 */
abstract class Arithmetic<A> {
  /**
   * Some consecutive values of an array, or one vector of equal values that stands for any number
   * of them.
   */
  static final class Stretch<A> {
    A array;
    int at;

    /** An index is masked with this, so 0 repeats the first vector. */
    int mask = -1;

    Stretch(A array) {
      this.array = array;
    }
  }

  static Arithmetic<?> of(DType type) {
    return Linked.instance(Arithmetic.class, type == FLOAT32 ? "VectorFloats" : "VectorDoubles");
  }

  abstract int lanes();

  abstract A allocate(int length);

  abstract A cast(Object array);

  abstract void fill(A array, int from, int to, double value);

  abstract double get(A array, int at);

  abstract void copy(A source, int from, int stride, A target, int at, int length);

  /**
   * An elementwise primitive other than the sigmoid, softplus and tanh, on a multiple of {@link
   * #lanes} values. The result overlaps no operand.
   */
  abstract void apply(
      Op op, Stretch<A> x, Stretch<A> y, Stretch<A> z, Stretch<A> result, int length);

  /** Adds a stretch into another, or for {@link Op#MAX} keeps the greater of each pair. */
  abstract void fold(Op op, A x, int from, A total, int at, int length);

  /** The sum or the maximum of each of some consecutive rows. The scratch holds one vector. */
  abstract void reduce(Op op, A x, int length, A result, int fromRow, int toRow, A scratch);
}
