package org.neboa.nd4j.internal.heap;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Op;

/**
 * A graph's nodes as units, in an order that can be run. A reshape is no unit: it only renames a
 * buffer.
 */
public final class Schedule {
  /**
   * These read their operand at other places than they write, so a chain can only start with them.
   */
  static final Set<Op> REARRANGING = Set.of(Op.BROADCAST, Op.SLICE, Op.TRANSPOSE);

  private static final Set<Op> ELEMENTWISE =
      Set.of(
          Op.EXP,
          Op.LOG,
          Op.SQRT,
          Op.TANH,
          Op.COS,
          Op.SIGMOID,
          Op.SOFTPLUS,
          Op.ADD,
          Op.SUBTRACT,
          Op.MULTIPLY,
          Op.DIVIDE,
          Op.MAXIMUM,
          Op.GREATER,
          Op.EQUAL,
          Op.SELECT);

  /** A chain that waits keeps its operands alive. */
  private static final int LONGEST = 48;

  private record Kind(DType type, int size) {}

  private final Map<Graph.Value, Graph.Value> reshaped = new HashMap<>();
  private final Map<Graph.Value, Integer> reads = new HashMap<>();
  private final Map<Kind, List<Graph.Node>> waiting = new LinkedHashMap<>();
  private final Set<Graph.Value> unwritten = new HashSet<>();
  private final List<Unit> units = new ArrayList<>();

  /**
   * With chains, elementwise nodes of one size wait for each other until something else needs one
   * of them.
   */
  public Schedule(Graph graph, boolean chains) {
    List<Graph.Node> nodes = new ArrayList<>();
    for (Graph.Node node : graph.nodes()) {
      if (node instanceof Graph.Apply apply && apply.op() == Op.RESHAPE) {
        reshaped.put(apply.result(), storage(apply.operands().get(0)));
      } else {
        nodes.add(node);
      }
    }
    Stream.of(
            nodes.stream().flatMap(node -> node.operands().stream()),
            graph.outputs().values().stream(),
            graph.updates().values().stream())
        .flatMap(values -> values)
        .forEach(value -> reads.merge(storage(value), 1, Integer::sum));
    for (Graph.Node node : nodes) {
      if (chains
          && node instanceof Graph.Apply apply
          && (ELEMENTWISE.contains(apply.op()) || REARRANGING.contains(apply.op()))) {
        chain(apply);
      } else {
        node.operands().forEach(this::require);
        units.add(new Unit(List.of(node), node.operands(), node.results(), false));
      }
    }
    List.copyOf(waiting.keySet()).forEach(this::release);
  }

  public List<Unit> units() {
    return units;
  }

  /** The value that owns the memory which this one is a reshape of, or itself. */
  public Graph.Value storage(Graph.Value value) {
    return reshaped.getOrDefault(value, value);
  }

  private void chain(Graph.Apply node) {
    Kind kind = kind(node.result());
    node.operands().stream()
        .filter(operand -> REARRANGING.contains(node.op()) || !kind(operand).equals(kind))
        .forEach(this::require);
    List<Graph.Node> chain = waiting.computeIfAbsent(kind, first -> new ArrayList<>());
    chain.add(node);
    unwritten.add(node.result());
    if (chain.size() == LONGEST) {
      release(kind);
    }
  }

  private void require(Graph.Value value) {
    if (unwritten.contains(storage(value))) {
      release(kind(value));
    }
  }

  private void release(Kind kind) {
    List<Graph.Node> chain = requireNonNull(waiting.remove(kind));
    List<Graph.Value> made = chain.stream().map(node -> node.results().get(0)).toList();
    List<Graph.Value> read =
        chain.stream().flatMap(node -> node.operands().stream()).map(this::storage).toList();
    made.forEach(unwritten::remove);
    units.add(
        new Unit(
            chain,
            read.stream().filter(value -> !made.contains(value)).distinct().toList(),
            made.stream()
                .filter(value -> Collections.frequency(read, value) < reads.getOrDefault(value, 0))
                .toList(),
            true));
  }

  private static Kind kind(Graph.Value value) {
    return new Kind(value.type(), value.shape().size());
  }
}
