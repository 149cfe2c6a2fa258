package org.neboa.nd4j.internal.cpu;

import java.util.List;
import org.neboa.api.tensor.Graph;
import org.neboa.nd4j.internal.cpu.KernelLoops.Activation;
import org.neboa.nd4j.internal.plan.Workers;

/**
 * The sizes of a NADE kernel's operands, and its hidden units' activation. The bias's stride is 0
 * if all rows share it, and otherwise the number of hidden units.
 */
record NadeShape(
    int rows, int positions, int hidden, int biasStride, Activation activation, Workers workers) {
  /** Fewer multiplications than this are not worth waking a thread for. */
  private static final long MIN_PER_THREAD = 200_000;

  static NadeShape of(Graph.Call call, Workers workers) {
    Activation activation =
        switch (call.kernel()) {
          case NADE_RELU, NADE_RELU_ADJOINT, NADE_RELU_DRAW -> Activation.RELU;
          default -> Activation.SIGMOID;
        };
    int rows = call.shape(0).extent(0);
    int hidden = call.shape(1).extent(1);
    int biasStride = call.shape(2).rank() == 1 ? 0 : hidden;
    return new NadeShape(rows, call.shape(1).extent(0), hidden, biasStride, activation, workers);
  }

  List<Workers.Range> splitRows(int multiple) {
    return workers.split(rows, multiple, (int) (MIN_PER_THREAD / positions / hidden));
  }

  List<Workers.Range> splitHidden(int multiple) {
    return workers.split(hidden, multiple, (int) (MIN_PER_THREAD / positions / rows));
  }
}
