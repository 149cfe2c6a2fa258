package org.neboa.nd4j.internal.cpu.loops;

import java.util.Arrays;
import org.neboa.nd4j.internal.plan.Buffer;

/**
 * What every set of loops needs in order to work on either type of array.
 *
 * @param <A> {@code float[]} or {@code double[]}
 */
public abstract class ArrayLoops<A> {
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
  public abstract void clear(A x, int at, int length);

  public final void fill(A array, int from, int to, double value) {
    if (array instanceof float[] floats) {
      Arrays.fill(floats, from, to, (float) value);
    } else {
      Arrays.fill((double[]) array, from, to, value);
    }
  }
}
