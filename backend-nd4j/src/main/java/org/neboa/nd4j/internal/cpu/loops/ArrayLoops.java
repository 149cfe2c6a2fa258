package org.neboa.nd4j.internal.cpu.loops;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.neboa.nd4j.internal.plan.Buffer;

/**
 * What every set of loops needs in order to work on either type of array.
 *
 * @param <A> {@code float[]} or {@code double[]}
 */
public abstract class ArrayLoops<A> {
  /** Work prepared for fixed shapes, on the arrays of its operands and of its results. */
  public interface Prepared<A> {
    void run(List<A> in, List<A> out);
  }

  private final Class<A> type;
  private final int lanes;

  protected ArrayLoops(Class<A> type, int lanes) {
    this.type = type;
    this.lanes = lanes;
  }

  /** The number of values in a vector. */
  public final int lanes() {
    return lanes;
  }

  public final A allocate(int length) {
    return type.cast(type == float[].class ? new float[length] : new double[length]);
  }

  public final A read(Buffer buffer) {
    return type.cast(buffer.readHeap());
  }

  public final A write(Buffer buffer) {
    return type.cast(buffer.writeHeap());
  }

  public final Runnable bind(Prepared<A> work, List<Buffer> operands, List<Buffer> results) {
    return () -> {
      List<A> in = new ArrayList<>();
      List<A> out = new ArrayList<>();
      operands.forEach(operand -> in.add(read(operand)));
      results.forEach(result -> out.add(write(result)));
      work.run(in, out);
    };
  }

  public final double get(A array, int at) {
    return array instanceof float[] floats ? floats[at] : ((double[]) array)[at];
  }

  public final void set(A array, int at, double value) {
    if (array instanceof float[] floats) {
      floats[at] = (float) value;
    } else {
      ((double[]) array)[at] = value;
    }
  }

  /** Stores zeros, a vector at a time. */
  public void clear(A x, int at, int length) {
    fill(x, at, at + length, 0);
  }

  public final void fill(A array, int from, int to, double value) {
    if (array instanceof float[] floats) {
      Arrays.fill(floats, from, to, (float) value);
    } else {
      Arrays.fill((double[]) array, from, to, value);
    }
  }
}
