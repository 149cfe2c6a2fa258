package org.neboa.nd4j.internal;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Named;
import org.neboa.nd4j.internal.cpu.CpuCompiler;
import org.neboa.nd4j.internal.cpu.loops.Simd;
import org.neboa.nd4j.internal.plan.Buffer;
import org.neboa.nd4j.internal.plan.BufferPlan;
import org.neboa.nd4j.internal.plan.Schedule;
import org.neboa.nd4j.internal.plan.Workers;

/** A graph bound to buffers, with every call prepared in advance. One thread runs it at a time. */
final class Executable {
  private final Graph graph;
  private final BufferPlan plan;
  private final List<Runnable> instructions = new ArrayList<>();
  private final List<Runnable> stateUpdates = new ArrayList<>();
  private @Nullable Nd4jPrimitives nd4j;

  Executable(Graph graph, Named<Buffer> state, Workers workers) {
    boolean vectorised = graph.mayFuse() && Simd.isAvailable();
    Schedule schedule = new Schedule(graph, vectorised);
    this.graph = graph;
    this.plan = new BufferPlan(graph, schedule, state, workers);
    CpuCompiler cpu = new CpuCompiler(schedule, plan, workers);
    for (Schedule.Group group : schedule.groups()) {
      Graph.Node node = group.nodes().get(0);
      if (vectorised || node instanceof Graph.Call) {
        instructions.add(cpu.compile(group));
      } else {
        nd4j = nd4j == null ? new Nd4jPrimitives(plan, workers) : nd4j;
        instructions.add(nd4j.compile((Graph.Apply) node));
      }
    }
    graph.updates().forEach((name, value) -> planUpdate(state.get(name), value, state));
  }

  Named<Array> run(Named<Array> inputs) {
    graph.inputs().forEach((name, value) -> plan.of(value).store(inputs.get(name)));
    instructions.forEach(Runnable::run);
    Named<Array> outputs = graph.outputs().map(value -> plan.of(value).toArray(value.shape()));
    stateUpdates.forEach(Runnable::run);
    return outputs;
  }

  double bytes() {
    return plan.bytes();
  }

  void close() {
    if (nd4j != null) {
      nd4j.close();
    }
    plan.close();
  }

  private void planUpdate(Buffer target, Graph.Value value, Named<Buffer> state) {
    Buffer source = plan.of(value);
    if (source == target) {
      return;
    }
    if (state.values().contains(source)) {
      // Another update may overwrite the source, so it is copied first.
      Buffer copy = plan.allocate(value);
      instructions.add(() -> copy.copyFrom(source));
      stateUpdates.add(() -> target.copyFrom(copy));
    } else {
      stateUpdates.add(() -> target.copyFrom(source));
    }
  }
}
