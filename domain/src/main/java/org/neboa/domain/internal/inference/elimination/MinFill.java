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
 * Eliminates, each time, the variable whose neighbours lack the fewest links; on a tie, that of the
 * smaller clique.
 */
final class MinFill {
  /** A clique of more entries than this can never be afforded, so its links are not counted. */
  private static final double HOPELESS = 1e13;

  /** A variable, with its neighbours at the moment that it goes. */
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

  /** Over the {@code free} variables, linked by these scopes of them. */
  MinFill(Network network, BitSet free, List<int[]> scopes) {
    this.network = network;
    free.stream().forEach(graph::addNode);
    scopes.forEach(this::link);
    free.stream().forEach(this::price);
  }

  boolean hasNext() {
    return !queue.isEmpty();
  }

  /** The entries of the table that the next variable will leave over its neighbours. */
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

  /** Links every pair, and gives those that were not. */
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
    for (Iterator<Integer> others = near.iterator(); others.hasNext() && entries <= HOPELESS; ) {
      entries *= network.states(others.next());
    }
    int fill = entries > HOPELESS ? Integer.MAX_VALUE : 0;
    List<Integer> listed = entries > HOPELESS ? List.of() : List.copyOf(near);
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
