package org.neboa.domain.internal.inference.networks;

import java.util.List;
import java.util.function.Supplier;
import org.neboa.api.Progress;
import org.neboa.api.Setting;
import org.neboa.api.internal.Workers;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.inference.chains.ChainStatistics;
import org.neboa.domain.internal.inference.elimination.JunctionTree;

/** Answers a query by the method that it names. */
public final class Inference {
  private Inference() {}

  /** The settings that a method takes. */
  public static List<Setting<?>> settings(Query.Method method) {
    return switch (method) {
      case EXACT -> List.of(JunctionTree.MEMORY);
      case GIBBS, METROPOLIS -> ChainStatistics.SETTINGS;
      case MEAN_FIELD -> NetworkMeanField.SETTINGS;
      case LOOPY -> LoopyPropagation.SETTINGS;
      case MINI_BUCKET -> BucketInference.SETTINGS;
      case IMPORTANCE -> BucketInference.SAMPLING;
      case AIS -> AnnealedInference.SETTINGS;
      case AUTO -> AutomaticInference.SETTINGS;
    };
  }

  /** On log Z, from weighted mini-buckets. */
  public static double upperBound(Network network) {
    Query query = Query.of(Query.Task.PR).by(Query.Method.MINI_BUCKET);
    PendingQuery pending =
        new PendingQuery(
            network, query, BucketInference.SETTINGS, 0, Workers.of(1), Progress.SILENT);
    return new BucketInference(pending).bound().logZ().orElseThrow().value();
  }

  /** The engine is asked for only by the methods that use it. */
  public static Answer answer(
      Network network,
      Query query,
      long seed,
      Workers workers,
      Supplier<Engine> engine,
      Progress progress) {
    PendingQuery pending =
        new PendingQuery(network, query, settings(query.method()), seed, workers, progress);
    if (pending.isImpossible) {
      return pending.impossible();
    }
    return switch (query.method()) {
      case EXACT -> new TreeInference(pending).withinMemory();
      case GIBBS -> new ChainInference(pending, false).run(engine.get());
      case METROPOLIS -> new ChainInference(pending, true).run(engine.get());
      case MEAN_FIELD -> new NetworkMeanField(pending).run(engine.get());
      case LOOPY -> new LoopyPropagation(pending).run(engine.get());
      case MINI_BUCKET -> new BucketInference(pending).bound();
      case IMPORTANCE -> new BucketInference(pending).byImportance();
      case AIS -> new AnnealedInference(pending).run(engine.get());
      case AUTO -> new AutomaticInference(pending, engine).run();
    };
  }
}
