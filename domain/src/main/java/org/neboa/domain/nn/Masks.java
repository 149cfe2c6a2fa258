package org.neboa.domain.nn;

import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Tensor;

/** Constant matrices of 0s and 1s that cut a network's links. */
public final class Masks {
  private Masks() {}

  /** 1 at {@code [i, j]} where {@code from[i] < to[j]}. */
  public static Tensor before(int[] from, int[] to, DType type) {
    Tensor rows = Tensor.constant(Array.indices(from).cast(type)).reshape(from.length, 1);
    return Tensor.constant(Array.indices(to).cast(type)).greaterThan(rows);
  }

  /** 1 at {@code [k, i]} where position k comes before position i. */
  public static Tensor earlier(int positions, DType type) {
    int[] all = IntStream.range(0, positions).toArray();
    return before(all, all, type);
  }
}
