package org.neboa.nd4j.internal.cpu.fused;

import java.util.List;
import java.util.Set;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Kernel;
import org.neboa.nd4j.internal.cpu.loops.Copies;
import org.neboa.nd4j.internal.cpu.loops.Simd;
import org.neboa.nd4j.internal.plan.Buffer;
import org.neboa.nd4j.internal.plan.BufferPlan;
import org.neboa.nd4j.internal.plan.Workers;

/** Compiles the {@link Kernel}s that this backend offers, on the fastest loops for their type. */
public final class FusedKernels {
  public static final Set<Kernel> OFFERED =
      Set.of(
          Kernel.NADE_SIGMOID,
          Kernel.NADE_SIGMOID_ADJOINT,
          Kernel.NADE_SIGMOID_DRAW,
          Kernel.NADE_RELU,
          Kernel.NADE_RELU_ADJOINT,
          Kernel.NADE_RELU_DRAW,
          Kernel.ADAM);

  /** Updating fewer weights than this is not worth a second thread. */
  private static final int MIN_WEIGHTS_PER_THREAD = 30_000;

  /** A kernel prepared for fixed shapes, on its operands and its results. */
  private interface Prepared<A> {
    void run(List<A> operands, List<A> results);
  }

  private FusedKernels() {}

  public static Runnable compile(Graph.Call call, BufferPlan plan, Workers workers) {
    List<Buffer> operands = plan.of(call.operands());
    List<Buffer> results = plan.of(call.results());
    if (results.get(0).type() == DType.FLOAT64) {
      return bind(call, new ScalarKernelLoops(), operands, results, workers);
    }
    if (Simd.isAvailable()) {
      KernelLoops<?> loops = Simd.instance(KernelLoops.class, "VectorKernelLoops");
      return bind(call, loops, operands, results, workers);
    }
    return inFloat64(prepare(call, new ScalarKernelLoops(), workers), operands, results);
  }

  private static <A> Runnable bind(
      Graph.Call call,
      KernelLoops<A> loops,
      List<Buffer> operands,
      List<Buffer> results,
      Workers workers) {
    Prepared<A> kernel = prepare(call, loops, workers);
    return () ->
        kernel.run(
            operands.stream().map(loops::read).toList(),
            results.stream().map(loops::write).toList());
  }

  /** Without the Vector API, float32 is converted so that it can use the float64 loops. */
  private static Runnable inFloat64(
      Prepared<double[]> kernel, List<Buffer> operands, List<Buffer> results) {
    List<double[]> in = operands.stream().map(buffer -> new double[buffer.size()]).toList();
    List<double[]> out = results.stream().map(buffer -> new double[buffer.size()]).toList();
    return () -> {
      for (int i = 0; i < in.size(); i++) {
        Copies.cast(operands.get(i).readHeap(), in.get(i));
      }
      kernel.run(in, out);
      for (int i = 0; i < out.size(); i++) {
        Copies.cast(out.get(i), results.get(i).writeHeap());
      }
    };
  }

  private static <A> Prepared<A> prepare(Graph.Call call, KernelLoops<A> loops, Workers workers) {
    return switch (call.kernel()) {
      case NADE_SIGMOID, NADE_RELU -> new NadeForward<>(loops, NadeShape.of(call, workers))::logits;
      case NADE_SIGMOID_DRAW, NADE_RELU_DRAW ->
          new NadeForward<>(loops, NadeShape.of(call, workers))::draw;
      case NADE_SIGMOID_ADJOINT, NADE_RELU_ADJOINT ->
          new NadeBackward<>(loops, NadeShape.of(call, workers))::run;
      case ADAM -> {
        List<Workers.Range> parts =
            workers.split(
                call.results().get(0).shape().size(), loops.lanes(), MIN_WEIGHTS_PER_THREAD);
        yield (operands, results) ->
            workers.run(parts, part -> loops.adam(operands, results, part.from(), part.to()));
      }
      default -> throw new IllegalArgumentException(call.kernel() + " was not offered");
    };
  }
}
