package org.neboa.domain.internal.inference.networks;

import java.util.List;
import org.neboa.api.Setting;
import org.neboa.api.Table;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.inference.chains.ImportanceWeights;
import org.neboa.domain.internal.inference.elimination.MiniBuckets;
import org.neboa.domain.internal.inference.elimination.Order;
import org.neboa.domain.internal.inference.elimination.Orders;

/** Annealed importance sampling, from uniform states to the network. */
public record AnnealedInference(InferenceJob job) {
  public static final Setting<Integer> LEVELS =
      Setting.integer("ais-levels", 1, 100_000_000, "levels between uniform states and the network")
          .byDefault(2000);
  public static final Setting<Integer> CHAINS =
      Setting.integer("ais-chains", 2, 100_000, "annealed chains").byDefault(100);
  public static final List<Setting<?>> SETTINGS = List.of(LEVELS, CHAINS);

  /** The size of the mini-buckets that give an upper bound when the chains cannot be trusted. */
  private static final double BOUND_ENTRIES = 1e6;

  Answer run(Engine engine) {
    WeightedSamples all = new WeightedSamples(job);
    FactorTensors tensors = new FactorTensors(job.network);
    Table given = job.copies(job.settings.get(CHAINS));
    try (NetworkChains chains = new NetworkChains(tensors, given, false, job.randomness, engine)) {
      ImportanceWeights weights = chains.annealed(job.settings.get(LEVELS), job.progress);
      Array rows = chains.states();
      all.addEach(
          weights.logWeights().toDoubles(),
          (chain, variable) -> (int) rows.get(chain * job.network.size() + variable));
    }
    all.reportLogZ(all.interval(this::upperBound));
    return all.answer(Query.Method.AIS);
  }

  private double upperBound() {
    Order order = Orders.best(job.graph, job.maximised, 0, Double.MAX_VALUE);
    return new MiniBuckets(job.graph, order, Integer.MAX_VALUE, BOUND_ENTRIES).upperBound();
  }
}
