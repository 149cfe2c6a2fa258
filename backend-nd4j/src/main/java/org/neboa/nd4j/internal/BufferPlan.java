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
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Op;

/** Gives every value of a graph a buffer, taking over those of values that are no longer needed. */
final class BufferPlan {
  private record Kind(DType type, int size) {}

  private final Map<Graph.Value, Graph.Value> reshaped = new HashMap<>();
  private final Map<Graph.Value, Graph.Node> lastReader = new HashMap<>();
  private final Map<Graph.Value, Buffer> buffers = new HashMap<>();
  private final Map<Kind, Deque<Buffer>> free = new HashMap<>();
  private final Set<Graph.Value> temporaries = new HashSet<>();
  private final List<Buffer> owned = new ArrayList<>();

  BufferPlan(Graph graph, Named<Buffer> state) {
    for (Graph.Node node : graph.nodes()) {
      if (isReshape(node)) {
        reshaped.put(node.results().get(0), storage(node.operands().get(0)));
      } else {
        node.operands().forEach(operand -> lastReader.put(storage(operand), node));
      }
    }
    // What leaves the graph is read after the last node.
    graph.outputs().values().forEach(value -> lastReader.remove(storage(value)));
    graph.updates().values().forEach(value -> lastReader.remove(storage(value)));

    graph.state().forEach((name, value) -> buffers.put(value, state.get(name)));
    graph.inputs().values().forEach(value -> buffers.put(value, allocate(value)));
    graph
        .constants()
        .forEach((value, array) -> buffers.computeIfAbsent(value, this::allocate).store(array));
    Map<Graph.Value, Graph.Value> replaces = new HashMap<>();
    graph.updates().forEach((name, value) -> replaces.put(value, graph.state().get(name)));
    graph.nodes().stream().filter(node -> !isReshape(node)).forEach(node -> place(node, replaces));
  }

  static boolean isReshape(Graph.Node node) {
    return node instanceof Graph.Apply apply && apply.op() == Op.RESHAPE;
  }

  Buffer of(Graph.Value value) {
    return requireNonNull(buffers.get(storage(value)));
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

  private void place(Graph.Node node, Map<Graph.Value, Graph.Value> replaces) {
    boolean elementwise = node instanceof Graph.Call call && call.kernel() == Kernel.ADAM;
    for (Graph.Value result : node.results()) {
      Graph.Value replaced = replaces.get(result);
      if (elementwise && replaced != null && node.equals(lastReader.get(replaced))) {
        buffers.put(result, of(replaced));
      } else {
        Buffer reused = freeLike(result).poll();
        buffers.put(result, reused == null ? allocate(result) : reused);
        temporaries.add(result);
      }
    }
    for (Graph.Value operand : node.operands()) {
      Graph.Value stored = storage(operand);
      if (node.equals(lastReader.get(stored)) && temporaries.remove(stored)) {
        freeLike(stored).push(of(stored));
      }
    }
  }

  private Deque<Buffer> freeLike(Graph.Value value) {
    return free.computeIfAbsent(
        new Kind(value.type(), value.shape().size()), kind -> new ArrayDeque<>());
  }

  /** The value that owns the memory which this one is a reshape of, or itself. */
  private Graph.Value storage(Graph.Value value) {
    return reshaped.getOrDefault(value, value);
  }
}
