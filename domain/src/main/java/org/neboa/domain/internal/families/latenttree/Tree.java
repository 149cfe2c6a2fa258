package org.neboa.domain.internal.families.latenttree;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.IntFunction;
import org.neboa.api.Snapshot;
import org.neboa.api.network.Directed;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.frameworks.autoregressive.Ordering;
import org.neboa.domain.internal.rows.Refuse;

/** A tree with a node for each column. Nodes are numbered breadth first, so a level is a range. */
final class Tree {
  /** The nodes of one depth, with each one's parent counted from the start of the level above. */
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
    ListMultimap<Integer, Integer> graph = ArrayListMultimap.create();
    for (int[] edge : edges) {
      graph.put(edge[0], edge[1]);
      graph.put(edge[1], edge[0]);
    }
    // The node farthest from any other ends a longest path, whose middle is the centre.
    Tree fromEnd = rooted(graph, rooted(graph, 0).order[columns - 1]);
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
      boolean isWrong = parents[i] != saved[i] || parents[i] < least || parents[i] >= i;
      Refuse.when(isWrong, "the array 'parents' must give a tree in breadth-first order");
    }
    return new Tree(Ordering.saved(snapshot), parents);
  }

  /**
   * Between the hidden variables, of which a column's is {@code z(NAME)}, and from each to its
   * column.
   */
  List<Directed.Arc> arcs(List<String> names) {
    IntFunction<String> hidden = node -> "z(" + names.get(order[node]) + ")";
    List<Directed.Arc> arcs = new ArrayList<>();
    for (int node = 0; node < order.length; node++) {
      if (node > 0) {
        arcs.add(
            new Directed.Arc(
                hidden.apply(parents[node]), hidden.apply(node), OptionalDouble.empty()));
      }
      arcs.add(
          new Directed.Arc(hidden.apply(node), names.get(order[node]), OptionalDouble.empty()));
    }
    return arcs;
  }

  Named<Array> toArrays() {
    return Ordering.toArrays(order).with("parents", Array.indices(parents));
  }

  private static Tree rooted(ListMultimap<Integer, Integer> graph, int root) {
    List<Integer> order = new ArrayList<>(List.of(root));
    int[] parents = new int[graph.size() / 2 + 1];
    parents[0] = NONE;
    for (int node = 0; node < order.size(); node++) {
      for (int column : graph.get(order.get(node))) {
        if (node == 0 || column != order.get(parents[node])) {
          parents[order.size()] = node;
          order.add(column);
        }
      }
    }
    return new Tree(Ints.toArray(order), parents);
  }
}
