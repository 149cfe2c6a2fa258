package org.neboa.domain.internal.inference.elimination;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import com.google.common.graph.EndpointPair;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.MutableGraph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.neboa.api.network.Network;

/**
 * The min-fill elimination order: next is always the variable whose removal adds the fewest edges
 * between its neighbours or, on a tie, the one with the smaller clique.
 */
final class MinFill {
  /**
   * A clique with more entries than this cannot fit in memory, so its fill edges are not counted.
   */
  private static final double TOO_MANY_ENTRIES = 1e13;

  /** A variable, with its neighbours at the moment of its elimination. */
  static final class Eliminated {
    final int variable;
    final int[] neighbours;

    Eliminated(int variable, int[] neighbours) {
      this.variable = variable;
      this.neighbours = neighbours;
    }
  }

  private record Cost(int fill, double entries, int variable) {
    static final Comparator<Cost> ORDER =
        Comparator.comparingInt(Cost::fill)
            .thenComparingDouble(Cost::entries)
            .thenComparingInt(Cost::variable);
  }

  private final Network network;
  private final MutableGraph<Integer> graph = GraphBuilder.undirected().build();
  private final TreeSet<Cost> queue = new TreeSet<>(Cost.ORDER);
  private final Map<Integer, Cost> costs = new HashMap<>();

  /**
   * Orders the {@code free} variables, of which those that share one of these scopes are
   * neighbours.
   */
  MinFill(Network network, BitSet free, List<int[]> scopes) {
    this.network = network;
    free.stream().forEach(graph::addNode);
    scopes.forEach(this::link);
    free.stream().forEach(this::price);
  }

  boolean hasNext() {
    return !queue.isEmpty();
  }

  /** The number of entries in the message that eliminating the next variable will produce. */
  double nextMessage() {
    return queue.first().entries() / network.states(queue.first().variable());
  }

  Eliminated next() {
    int variable = requireNonNull(queue.pollFirst()).variable();
    int[] neighbours = graph.adjacentNodes(variable).stream().mapToInt(i -> i).sorted().toArray();
    graph.removeNode(variable);
    Set<Integer> changed = new HashSet<>();
    Arrays.stream(neighbours).forEach(changed::add);
    link(neighbours)
        .forEach(
            added ->
                changed.addAll(
                    Sets.intersection(
                        graph.adjacentNodes(added.nodeU()), graph.adjacentNodes(added.nodeV()))));
    changed.forEach(this::price);
    return new Eliminated(variable, neighbours);
  }

  /** Joins every pair of these variables, and returns the edges that are new. */
  private List<EndpointPair<Integer>> link(int[] variables) {
    List<EndpointPair<Integer>> added = new ArrayList<>();
    for (int j = 0; j < variables.length; j++) {
      for (int i = 0; i < j; i++) {
        if (graph.putEdge(variables[i], variables[j])) {
          added.add(EndpointPair.unordered(variables[i], variables[j]));
        }
      }
    }
    return added;
  }

  private void price(int variable) {
    Set<Integer> near = graph.adjacentNodes(variable);
    double entries = network.states(variable);
    for (Iterator<Integer> others = near.iterator();
        others.hasNext() && entries <= TOO_MANY_ENTRIES; ) {
      entries *= network.states(others.next());
    }
    int fill = entries > TOO_MANY_ENTRIES ? Integer.MAX_VALUE : 0;
    List<Integer> listed = entries > TOO_MANY_ENTRIES ? List.of() : List.copyOf(near);
    for (int j = 1; j < listed.size(); j++) {
      Set<Integer> own = graph.adjacentNodes(listed.get(j));
      for (int i = 0; i < j; i++) {
        fill += own.contains(listed.get(i)) ? 0 : 1;
      }
    }
    Cost cost = new Cost(fill, entries, variable);
    Optional.ofNullable(costs.put(variable, cost)).ifPresent(queue::remove);
    queue.add(cost);
  }
}
