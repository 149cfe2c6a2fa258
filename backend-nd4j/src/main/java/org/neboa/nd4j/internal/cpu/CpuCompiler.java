package org.neboa.nd4j.internal.cpu;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Graph;
import org.neboa.nd4j.internal.cpu.fused.FusedProgram;
import org.neboa.nd4j.internal.cpu.fused.Interpreter;
import org.neboa.nd4j.internal.cpu.loops.Copies;
import org.neboa.nd4j.internal.cpu.loops.PrimitiveLoops;
import org.neboa.nd4j.internal.cpu.loops.Reductions;
import org.neboa.nd4j.internal.cpu.loops.Scratch;
import org.neboa.nd4j.internal.cpu.loops.Uniforms;
import org.neboa.nd4j.internal.cpu.matmul.LayerKernels;
import org.neboa.nd4j.internal.cpu.matmul.Matmul;
import org.neboa.nd4j.internal.plan.Buffer;
import org.neboa.nd4j.internal.plan.BufferPlan;
import org.neboa.nd4j.internal.plan.NodeGroup;
import org.neboa.nd4j.internal.plan.Schedule;
import org.neboa.nd4j.internal.plan.Workers;

/** Compiles one graph's primitives to the vector loops. Its operations share scratch arrays. */
public final class CpuCompiler {
  private final Schedule schedule;
  private final BufferPlan plan;
  private final Workers workers;
  private final Map<DType, Scratch<?>> scratchByType = new EnumMap<>(DType.class);

  public CpuCompiler(Schedule schedule, BufferPlan plan, Workers workers) {
    this.schedule = schedule;
    this.plan = plan;
    this.workers = workers;
  }

  public Runnable compile(NodeGroup group) {
    List<Buffer> operands = plan.of(group.operands());
    Buffer x = operands.get(0);
    if (group.nodes().get(0) instanceof Graph.Call call) {
      return LayerKernels.compile(call, schedule, plan, scratch(x), workers);
    }
    Graph.Apply node = (Graph.Apply) group.nodes().get(0);
    if (group.isChain()) {
      return Interpreter.compile(
          new FusedProgram(group, schedule),
          operands,
          plan.of(group.results()),
          scratch(x),
          workers);
    }
    Buffer result = plan.of(node.result());
    return switch (node.op()) {
      case CAST -> () -> Copies.cast(x.readHeap(), result.writeHeap());
      case CONCAT -> Copies.concat(node, operands, result);
      case GATHER -> Copies.gather(node, operands, result);
      case UNIFORM -> () -> Uniforms.draw(x, node.attribute(0), result, workers);
      case MATMUL -> Matmul.compile(node, x, operands.get(1), result, scratch(x), workers);
      default -> new Reductions<>(scratch(x).loops(), node, workers).compile(operands, result);
    };
  }

  private Scratch<?> scratch(Buffer like) {
    return scratchByType.computeIfAbsent(
        like.type(), type -> new Scratch<>(PrimitiveLoops.of(type)));
  }
}
