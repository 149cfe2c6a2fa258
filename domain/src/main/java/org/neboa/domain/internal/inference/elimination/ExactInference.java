package org.neboa.domain.internal.inference.elimination;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.neboa.api.network.Network;
import org.neboa.domain.internal.rows.RowGroups;

/** Exact answers for rows whose blank cells are a network's free variables. Not thread-safe. */
public final class ExactInference {
  private static final int MOST_PLANS = 4096;

  private final int megabytes;
  private final Map<List<BitSet>, JunctionTree> plans = new HashMap<>();

  /** The junction trees that it plans are kept, and serve every network of the same structure. */
  public ExactInference(int megabytes) {
    this.megabytes = megabytes;
  }

  /** Sums over every blank. */
  public Propagation sum(Network network, double[] row) {
    return propagate(network, row, RowGroups.blanks(row), allFactors(network), false);
  }

  public Propagation maximise(Network network, double[] row) {
    return propagate(network, row, RowGroups.blanks(row), allFactors(network), true);
  }

  /** Sums over the blanks that are {@link #relevant}; the tables of the others sum to 1. */
  public Propagation sumRelevant(Network network, double[] row) {
    BitSet relevant = relevant(network, row);
    BitSet free = RowGroups.blanks(row);
    free.and(relevant);
    return propagate(
        network, row, free, network.directed() ? relevant : allFactors(network), false);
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

  private Propagation propagate(
      Network network, double[] row, BitSet free, BitSet used, boolean maximises) {
    if (plans.size() >= MOST_PLANS) {
      plans.clear();
    }
    JunctionTree tree =
        plans.computeIfAbsent(
            List.of(free, used), key -> new JunctionTree(network, free, used, megabytes));
    return new Propagation(
        tree,
        network,
        Arrays.stream(row).mapToInt(x -> Double.isNaN(x) ? 0 : (int) x).toArray(),
        maximises);
  }

  private static BitSet allFactors(Network network) {
    BitSet all = new BitSet();
    all.set(0, network.factors().size());
    return all;
  }
}
