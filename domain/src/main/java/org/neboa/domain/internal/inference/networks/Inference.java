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
    InferenceJob job =
        new InferenceJob(
            network, query, BucketInference.SETTINGS, 0, Workers.of(1), Progress.SILENT);
    return new BucketInference(job).bound().logZ().orElseThrow().value();
  }

  /** The engine is asked for only by the methods that use it. */
  public static Answer answer(
      Network network,
      Query query,
      long seed,
      Workers workers,
      Supplier<Engine> engine,
      Progress progress) {
    InferenceJob job =
        new InferenceJob(network, query, settings(query.method()), seed, workers, progress);
    if (job.isImpossible) {
      return job.impossible();
    }
    return switch (query.method()) {
      case EXACT -> new TreeInference(job).withinMemory();
      case GIBBS -> new ChainInference(job, false).run(engine.get());
      case METROPOLIS -> new ChainInference(job, true).run(engine.get());
      case MEAN_FIELD -> new NetworkMeanField(job).run(engine.get());
      case LOOPY -> new LoopyPropagation(job).run(engine.get());
      case MINI_BUCKET -> new BucketInference(job).bound();
      case IMPORTANCE -> new BucketInference(job).byImportance();
      case AIS -> new AnnealedInference(job).run(engine.get());
      case AUTO -> new AutomaticInference(job, engine).run();
    };
  }
}
