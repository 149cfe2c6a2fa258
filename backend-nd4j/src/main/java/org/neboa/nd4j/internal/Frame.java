package org.neboa.nd4j.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Named;
import org.neboa.nd4j.internal.heap.HeapCode;
import org.neboa.nd4j.internal.heap.Schedule;
import org.neboa.nd4j.internal.heap.Unit;
import org.neboa.nd4j.internal.kernels.Loops;
import org.neboa.nd4j.internal.kernels.Workers;

/** A graph bound to buffers, with every call prepared, so that a run allocates no native memory. */
final class Frame {
  private final Graph graph;
  private final BufferPlan plan;
  private final NativeCalls calls = new NativeCalls();
  private final List<Runnable> instructions = new ArrayList<>();
  private final List<Runnable> commits = new ArrayList<>();

  Frame(Graph graph, Named<Buffer> state, KernelBinder kernels, Workers workers) {
    boolean onHeap = graph.mayFuse() && Loops.vectorised().isPresent();
    Schedule schedule = new Schedule(graph, onHeap);
    this.graph = graph;
    this.plan = new BufferPlan(graph, schedule, state);
    Primitives primitives = new Primitives(plan, calls, workers);
    HeapCode heap = new HeapCode(schedule, workers);
    for (Unit unit : schedule.units()) {
      Graph.Node node = unit.nodes().get(0);
      if (onHeap && HeapCode.serves(unit)) {
        instructions.add(bind(heap.prepare(unit), unit));
      } else {
        instructions.add(
            node instanceof Graph.Call call
                ? kernels.bind(call, plan)
                : primitives.bind((Graph.Apply) node));
      }
    }
    graph.updates().forEach((name, value) -> planUpdate(state.get(name), value, state));
  }

  Named<Array> run(Named<Array> inputs) {
    graph.inputs().forEach((name, value) -> plan.of(value).store(inputs.get(name)));
    instructions.forEach(Runnable::run);
    Named<Array> outputs = graph.outputs().map(value -> plan.of(value).toArray(value.shape()));
    commits.forEach(Runnable::run);
    return outputs;
  }

  void close() {
    calls.close();
    plan.close();
  }

  private Runnable bind(HeapCode.Call call, Unit unit) {
    Buffer[] operands = unit.operands().stream().map(plan::of).toArray(Buffer[]::new);
    Buffer[] results = unit.results().stream().map(plan::of).toArray(Buffer[]::new);
    Object[] in = new Object[operands.length];
    Object[] out = new Object[results.length];
    return () -> {
      Arrays.setAll(in, i -> operands[i].readHeap());
      Arrays.setAll(out, i -> results[i].writeHeap());
      call.run(in, out);
    };
  }

  private void planUpdate(Buffer target, Graph.Value value, Named<Buffer> state) {
    Buffer source = plan.of(value);
    if (source == target) {
      return;
    }
    if (state.values().contains(source)) {
      // Another commit may overwrite the source, so it is set aside first.
      Buffer aside = plan.allocate(value);
      instructions.add(() -> aside.copyFrom(source));
      commits.add(() -> target.copyFrom(aside));
    } else {
      commits.add(() -> target.copyFrom(source));
    }
  }
}
