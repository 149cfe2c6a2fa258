package org.neboa.domain.internal.families.latenttree;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.graph.ElementOrder;
import com.google.common.graph.EndpointPair;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.MutableGraph;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.InputException;
import org.neboa.api.Snapshot;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.frameworks.autoregressive.Ordering;

/** A tree with a node for each column. Nodes are numbered breadth first, so a level is a range. */
final class Tree {
  /**
   * The nodes of one depth.
   *
   * @param parents each one's parent, counted from the start of the level above
   */
  record Level(int from, int to, Array parents) {}

  private static final int NONE = -1;

  /** Each node's column. */
  final int[] order;

  /** Each column's node. */
  final int[] nodes;

  /** From the root down. */
  final List<Level> levels = new ArrayList<>();

  private final int[] parents;

  private Tree(int[] order, int[] parents) {
    this.order = order;
    this.nodes = Ordering.positions(order);
    this.parents = parents;
    for (int above = NONE, from = 0, to = 0; from < parents.length; above = from, from = to) {
      while (to < parents.length && parents[to] < from) {
        to++;
      }
      int first = above;
      int[] own = Arrays.stream(parents, from, to).map(parent -> parent - first).toArray();
      levels.add(new Level(from, to, Array.indices(own)));
    }
  }

  /** Rooted at its centre, which gives the fewest levels and so the fewest operations. */
  static Tree of(int columns, List<int[]> edges) {
    MutableGraph<Integer> graph =
        GraphBuilder.undirected().incidentEdgeOrder(ElementOrder.<Integer>stable()).build();
    IntStream.range(0, columns).forEach(graph::addNode);
    edges.forEach(edge -> graph.putEdge(edge[0], edge[1]));
    // The node farthest from any other ends a longest path, whose middle is the centre.
    Iterable<Integer> outwards = Traverser.forGraph(graph).breadthFirst(0);
    Tree fromEnd = rooted(graph, Iterables.getLast(outwards));
    int centre = columns - 1;
    for (int step = 0; step < fromEnd.levels.size() / 2; step++) {
      centre = fromEnd.parents[centre];
    }
    return rooted(graph, fromEnd.order[centre]);
  }

  static Tree restore(Snapshot snapshot) {
    Shape shape = Shape.of(snapshot.schema().width());
    double[] saved = snapshot.array("parents", shape).toDoubles();
    int[] parents = Arrays.stream(saved).mapToInt(parent -> (int) parent).toArray();
    for (int i = 0; i < parents.length; i++) {
      int least = i == 0 ? NONE : Math.max(0, parents[i - 1]);
      if (parents[i] != saved[i] || parents[i] < least || parents[i] >= i) {
        throw new InputException("the array 'parents' must give a tree in breadth-first order");
      }
    }
    return new Tree(Ordering.saved(snapshot), parents);
  }

  Named<Array> toArrays() {
    return Ordering.toArrays(order).with("parents", Array.indices(parents));
  }

  private static Tree rooted(MutableGraph<Integer> graph, int root) {
    int[] order =
        Streams.stream(Traverser.forGraph(graph).breadthFirst(root)).mapToInt(i -> i).toArray();
    int[] nodes = Ordering.positions(order);
    int[] parents = new int[order.length];
    Arrays.fill(parents, NONE);
    for (EndpointPair<Integer> edge : graph.edges()) {
      int a = nodes[edge.nodeU()];
      int b = nodes[edge.nodeV()];
      parents[Math.max(a, b)] = Math.min(a, b);
    }
    return new Tree(order, parents);
  }
}
