package org.neboa.domain.internal.frameworks.factorised;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.internal.Messages;
import org.neboa.api.network.Network;

/** Edges as a setting writes them: {@code a->b,b->c} or {@code a--b,b--c}. */
public final class EdgeLists {
  private EdgeLists() {}

  /** Pairs of column indices, each once. */
  public static List<int[]> parse(
      Settings settings, Setting<String> setting, Schema schema, String link) {
    Set<List<Integer>> edges = new LinkedHashSet<>();
    for (String edge : settings.get(setting).split(",", -1)) {
      String[] ends = edge.split(link, -1);
      if (ends.length < 2) {
        throw setting.refusal(edge);
      }
      for (int i = 1; i < ends.length; i++) {
        List<Integer> pair =
            List.of(schema.indexOf(ends[i - 1].strip()), schema.indexOf(ends[i].strip()));
        if (pair.get(0).equals(pair.get(1))) {
          throw new InputException(
              "the edge " + Messages.quoted(edge) + " links a column to itself");
        }
        edges.add(link.equals("->") ? pair : pair.stream().sorted().toList());
      }
    }
    return asPairs(edges);
  }

  /** A Bayesian network's arcs, child by child. Each is a parent and then its child. */
  public static List<int[]> arcs(Network network) {
    return IntStream.range(0, network.size())
        .boxed()
        .flatMap(
            child ->
                Arrays.stream(network.parents(child)).mapToObj(parent -> new int[] {parent, child}))
        .toList();
  }

  /** Each variable's parents, in the order of the arcs. */
  public static int[][] parents(List<int[]> arcs, int variables) {
    int[][] parents = new int[variables][0];
    arcs.forEach(arc -> parents[arc[1]] = Ints.concat(parents[arc[1]], new int[] {arc[0]}));
    return parents;
  }

  /** The edges of the moral graph: each column is linked to its parents, and they to each other. */
  public static List<int[]> moralised(List<int[]> arcs) {
    Map<Integer, List<Integer>> parents = new LinkedHashMap<>();
    arcs.forEach(arc -> parents.computeIfAbsent(arc[1], child -> new ArrayList<>()).add(arc[0]));
    Set<List<Integer>> edges = new LinkedHashSet<>();
    parents.forEach(
        (child, clique) -> {
          clique.add(child);
          for (int j = 0; j < clique.size(); j++) {
            for (int i = 0; i < j; i++) {
              edges.add(Stream.of(clique.get(i), clique.get(j)).sorted().toList());
            }
          }
        });
    return asPairs(edges);
  }

  private static List<int[]> asPairs(Set<List<Integer>> edges) {
    return edges.stream().map(pair -> new int[] {pair.get(0), pair.get(1)}).toList();
  }
}
