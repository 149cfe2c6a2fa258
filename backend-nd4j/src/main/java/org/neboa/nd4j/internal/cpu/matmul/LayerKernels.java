package org.neboa.nd4j.internal.cpu.matmul;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Shape;
import org.neboa.nd4j.internal.cpu.loops.LayerNormLoops;
import org.neboa.nd4j.internal.cpu.loops.PrimitiveLoops;
import org.neboa.nd4j.internal.cpu.loops.Scratch;
import org.neboa.nd4j.internal.plan.Buffer;
import org.neboa.nd4j.internal.plan.BufferPlan;
import org.neboa.nd4j.internal.plan.Schedule;
import org.neboa.nd4j.internal.plan.Workers;

/**
 * Compiles the kernels of convolutions, attention, gates, layer norm and RNADE. They need the
 * Vector API.
 */
public final class LayerKernels {
  public static final Set<Kernel> OFFERED =
      Set.of(
          Kernel.CONVOLUTION,
          Kernel.CONVOLUTION_ADJOINT,
          Kernel.MASKED_CONVOLUTION,
          Kernel.MASKED_CONVOLUTION_ADJOINT,
          Kernel.CAUSAL_ATTENTION,
          Kernel.CAUSAL_ATTENTION_ADJOINT,
          Kernel.GATE,
          Kernel.GATE_ADJOINT,
          Kernel.LAYER_NORM,
          Kernel.LAYER_NORM_ADJOINT,
          Kernel.RNADE,
          Kernel.RNADE_ADJOINT);

  /** A gate takes about this many values at a time, which fit the first-level cache. */
  private static final int GATE_BLOCK = 1024;

  private LayerKernels() {}

  public static <A> Runnable compile(
      Graph.Call call, Schedule schedule, BufferPlan plan, Scratch<A> scratch, Workers workers) {
    PrimitiveLoops<A> loops = scratch.loops();
    List<Buffer> operands = plan.of(call.operands());
    List<Buffer> results = plan.of(call.results());
    Microkernels<A> microkernels = Microkernels.of(results.get(0).type());
    BiConsumer<List<A>, List<A>> kernel =
        switch (call.kernel()) {
          case CONVOLUTION, MASKED_CONVOLUTION ->
              new Convolution<>(call, scratch, microkernels, workers)::forward;
          case CONVOLUTION_ADJOINT, MASKED_CONVOLUTION_ADJOINT -> {
            Convolution<A> convolution = new Convolution<>(call, scratch, microkernels, workers);
            BiConsumer<List<A>, List<A>> ofWeights = convolution::weightGradients;
            // A first layer reads data, whose gradient nothing needs.
            yield schedule.isRead(call.results().get(0))
                ? ofWeights.andThen(convolution::inputGradient)
                : ofWeights;
          }
          case CAUSAL_ATTENTION, CAUSAL_ATTENTION_ADJOINT ->
              attention(call, scratch, microkernels, workers);
          case GATE, GATE_ADJOINT -> gate(call, scratch, workers);
          case LAYER_NORM, LAYER_NORM_ADJOINT -> LayerNormLoops.compile(call, loops, workers);
          case RNADE -> new RnadeProducts<>(call, loops, microkernels, workers).forward();
          case RNADE_ADJOINT -> new RnadeProducts<>(call, loops, microkernels, workers).backward();
          default -> throw new IllegalArgumentException(call.kernel() + " was not offered");
        };
    return () ->
        kernel.accept(
            operands.stream().map(loops::read).toList(),
            results.stream().map(loops::write).toList());
  }

  private static <A> BiConsumer<List<A>, List<A>> gate(
      Graph.Call call, Scratch<A> scratch, Workers workers) {
    PrimitiveLoops<A> loops = scratch.loops();
    Shape shape = call.operands().get(0).shape();
    int half = shape.extent(1) / 2;
    int block = Math.max(1, GATE_BLOCK / half);
    List<Workers.Range> parts = workers.split(shape.extent(0), block, 8 * block);
    List<A> odds =
        IntStream.range(0, parts.size())
            .mapToObj(thread -> scratch.array(thread, 0, block * half + loops.lanes()))
            .toList();
    return (in, out) ->
        workers.run(
            parts,
            part -> {
              A own = odds.get(parts.indexOf(part));
              for (int from = part.from(); from < part.to(); from += block) {
                int to = Math.min(part.to(), from + block);
                if (call.kernel() == Kernel.GATE) {
                  loops.gate(in.get(0), out.get(0), half, from, to, own);
                } else {
                  loops.throughGate(in.get(0), in.get(1), out.get(0), half, from, to, own);
                }
              }
            });
  }

  private static <A> BiConsumer<List<A>, List<A>> attention(
      Graph.Call call, Scratch<A> scratch, Microkernels<A> microkernels, Workers workers) {
    Shape shape = call.operands().get(0).shape();
    List<Attention<A>> parts = new ArrayList<>();
    for (Workers.Range heads : workers.split(shape.extent(0) * shape.extent(2), 1, 1)) {
      parts.add(new Attention<>(shape, heads, microkernels, scratch, parts.size()));
    }
    return call.kernel() == Kernel.CAUSAL_ATTENTION
        ? (operands, results) -> workers.run(parts, part -> part.forward(operands, results))
        : (operands, results) -> workers.run(parts, part -> part.backward(operands, results));
  }
}
