package org.neboa.domain.internal.frameworks.factorised;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.internal.Messages;
import org.neboa.api.network.Factor;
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
        throw new InputException(
            "the setting '"
                + setting.name()
                + "' must be "
                + setting.expected()
                + ", not "
                + Messages.quoted(edge));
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
    return edges.stream().map(pair -> new int[] {pair.get(0), pair.get(1)}).toList();
  }

  /** A network's arcs or, if they are not wanted or it has none, the pairs that share a factor. */
  public static String of(Network network, boolean arcs) {
    List<String> names = network.variables().names();
    Set<String> edges = new LinkedHashSet<>();
    for (Factor factor : network.factors()) {
      for (int j = arcs ? factor.arity() - 1 : 0; j < factor.arity(); j++) {
        for (int i = 0; i < j; i++) {
          edges.add(
              names.get(factor.variable(i)) + (arcs ? "->" : "--") + names.get(factor.variable(j)));
        }
      }
    }
    return edges.isEmpty() ? "independent" : String.join(",", edges);
  }
}
