package org.neboa.nd4j.internal.kernels;

import java.util.List;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Shape;

/**
 * The sizes of a NADE kernel's operands, and its hidden units' activation.
 *
 * @param biasStride 0 if all rows start from the same sums, and else the length of each one's own
 */
record NadeShape(
    int rows, int positions, int hidden, int biasStride, Activation activation, Workers workers) {
  /** Fewer multiplications than this are not worth waking a thread for. */
  private static final long LEAST_PER_THREAD = 200_000;

  static NadeShape of(Graph.Call call, Activation activation, Workers workers) {
    Shape weights = call.operands().get(1).shape();
    return new NadeShape(
        call.operands().get(0).shape().extent(0),
        weights.extent(0),
        weights.extent(1),
        call.operands().get(2).shape().rank() == 1 ? 0 : weights.extent(1),
        activation,
        workers);
  }

  /** Even stretches of at most this length. */
  static List<Workers.Range> cut(int length, int most) {
    return Workers.cut(length, 1, (length + most - 1L) / most);
  }

  List<Workers.Range> splitRows(int multiple) {
    return workers.split(rows, multiple, (int) (LEAST_PER_THREAD / positions / hidden));
  }

  List<Workers.Range> splitHidden(int multiple) {
    return workers.split(hidden, multiple, (int) (LEAST_PER_THREAD / positions / rows));
  }
}
