package org.neboa.nd4j.internal.plan;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Op;

/**
 * A graph's nodes in groups, in an order that can be run. A reshape needs no group, since its
 * result shares its operand's buffer.
 */
public final class Schedule {
  /** These read other indices than they write, so their operand must be in a buffer already. */
  private static final Set<Op> REARRANGING = Set.of(Op.BROADCAST, Op.SLICE, Op.TRANSPOSE);

  /** Bounds memory, since a chain's operands keep their buffers until it runs. */
  private static final int MAX_CHAIN_LENGTH = 48;

  /**
   * One node, or a chain of elementwise nodes that runs in one pass over the data. It reads its
   * operands from buffers, and writes its results to buffers.
   */
  public record Group(
      List<Graph.Node> nodes,
      List<Graph.Value> operands,
      List<Graph.Value> results,
      boolean isChain) {}

  /** Values that agree in these can share a chain, or a buffer. */
  record TypeAndSize(DType type, int size) {}

  private final Map<Graph.Value, Graph.Value> reshaped = new HashMap<>();
  private final Map<Graph.Value, Integer> reads = new HashMap<>();
  private final Map<TypeAndSize, List<Graph.Node>> openChains = new LinkedHashMap<>();
  private final Set<Graph.Value> pending = new HashSet<>();
  private final List<Group> groups = new ArrayList<>();

  /**
   * With {@code chains}, elementwise nodes of one type and size are collected into a chain, which
   * ends when another node needs one of its values.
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
    Consumer<Graph.Value> read = value -> reads.merge(storage(value), 1, Integer::sum);
    nodes.forEach(node -> node.operands().forEach(read));
    graph.outputs().values().forEach(read);
    graph.updates().values().forEach(read);
    for (Graph.Node node : nodes) {
      if (chains && node instanceof Graph.Apply apply && fitsAChain(apply.op())) {
        chain(apply);
      } else {
        node.operands().forEach(this::materialise);
        groups.add(new Group(List.of(node), node.operands(), node.results(), false));
      }
    }
    List.copyOf(openChains.keySet()).forEach(this::closeChain);
  }

  public List<Group> groups() {
    return groups;
  }

  /** The value whose buffer holds this one: the source of a reshape, or else the value itself. */
  public Graph.Value storage(Graph.Value value) {
    return reshaped.getOrDefault(value, value);
  }

  /** Whether a node, an output or an update needs this value. */
  public boolean isRead(Graph.Value value) {
    return reads.containsKey(storage(value));
  }

  private void chain(Graph.Apply node) {
    TypeAndSize key = key(node.result());
    node.operands().stream()
        .filter(operand -> REARRANGING.contains(node.op()) || !key(operand).equals(key))
        .forEach(this::materialise);
    List<Graph.Node> chain = openChains.computeIfAbsent(key, first -> new ArrayList<>());
    chain.add(node);
    pending.add(node.result());
    if (chain.size() == MAX_CHAIN_LENGTH) {
      closeChain(key);
    }
  }

  private void materialise(Graph.Value value) {
    if (pending.contains(storage(value))) {
      closeChain(key(value));
    }
  }

  private void closeChain(TypeAndSize key) {
    List<Graph.Node> chain = requireNonNull(openChains.remove(key));
    List<Graph.Value> produced = chain.stream().map(node -> node.results().get(0)).toList();
    List<Graph.Value> read =
        chain.stream().flatMap(node -> node.operands().stream()).map(this::storage).toList();
    produced.forEach(pending::remove);
    Predicate<Graph.Value> isReadOutside =
        value -> Collections.frequency(read, value) < reads.getOrDefault(value, 0);
    List<Graph.Value> operands =
        read.stream().filter(value -> !produced.contains(value)).distinct().toList();
    groups.add(new Group(chain, operands, produced.stream().filter(isReadOutside).toList(), true));
  }

  private static boolean fitsAChain(Op op) {
    return switch (op) {
      case EXP, LOG, SQRT, TANH, COS, SIGMOID, SOFTPLUS -> true;
      case ADD, SUBTRACT, MULTIPLY, DIVIDE, MAXIMUM, GREATER, EQUAL, SELECT -> true;
      default -> REARRANGING.contains(op);
    };
  }

  static TypeAndSize key(Graph.Value value) {
    return new TypeAndSize(value.type(), value.shape().size());
  }
}
