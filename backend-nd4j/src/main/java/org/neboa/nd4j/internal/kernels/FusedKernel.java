package org.neboa.nd4j.internal.kernels;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Kernel;

/**
 * A {@link Kernel} prepared for one set of shapes. It owns its scratch space, so one caller runs it
 * at a time. Its results do not depend on the number of threads.
 *
 * @param <A> {@code float[]} or {@code double[]}
 */
@FunctionalInterface
public interface FusedKernel<A> {
  Set<Kernel> OFFERED =
      Set.copyOf(
          EnumSet.complementOf(
              EnumSet.of(Kernel.SIGMOID_ADJOINT, Kernel.LAYER_NORM, Kernel.LAYER_NORM_ADJOINT)));

  void run(List<A> operands, List<A> results);

  static <A> FusedKernel<A> of(Graph.Call call, Loops<A> loops, Workers workers) {
    return switch (call.kernel()) {
      case NADE_SIGMOID ->
          new NadeForward<>(loops, NadeShape.of(call, Activation.SIGMOID, workers))::logits;
      case NADE_RELU ->
          new NadeForward<>(loops, NadeShape.of(call, Activation.RELU, workers))::logits;
      case NADE_SIGMOID_DRAW ->
          new NadeForward<>(loops, NadeShape.of(call, Activation.SIGMOID, workers))::draw;
      case NADE_RELU_DRAW ->
          new NadeForward<>(loops, NadeShape.of(call, Activation.RELU, workers))::draw;
      case NADE_SIGMOID_ADJOINT ->
          new NadeAdjoint<>(loops, NadeShape.of(call, Activation.SIGMOID, workers));
      case NADE_RELU_ADJOINT ->
          new NadeAdjoint<>(loops, NadeShape.of(call, Activation.RELU, workers));
      case ADAM ->
          adam(
              loops,
              workers,
              workers.split(call.results().get(0).shape().size(), loops.lanes(), 30_000));
      default -> throw new IllegalArgumentException(call.kernel() + " was not offered");
    };
  }

  private static <A> FusedKernel<A> adam(
      Loops<A> loops, Workers workers, List<Workers.Range> parts) {
    return (operands, results) ->
        workers.run(parts, part -> loops.adam(operands, results, part.from(), part.to()));
  }
}
