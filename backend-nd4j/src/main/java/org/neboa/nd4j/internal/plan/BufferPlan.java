package org.neboa.nd4j.internal.plan;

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
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;

/** Assigns a buffer to each value of a graph, reusing those that nothing will read again. */
public final class BufferPlan {
  private final Schedule schedule;
  private final Workers workers;
  private final Map<Graph.Value, Integer> lastReader = new HashMap<>();
  private final Map<Graph.Value, Buffer> buffers = new HashMap<>();
  private final Map<Schedule.TypeAndSize, Deque<Buffer>> free = new HashMap<>();
  private final Set<Graph.Value> temporaries = new HashSet<>();
  private final List<Buffer> owned = new ArrayList<>();

  public BufferPlan(Graph graph, Schedule schedule, Named<Buffer> state, Workers workers) {
    this.schedule = schedule;
    this.workers = workers;
    List<Schedule.Group> groups = schedule.groups();
    for (int index = 0; index < groups.size(); index++) {
      for (Graph.Value operand : groups.get(index).operands()) {
        lastReader.put(schedule.storage(operand), index);
      }
    }
    // Outputs and updates are read after the last group, so their buffers are never reused.
    graph.outputs().values().forEach(value -> lastReader.remove(schedule.storage(value)));
    graph.updates().values().forEach(value -> lastReader.remove(schedule.storage(value)));
    graph.state().forEach((name, value) -> buffers.put(value, state.get(name)));
    graph.inputs().values().forEach(value -> buffers.put(value, allocate(value)));
    graph.constants().keySet().forEach(value -> buffers.put(value, allocate(value)));
    graph.constants().forEach((value, array) -> of(value).store(array));
    Map<Graph.Value, Graph.Value> replaces = new HashMap<>();
    graph.updates().forEach((name, value) -> replaces.put(value, graph.state().get(name)));
    IntStream.range(0, groups.size()).forEach(index -> place(index, replaces));
    // Buffers allocate on first use, so a step that is too large is refused before it takes memory.
    HeapBudget.require(bytes(), "one batch");
  }

  public double bytes() {
    return owned.stream().mapToDouble(each -> (double) each.size() * each.type().bytes()).sum();
  }

  public List<Buffer> of(List<Graph.Value> values) {
    return values.stream().map(this::of).toList();
  }

  public Buffer of(Graph.Value value) {
    return requireNonNull(buffers.get(schedule.storage(value)));
  }

  /** A buffer that fits the value and is shared with nothing. */
  public Buffer allocate(Graph.Value value) {
    Buffer buffer = new Buffer(value.type(), value.shape().size(), workers);
    owned.add(buffer);
    return buffer;
  }

  public void close() {
    owned.forEach(Buffer::close);
  }

  private void place(int index, Map<Graph.Value, Graph.Value> replaces) {
    Schedule.Group group = schedule.groups().get(index);
    // Adam may update the state in place, if no later group reads the old values.
    boolean mayOverwrite =
        group.nodes().get(0) instanceof Graph.Call call && call.kernel() == Kernel.ADAM;
    for (Graph.Value result : group.results()) {
      Graph.Value replaced = replaces.get(result);
      if (mayOverwrite && replaced != null && lastReader.getOrDefault(replaced, -1) == index) {
        buffers.put(result, of(replaced));
      } else {
        Buffer reused = freeLike(result).poll();
        buffers.put(result, reused == null ? allocate(result) : reused);
        temporaries.add(result);
      }
    }
    for (Graph.Value operand : group.operands()) {
      Graph.Value stored = schedule.storage(operand);
      if (lastReader.getOrDefault(stored, -1) == index && temporaries.remove(stored)) {
        freeLike(stored).push(of(stored));
      }
    }
  }

  private Deque<Buffer> freeLike(Graph.Value value) {
    return free.computeIfAbsent(Schedule.key(value), key -> new ArrayDeque<>());
  }
}
