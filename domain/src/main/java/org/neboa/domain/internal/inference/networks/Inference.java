package org.neboa.domain.internal.inference.networks;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.neboa.api.Figure;
import org.neboa.api.InputException;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Setting;
import org.neboa.api.Table;
import org.neboa.api.internal.Workers;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.inference.chains.ChainStatistics;
import org.neboa.domain.internal.inference.networks.JunctionTree.Propagation;

/** Answers a query by the method that it names. */
public final class Inference {
  /** The size of the mini-buckets that give an upper bound when annealing cannot be trusted. */
  private static final double BOUND_ENTRIES = 1e6;

  private Inference() {}

  /** The settings that a method takes. */
  static List<Setting<?>> settings(Query.Method method) {
    return switch (method) {
      case EXACT -> List.of(JunctionTree.MEMORY);
      case GIBBS, METROPOLIS -> ChainStatistics.SETTINGS;
      case MEAN_FIELD -> NetworkMeanField.SETTINGS;
      case LOOPY -> LoopyPropagation.SETTINGS;
      case MINI_BUCKET -> BucketInference.SETTINGS;
      case IMPORTANCE -> BucketInference.SAMPLING;
      case AIS -> NetworkChains.ANNEALING;
      case AUTO -> AutomaticInference.SETTINGS;
    };
  }

  /** On log Z, from weighted mini-buckets. */
  public static double upperBound(Network network) {
    Query query = Query.of(Query.Task.PR).by(Query.Method.MINI_BUCKET);
    InferenceJob job = new InferenceJob(network, query, 0, Workers.of(1), Progress.SILENT);
    return BucketInference.run(job).logZ().orElseThrow().value();
  }

  /** The engine is asked for only by the methods that use it. */
  public static Answer answer(
      Network network,
      Query query,
      long seed,
      Workers workers,
      Supplier<Engine> engine,
      Progress progress) {
    InferenceJob job = new InferenceJob(network, query, seed, workers, progress);
    if (job.isImpossible) {
      return job.impossible();
    }
    return switch (query.method()) {
      case EXACT -> exact(job, treeWithinMemory(job));
      case GIBBS, METROPOLIS -> ChainInference.run(job, engine.get());
      case MEAN_FIELD -> new NetworkMeanField(job).run(engine.get());
      case LOOPY -> new LoopyPropagation(job).run(engine.get());
      case MINI_BUCKET, IMPORTANCE -> BucketInference.run(job);
      case AIS -> annealed(job, engine.get());
      case AUTO -> new AutomaticInference(job, engine).run();
    };
  }

  static Answer exact(InferenceJob job, JunctionTree tree) {
    Propagation found = tree.new Propagation(job.graph, 0);
    if (Double.isInfinite(found.logTotal())) {
      return job.impossible();
    }
    if (job.maximises()) {
      // At temperature 0, the uniforms move only the variables that are summed out.
      int[] mode = found.draw(job.randomness.uniforms(job.network.size()));
      job.assignment(variable -> mode[variable], found.logTotal());
    } else {
      job.logZ(Figure.exact(found.logTotal()));
    }
    if (job.task == Query.Task.MAR) {
      double[][] marginals = found.marginals();
      job.marginals((v, state) -> marginals[v][state] / Arrays.stream(marginals[v]).sum());
    }
    if (job.asksJoint()) {
      double[] joint = found.posteriorOf(job.graph.potentials().size() - 1);
      job.joint(state -> joint[state]);
    }
    return job.answer(Kind.EXACT, Query.Method.EXACT);
  }

  private static JunctionTree treeWithinMemory(InferenceJob job) {
    try {
      return JunctionTree.within(job.settings.get(JunctionTree.MEMORY), job.graph, job.maximised);
    } catch (JunctionTree.TooLargeException refusal) {
      String advice =
          "; the method auto gives the best answer that it can, with bounds, and these can answer too: ";
      throw new InputException(refusal.getMessage() + advice + job.otherMethods(), refusal);
    }
  }

  /** Annealed importance sampling, from uniform states to the network. */
  private static Answer annealed(InferenceJob job, Engine engine) {
    WeightedSamples all = new WeightedSamples(job);
    FactorTensors tensors = new FactorTensors(job.network);
    Table given = job.copies(job.settings.get(NetworkChains.CHAINS));
    try (NetworkChains chains = new NetworkChains(tensors, given, false, job.randomness, engine)) {
      int levels = job.settings.get(NetworkChains.LEVELS);
      double[] logs = chains.annealed(levels, job.progress).logWeights();
      Array x = chains.states();
      all.addEach(logs, (chain, v) -> (int) x.get(chain * given.width() + v));
    }
    Supplier<MiniBuckets> buckets =
        () -> new MiniBuckets(job.graph, job.order(0), Integer.MAX_VALUE, BOUND_ENTRIES);
    all.reportLogZ(all.interval(() -> buckets.get().upperBound));
    return all.answer(Query.Method.AIS);
  }
}
