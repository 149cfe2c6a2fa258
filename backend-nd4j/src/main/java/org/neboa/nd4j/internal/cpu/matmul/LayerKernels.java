package org.neboa.nd4j.internal.cpu.matmul;

import java.util.ArrayList;
import java.util.List;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Shape;
import org.neboa.nd4j.internal.cpu.loops.ArrayLoops.Prepared;
import org.neboa.nd4j.internal.cpu.loops.Cpu;
import org.neboa.nd4j.internal.cpu.loops.LayerNormLoops;
import org.neboa.nd4j.internal.plan.Schedule;
import org.neboa.nd4j.internal.plan.Workers.Range;

/** Prepares the kernels that need the Vector API: all but NADE's and Adam. */
public final class LayerKernels {
  /** A gate takes about this many values at a time, which fit the first-level cache. */
  private static final int GATE_BLOCK = 1024;

  private LayerKernels() {}

  public static <A> Prepared<A> prepare(Graph.Call call, Schedule schedule, Cpu<A> cpu) {
    return switch (call.kernel()) {
      case CONVOLUTION, MASKED_CONVOLUTION -> new Convolution<>(call, cpu)::forward;
      case CONVOLUTION_ADJOINT, MASKED_CONVOLUTION_ADJOINT -> {
        Convolution<A> convolution = new Convolution<>(call, cpu);
        // A first layer reads data, whose gradient nothing needs.
        boolean isFirst = !schedule.isRead(call.results().get(0));
        yield isFirst ? convolution::weightGradients : convolution::allGradients;
      }
      case CAUSAL_ATTENTION, CAUSAL_ATTENTION_ADJOINT -> attention(call, cpu);
      case GATE, GATE_ADJOINT -> gate(call, cpu);
      case LAYER_NORM, LAYER_NORM_ADJOINT -> LayerNormLoops.prepare(call, cpu);
      case RNADE -> new RnadeProducts<>(call, cpu).forward();
      case RNADE_ADJOINT -> new RnadeProducts<>(call, cpu).backward();
      default -> throw new IllegalArgumentException(call.kernel() + " was not offered");
    };
  }

  private static <A> Prepared<A> gate(Graph.Call call, Cpu<A> cpu) {
    int half = call.shape(0).extent(1) / 2;
    int block = Math.max(1, GATE_BLOCK / half);
    List<Range> parts = cpu.workers.split(call.shape(0).extent(0), block, 8 * block);
    List<A> odds = new ArrayList<>();
    parts.forEach(part -> odds.add(cpu.scratch(odds.size(), 0, block * half + cpu.loops.lanes())));
    return (in, out) ->
        cpu.workers.run(
            parts,
            part -> {
              A own = odds.get(parts.indexOf(part));
              for (int from = part.from(); from < part.to(); from += block) {
                int to = Math.min(part.to(), from + block);
                if (call.kernel() == Kernel.GATE) {
                  cpu.loops.gate(in.get(0), out.get(0), half, from, to, own);
                } else {
                  cpu.loops.throughGate(in.get(0), in.get(1), out.get(0), half, from, to, own);
                }
              }
            });
  }

  private static <A> Prepared<A> attention(Graph.Call call, Cpu<A> cpu) {
    Shape shape = call.shape(0);
    List<Attention<A>> parts = new ArrayList<>();
    for (Range heads : cpu.workers.split(shape.extent(0) * shape.extent(2), 1, 1)) {
      parts.add(new Attention<>(shape, heads, cpu, parts.size()));
    }
    return call.kernel() == Kernel.CAUSAL_ATTENTION
        ? (in, out) -> cpu.workers.run(parts, part -> part.forward(in, out))
        : (in, out) -> cpu.workers.run(parts, part -> part.backward(in, out));
  }
}
