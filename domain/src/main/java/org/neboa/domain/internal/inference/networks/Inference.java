package org.neboa.domain.internal.inference.networks;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.neboa.api.Figure;
import org.neboa.api.InputException;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Setting;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.inference.chains.ChainStatistics;
import org.neboa.domain.internal.inference.elimination.ExactInference;
import org.neboa.domain.internal.inference.elimination.JunctionTree;
import org.neboa.domain.internal.inference.elimination.Propagation;

/** Answers a query by the method that it names. */
public final class Inference {
  private Inference() {}

  /** The settings that a method takes. */
  public static List<Setting<?>> settings(Query.Method method) {
    return switch (method) {
      case EXACT -> List.of(JunctionTree.MEMORY);
      case GIBBS, METROPOLIS -> ChainStatistics.SETTINGS;
      case MEAN_FIELD -> NetworkMeanField.SETTINGS;
      case IMPORTANCE -> List.of(WeightedInference.SAMPLES);
      case AIS -> WeightedInference.ANNEALING;
    };
  }

  /** The engine is asked for only by the methods that use it. */
  public static Answer answer(
      Network network, Query query, long seed, Supplier<Engine> engine, Progress progress) {
    PendingQuery pending =
        new PendingQuery(network, query, settings(query.method()), seed, progress);
    return switch (query.method()) {
      case EXACT -> exactly(pending);
      case GIBBS -> new ChainInference(pending, false).run(engine.get());
      case METROPOLIS -> new ChainInference(pending, true).run(engine.get());
      case MEAN_FIELD -> new NetworkMeanField(pending).run(engine.get());
      case IMPORTANCE -> new WeightedInference(pending).byImportance(engine.get());
      case AIS -> new WeightedInference(pending).byAnnealing(engine.get());
    };
  }

  private static Answer exactly(PendingQuery pending) {
    ExactInference exact = new ExactInference(pending.settings.get(JunctionTree.MEMORY));
    double[] row = pending.evidence.row(0);
    Propagation found;
    try {
      found =
          switch (pending.task) {
            case PR -> exact.sumRelevant(pending.network, row);
            case MAR -> exact.sum(pending.network, row);
            case MAP -> exact.maximise(pending.network, row);
          };
    } catch (JunctionTree.TooLargeException refusal) {
      throw new InputException(refusal.getMessage() + "; try " + pending.anotherMethod(), refusal);
    }
    if (pending.task != Query.Task.PR && Double.isInfinite(found.logTotal())) {
      throw new InputException(
          "the evidence has probability zero, so nothing can be concluded from it");
    }
    if (pending.task == Query.Task.MAP) {
      int[] mode = found.mode();
      pending.assignment(variable -> mode[variable], found.logTotal());
    } else {
      pending.logZ(Figure.exact(found.logTotal()));
    }
    if (pending.task == Query.Task.MAR) {
      double[][] marginals = found.marginals();
      pending.marginals(
          (variable, state) ->
              marginals[variable][state] / Arrays.stream(marginals[variable]).sum());
    }
    return pending.answer(Kind.EXACT);
  }
}
