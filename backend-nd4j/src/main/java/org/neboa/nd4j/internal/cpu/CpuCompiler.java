package org.neboa.nd4j.internal.cpu;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Kernel;
import org.neboa.nd4j.internal.cpu.loops.ArrayLoops.Prepared;
import org.neboa.nd4j.internal.cpu.loops.Copies;
import org.neboa.nd4j.internal.cpu.loops.Cpu;
import org.neboa.nd4j.internal.cpu.loops.Reductions;
import org.neboa.nd4j.internal.cpu.loops.Simd;
import org.neboa.nd4j.internal.cpu.loops.Uniforms;
import org.neboa.nd4j.internal.cpu.matmul.LayerKernels;
import org.neboa.nd4j.internal.cpu.matmul.Matmul;
import org.neboa.nd4j.internal.plan.Buffer;
import org.neboa.nd4j.internal.plan.BufferPlan;
import org.neboa.nd4j.internal.plan.Schedule;
import org.neboa.nd4j.internal.plan.Workers;
import org.neboa.nd4j.internal.plan.Workers.Range;

/** Compiles one graph's primitives and kernels to the fastest loops for their type. */
public final class CpuCompiler {
  /** These also have loops in plain Java, so they need no Vector API. */
  private static final Set<Kernel> NADE_AND_ADAM =
      Stream.of(Kernel.values())
          .filter(kernel -> kernel == Kernel.ADAM || kernel.name().startsWith("NADE_"))
          .collect(Collectors.toUnmodifiableSet());

  /** Updating fewer weights than this is not worth a second thread. */
  private static final int MIN_WEIGHTS_PER_THREAD = 30_000;

  private final Schedule schedule;
  private final BufferPlan plan;
  private final Workers workers;
  private final Map<DType, Cpu<?>> cpuByType = new EnumMap<>(DType.class);

  public CpuCompiler(Schedule schedule, BufferPlan plan, Workers workers) {
    this.schedule = schedule;
    this.plan = plan;
    this.workers = workers;
  }

  /** The sigmoid's adjoint is left out, since its definition becomes part of a chain. */
  public static Set<Kernel> kernels() {
    Set<Kernel> all = EnumSet.complementOf(EnumSet.of(Kernel.SIGMOID_ADJOINT));
    return Simd.isAvailable() ? all : NADE_AND_ADAM;
  }

  public Runnable compile(Schedule.Group group) {
    List<Buffer> operands = plan.of(group.operands());
    List<Buffer> results = plan.of(group.results());
    if (group.nodes().get(0) instanceof Graph.Call call && NADE_AND_ADAM.contains(call.kernel())) {
      return nadeOrAdam(call, operands, results);
    }
    Cpu<?> cpu =
        cpuByType.computeIfAbsent(operands.get(0).type(), type -> new Cpu<>(type, workers));
    return onVectors(group, cpu, operands, results);
  }

  private <A> Runnable onVectors(
      Schedule.Group group, Cpu<A> cpu, List<Buffer> in, List<Buffer> out) {
    if (group.nodes().get(0) instanceof Graph.Call call) {
      return cpu.loops.bind(LayerKernels.prepare(call, schedule, cpu), in, out);
    }
    Buffer result = out.get(0);
    if (group.isChain()) {
      FusedProgram program = new FusedProgram(group, schedule);
      return cpu.loops.bind(Interpreter.prepare(program, result.size(), cpu), in, out);
    }
    Graph.Apply node = (Graph.Apply) group.nodes().get(0);
    return switch (node.op()) {
      case CAST -> () -> Copies.cast(in.get(0).readHeap(), result.writeHeap());
      case CONCAT -> Copies.concat(node, in, result);
      case GATHER -> Copies.gather(node, in, result);
      case UNIFORM -> () -> Uniforms.draw(in.get(0), node.attribute(0), result, workers);
      case MATMUL -> Matmul.compile(node, in.get(0), in.get(1), result, cpu);
      default -> new Reductions<>(node, cpu).compile(in, result);
    };
  }

  private Runnable nadeOrAdam(Graph.Call call, List<Buffer> operands, List<Buffer> results) {
    ScalarKernelLoops scalar = new ScalarKernelLoops();
    if (results.get(0).type() == DType.FLOAT64) {
      return scalar.bind(prepare(call, scalar), operands, results);
    }
    if (Simd.isAvailable()) {
      @SuppressWarnings("unchecked")
      KernelLoops<float[]> vector = Simd.instance(KernelLoops.class, "VectorKernelLoops");
      return vector.bind(prepare(call, vector), operands, results);
    }
    // Without the Vector API, float32 is converted so that it can use the float64 loops.
    Prepared<double[]> kernel = prepare(call, scalar);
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

  private <A> Prepared<A> prepare(Graph.Call call, KernelLoops<A> loops) {
    if (call.kernel() == Kernel.ADAM) {
      List<Range> parts =
          workers.split(call.shape(0).size(), loops.lanes(), MIN_WEIGHTS_PER_THREAD);
      return (in, out) -> workers.run(parts, part -> loops.adam(in, out, part.from(), part.to()));
    }
    NadeShape shape = NadeShape.of(call, workers);
    return switch (call.kernel()) {
      case NADE_SIGMOID, NADE_RELU -> new NadeForward<>(loops, shape)::logits;
      case NADE_SIGMOID_DRAW, NADE_RELU_DRAW -> new NadeForward<>(loops, shape)::draw;
      default -> new NadeBackward<>(loops, shape)::run;
    };
  }
}
