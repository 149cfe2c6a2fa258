package org.neboa.domain;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.MutableGraph;
import com.google.common.graph.Traverser;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;

/**
 * The graph of a network, and what can be read from it. Variables are named, and come in the
 * network's order.
 */
public final class Structure {
  private final Network network;
  private final List<String> names;
  private final MutableGraph<Integer> links;

  private Structure(Network network) {
    this.network = network;
    this.names = network.variables().names();
    this.links = linked(network.factors());
  }

  public static Structure of(Network network) {
    return new Structure(network);
  }

  public List<String> parents(String variable) {
    return Arrays.stream(network.parents(network.variable(variable))).mapToObj(names::get).toList();
  }

  /** Every variable, each after its parents. */
  public List<String> topologicalOrder() {
    return Arrays.stream(network.topologicalOrder()).mapToObj(names::get).toList();
  }

  /**
   * The variables given which this one is independent of the rest: those that share a factor with
   * it.
   */
  public List<String> markovBlanket(String variable) {
    return named(links.adjacentNodes(network.variable(variable)));
  }

  /** The same distribution as a Markov network, in which each variable's parents are linked. */
  public Network moralised() {
    return new Network(network.variables(), network.factors(), false);
  }

  /** The maximal cliques of the graph or, for a Bayesian network, of its moral graph. */
  public List<List<String>> cliques() {
    List<List<String>> cliques = new ArrayList<>();
    for (int first = 0; first < names.size(); first++) {
      SortedSet<Integer> near = new TreeSet<>(links.adjacentNodes(first));
      Set<Integer> later = new TreeSet<>(near.tailSet(first));
      extend(Set.of(first), later, new TreeSet<>(near.headSet(first)), cliques);
    }
    return cliques;
  }

  /**
   * Whether every path from a to b passes through {@code given}, in the graph or the moral graph.
   */
  public boolean separated(Set<String> a, Set<String> b, Set<String> given) {
    return separatedIn(links, a, b, given);
  }

  /**
   * Separation in the moral graph of the three sets' ancestors. For a Markov network it is plain
   * separation.
   */
  public boolean dSeparated(Set<String> a, Set<String> b, Set<String> given) {
    if (!network.directed()) {
      return separated(a, b, given);
    }
    Traverser<Integer> upwards = Traverser.forGraph(child -> Ints.asList(network.parents(child)));
    List<Integer> all = Stream.of(a, b, given).flatMap(Set::stream).map(network::variable).toList();
    Iterable<Integer> ancestors = upwards.breadthFirst(all);
    return separatedIn(linked(Iterables.transform(ancestors, network.factors()::get)), a, b, given);
  }

  private boolean separatedIn(
      MutableGraph<Integer> graph, Set<String> a, Set<String> b, Set<String> given) {
    Set<Integer> blocked = indices(given);
    Set<Integer> targets = indices(b);
    Traverser<Integer> paths =
        Traverser.forGraph(v -> Sets.difference(graph.adjacentNodes(v), blocked));
    Iterable<Integer> reached = paths.breadthFirst(Sets.difference(indices(a), blocked));
    return Streams.stream(reached).noneMatch(targets::contains);
  }

  /** Bron and Kerbosch's search, with a pivot. */
  private void extend(
      Set<Integer> clique, Set<Integer> open, Set<Integer> closed, List<List<String>> found) {
    if (open.isEmpty() && closed.isEmpty()) {
      found.add(named(clique));
      return;
    }
    ToIntFunction<Integer> openNeighbours =
        other -> Sets.intersection(open, links.adjacentNodes(other)).size();
    int pivot = Collections.max(Sets.union(open, closed), Comparator.comparingInt(openNeighbours));
    for (int next : List.copyOf(Sets.difference(open, links.adjacentNodes(pivot)))) {
      Set<Integer> near = links.adjacentNodes(next);
      Set<Integer> larger = new TreeSet<>(Sets.union(clique, Set.of(next)));
      Set<Integer> stillOpen = new TreeSet<>(Sets.intersection(open, near));
      extend(larger, stillOpen, new TreeSet<>(Sets.intersection(closed, near)), found);
      open.remove(next);
      closed.add(next);
    }
  }

  private MutableGraph<Integer> linked(Iterable<Factor> factors) {
    MutableGraph<Integer> graph = GraphBuilder.undirected().build();
    IntStream.range(0, network.size()).forEach(graph::addNode);
    for (Factor factor : factors) {
      for (int j = 0; j < factor.arity(); j++) {
        for (int i = 0; i < j; i++) {
          graph.putEdge(factor.variable(i), factor.variable(j));
        }
      }
    }
    return graph;
  }

  private List<String> named(Set<Integer> variables) {
    return variables.stream().sorted().map(names::get).toList();
  }

  private Set<Integer> indices(Set<String> variables) {
    return variables.stream().map(network::variable).collect(Collectors.toSet());
  }
}
