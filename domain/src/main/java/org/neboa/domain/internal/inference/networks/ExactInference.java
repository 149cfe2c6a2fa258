package org.neboa.domain.internal.inference.networks;

import com.google.common.graph.Traverser;
import com.google.common.primitives.Ints;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.neboa.api.network.Network;
import org.neboa.domain.internal.inference.networks.JunctionTree.Propagation;
import org.neboa.domain.internal.rows.RowGroups;

/** Exact answers for rows whose blank cells are a network's free variables. Not thread-safe. */
public final class ExactInference {
  private static final int MOST_PLANS = 4096;

  public final FactorGraph graph;
  private final Network network;
  private final int megabytes;
  private final Map<List<BitSet>, JunctionTree> plans = new HashMap<>();

  /** The junction trees that it plans are kept for later rows. */
  public ExactInference(Network network, int megabytes) {
    this.network = network;
    this.graph = FactorGraph.of(network);
    this.megabytes = megabytes;
  }

  /** Sums over every blank. */
  public Propagation sum(double[] row) {
    return propagate(graph.given(row), new BitSet());
  }

  /** Sums the product of some variables' tables over the blanks among those variables. */
  public Propagation sum(double[] row, BitSet variables) {
    return propagate(graph.only(variables).given(row), variables);
  }

  /** Sums over the blanks that are {@link #relevant}; the tables of the others sum to 1. */
  public Propagation sumRelevant(double[] row) {
    return network.directed() ? sum(row, relevant(network, row)) : sum(row);
  }

  /** In a Bayesian network, the known variables and their ancestors; in a Markov network, all. */
  public static BitSet relevant(Network network, double[] row) {
    BitSet relevant = network.directed() ? RowGroups.blanks(row) : new BitSet();
    relevant.flip(0, row.length);
    Traverser<Integer> upwards = Traverser.forGraph(child -> Ints.asList(network.parents(child)));
    upwards.breadthFirst(relevant.stream().boxed().toList()).forEach(relevant::set);
    return relevant;
  }

  private Propagation propagate(FactorGraph given, BitSet tablesKept) {
    if (plans.size() >= MOST_PLANS) {
      plans.clear();
    }
    List<BitSet> key = List.of(given.free(), tablesKept);
    JunctionTree tree =
        plans.computeIfAbsent(key, k -> JunctionTree.within(megabytes, given, new BitSet()));
    return tree.new Propagation(given, 1);
  }
}
