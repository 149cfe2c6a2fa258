package org.neboa.nd4j.internal;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.neboa.api.internal.HeapBudget;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.neboa.nd4j.internal.heap.Schedule;
import org.neboa.nd4j.internal.heap.Unit;

/**
 * Gives every stored value of a graph a buffer, taking over those of values that are no longer
 * needed.
 */
final class BufferPlan {
  private record Kind(DType type, int size) {}

  private final Schedule schedule;
  private final Map<Graph.Value, Integer> lastReader = new HashMap<>();
  private final Map<Graph.Value, Buffer> buffers = new HashMap<>();
  private final Map<Kind, Deque<Buffer>> free = new HashMap<>();
  private final Set<Graph.Value> temporaries = new HashSet<>();
  private final List<Buffer> owned = new ArrayList<>();

  BufferPlan(Graph graph, Schedule schedule, Named<Buffer> state) {
    this.schedule = schedule;
    List<Unit> units = schedule.units();
    IntStream.range(0, units.size())
        .forEach(
            turn ->
                units
                    .get(turn)
                    .operands()
                    .forEach(operand -> lastReader.put(schedule.storage(operand), turn)));
    // What leaves the graph is read after the last unit.
    graph.outputs().values().forEach(value -> lastReader.remove(schedule.storage(value)));
    graph.updates().values().forEach(value -> lastReader.remove(schedule.storage(value)));
    graph.state().forEach((name, value) -> buffers.put(value, state.get(name)));
    graph.inputs().values().forEach(value -> buffers.put(value, allocate(value)));
    graph
        .constants()
        .forEach((value, array) -> buffers.computeIfAbsent(value, this::allocate).store(array));
    Map<Graph.Value, Graph.Value> replaces = new HashMap<>();
    graph.updates().forEach((name, value) -> replaces.put(value, graph.state().get(name)));
    IntStream.range(0, units.size()).forEach(turn -> place(turn, replaces));
    // Buffers take their memory when first used, so this refusal has cost none.
    HeapBudget.require(
        owned.stream().mapToDouble(buffer -> (double) buffer.size() * buffer.type().bytes()).sum(),
        "one batch");
  }

  Buffer of(Graph.Value value) {
    return requireNonNull(buffers.get(schedule.storage(value)));
  }

  /** A buffer that fits the value and is shared with nothing. */
  Buffer allocate(Graph.Value value) {
    Buffer buffer = new Buffer(value.type(), value.shape().size());
    owned.add(buffer);
    return buffer;
  }

  void close() {
    owned.forEach(Buffer::close);
  }

  private void place(int turn, Map<Graph.Value, Graph.Value> replaces) {
    Unit unit = schedule.units().get(turn);
    boolean mayOverwrite =
        unit.nodes().get(0) instanceof Graph.Call call && call.kernel() == Kernel.ADAM;
    for (Graph.Value result : unit.results()) {
      Graph.Value replaced = replaces.get(result);
      if (mayOverwrite && replaced != null && lastReader.getOrDefault(replaced, -1) == turn) {
        buffers.put(result, of(replaced));
      } else {
        Buffer reused = freeLike(result).poll();
        buffers.put(result, reused == null ? allocate(result) : reused);
        temporaries.add(result);
      }
    }
    for (Graph.Value operand : unit.operands()) {
      Graph.Value stored = schedule.storage(operand);
      if (lastReader.getOrDefault(stored, -1) == turn && temporaries.remove(stored)) {
        freeLike(stored).push(of(stored));
      }
    }
  }

  private Deque<Buffer> freeLike(Graph.Value value) {
    return free.computeIfAbsent(
        new Kind(value.type(), value.shape().size()), kind -> new ArrayDeque<>());
  }
}
