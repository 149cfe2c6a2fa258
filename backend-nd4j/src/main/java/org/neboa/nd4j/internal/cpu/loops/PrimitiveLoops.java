package org.neboa.nd4j.internal.cpu.loops;

import org.neboa.api.tensor.Op;

/**
 * The inner loops of the primitives. A value's result does not depend on where the loop starts or
 * ends, so work can be split between any number of threads.
 *
 * @param <A> {@code float[]} or {@code double[]}
 */
public abstract class PrimitiveLoops<A> extends ArrayLoops<A> {
  /** An array's values from {@code at} onwards. */
  public static final class Slice<A> {
    public A array;
    public int at;

    public Slice(A array, int at) {
      this.array = array;
      this.at = at;
    }
  }

  PrimitiveLoops(Class<A> type, int lanes) {
    super(type, lanes);
  }

  abstract void copy(A source, int from, int stride, A target, int at, int length);

  /**
   * An elementwise primitive other than the sigmoid and tanh. The length is a multiple of {@link
   * #lanes}, and the result, {@code to}, overlaps no operand.
   */
  public abstract void apply(Op op, Slice<A> x, Slice<A> y, Slice<A> z, Slice<A> to, int length);

  /** {@code total += x}, or for {@link Op#MAX} {@code total = max(total, x)}, on any length. */
  public abstract void accumulate(Op op, A x, int from, A total, int at, int length);

  /**
   * Replaces each column x of a matrix by {@code softmax(scale x)}. The columns are a multiple of
   * {@link #lanes}, and the scale is positive.
   */
  public abstract void softmax(A x, int rows, int columns, double scale);

  /**
   * The gated linear unit on a range of rows {@code x[n,2H]}. The scratch holds H values for each
   * of those rows, and a vector more.
   */
  public abstract void gate(A x, A y, int half, int fromRow, int toRow, A scratch);

  /** The gradient of that x, from the gradient dy of the result. */
  public abstract void throughGate(A x, A dy, A dx, int half, int fromRow, int toRow, A scratch);

  /** Replaces g, the gradient of that result y, by the gradient of x. */
  public abstract void throughSoftmax(A y, A g, int rows, int columns, double scale);

  /** The sum or the maximum of each row in a range. The scratch holds one vector. */
  abstract void reduce(Op op, A x, int length, A result, int fromRow, int toRow, A scratch);
}
