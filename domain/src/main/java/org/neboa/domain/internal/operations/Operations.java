package org.neboa.domain.internal.operations;

import java.util.function.Function;
import java.util.function.Supplier;
import org.neboa.api.Family;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.internal.Workers;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.families.bayesnet.BayesNet;
import org.neboa.domain.internal.families.markovnet.MarkovNet;
import org.neboa.domain.internal.frameworks.factorised.NetworkModel;
import org.neboa.domain.internal.frameworks.mixing.ModelMixture;
import org.neboa.domain.internal.frameworks.mixing.PerClass;
import org.neboa.domain.internal.inference.networks.Inference;

/** What can be done with any model or network, without knowing its family. */
public final class Operations {
  private Operations() {}

  /**
   * Builds a model from its snapshot with {@code restore}. For a classifier or a mixture, {@code
   * restore} is given the snapshot of each class or member.
   */
  public static Model restore(Snapshot snapshot, Function<Snapshot, Model> restore) {
    return switch (snapshot.family()) {
      case PerClass.NAME -> PerClass.restore(snapshot, child -> restore(child, restore));
      case ModelMixture.NAME -> ModelMixture.restore(snapshot, child -> restore(child, restore));
      default -> restore.apply(snapshot);
    };
  }

  /** A network as the snapshot of a {@code bayes-net} or a {@code markov-net}. */
  public static Snapshot snapshot(Network network) {
    Family family = network.directed() ? new BayesNet() : new MarkovNet();
    return new Snapshot(
        family.name(), Settings.defaults(), network.variables(), NetworkModel.arrays(network));
  }

  /**
   * Answers a query, with up to this many threads drawing samples or searching. The engine is asked
   * for only if its method needs one.
   */
  public static Answer infer(
      Network network,
      Query query,
      long seed,
      int threads,
      Supplier<Engine> engine,
      Progress progress) {
    return Inference.answer(network, query, seed, Workers.of(threads), engine, progress);
  }
}
