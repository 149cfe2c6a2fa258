package org.neboa.domain.internal.frameworks.factorised;

import com.google.common.primitives.Ints;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.internal.Messages;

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
        int from = schema.indexOf(ends[i - 1].strip());
        int to = schema.indexOf(ends[i].strip());
        if (from == to) {
          throw new InputException(
              "the edge " + Messages.quoted(edge) + " links a column to itself");
        }
        edges.add(link.equals("->") ? List.of(from, to) : sorted(from, to));
      }
    }
    return edges.stream().map(Ints::toArray).toList();
  }

  /** Each variable's parents, in the order of the arcs. */
  public static int[][] parents(List<int[]> arcs, int variables) {
    int[][] parents = new int[variables][0];
    arcs.forEach(arc -> parents[arc[1]] = Ints.concat(parents[arc[1]], new int[] {arc[0]}));
    return parents;
  }

  /** The edges of the moral graph: each column is linked to its parents, and they to each other. */
  public static List<int[]> moralised(List<int[]> arcs) {
    Set<List<Integer>> edges = new LinkedHashSet<>();
    for (int child : arcs.stream().mapToInt(arc -> arc[1]).distinct().toArray()) {
      IntStream parents = arcs.stream().filter(arc -> arc[1] == child).mapToInt(arc -> arc[0]);
      int[] clique = IntStream.concat(parents, IntStream.of(child)).toArray();
      allPairs(clique.length).forEach(pair -> edges.add(sorted(clique[pair[0]], clique[pair[1]])));
    }
    return edges.stream().map(Ints::toArray).toList();
  }

  /** Every {@code i < j} below a count, with i changing fastest. */
  public static Stream<int[]> allPairs(int count) {
    return IntStream.range(0, count)
        .boxed()
        .flatMap(j -> IntStream.range(0, j).mapToObj(i -> new int[] {i, j}));
  }

  private static List<Integer> sorted(int a, int b) {
    return List.of(Math.min(a, b), Math.max(a, b));
  }
}
