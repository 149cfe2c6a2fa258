package org.neboa.domain.internal.inference.elimination;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.neboa.api.network.Network;
import org.neboa.domain.internal.inference.factors.FactorGraph;

/** Exact answers for rows whose blank cells are a network's free variables. Not thread-safe. */
public final class ExactInference {
  private static final int MOST_PLANS = 4096;

  private final int megabytes;
  private final Map<List<BitSet>, JunctionTree> plans = new HashMap<>();

  /** The latest network's graph, since many rows in turn are put to one network. */
  private final IdentityHashMap<Network, FactorGraph> latest = new IdentityHashMap<>();

  /** The junction trees that it plans are kept, and serve every network of the same structure. */
  public ExactInference(int megabytes) {
    this.megabytes = megabytes;
  }

  /** Sums over every blank. */
  public Propagation sum(Network network, double[] row) {
    return propagate(graph(network).given(row), new BitSet());
  }

  /** Sums the product of some variables' tables over the blanks among those variables. */
  public Propagation sum(Network bayesian, double[] row, BitSet variables) {
    return propagate(graph(bayesian).only(variables).given(row), variables);
  }

  /** Sums over the blanks that are {@link #relevant}; the tables of the others sum to 1. */
  public Propagation sumRelevant(Network network, double[] row) {
    return network.directed() ? sum(network, row, relevant(network, row)) : sum(network, row);
  }

  /** In a Bayesian network, the known variables and their ancestors; in a Markov network, all. */
  public static BitSet relevant(Network network, double[] row) {
    BitSet relevant = new BitSet();
    Deque<Integer> pending = new ArrayDeque<>();
    IntStream.range(0, row.length)
        .filter(i -> !network.directed() || !Double.isNaN(row[i]))
        .forEach(pending::push);
    while (!pending.isEmpty()) {
      int variable = pending.pop();
      if (!relevant.get(variable)) {
        relevant.set(variable);
        Arrays.stream(network.parents(variable)).forEach(pending::push);
      }
    }
    return relevant;
  }

  private Propagation propagate(FactorGraph graph, BitSet tablesKept) {
    if (plans.size() >= MOST_PLANS) {
      plans.clear();
    }
    JunctionTree tree =
        plans.computeIfAbsent(
            List.of(graph.free, tablesKept),
            key -> JunctionTree.within(megabytes, graph, new BitSet()));
    return new Propagation(tree, graph, 1);
  }

  private FactorGraph graph(Network network) {
    if (!latest.containsKey(network)) {
      latest.clear();
    }
    return latest.computeIfAbsent(network, FactorGraph::of);
  }
}
