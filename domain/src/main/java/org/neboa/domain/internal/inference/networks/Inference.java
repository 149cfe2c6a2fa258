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
import org.neboa.domain.internal.inference.elimination.Exact;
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
    Question question = new Question(network, query, settings(query.method()), seed, progress);
    return switch (query.method()) {
      case EXACT -> exactly(question);
      case GIBBS -> new ChainInference(question, false).run(engine.get());
      case METROPOLIS -> new ChainInference(question, true).run(engine.get());
      case MEAN_FIELD -> new NetworkMeanField(question).run(engine.get());
      case IMPORTANCE -> new WeightedInference(question).byImportance(engine.get());
      case AIS -> new WeightedInference(question).byAnnealing(engine.get());
    };
  }

  private static Answer exactly(Question question) {
    Exact exact = new Exact(question.settings.get(JunctionTree.MEMORY));
    double[] row = question.evidence.row(0);
    Propagation found;
    try {
      found =
          switch (question.task) {
            case PR -> exact.sumRelevant(question.network, row);
            case MAR -> exact.sum(question.network, row);
            case MAP -> exact.maximise(question.network, row);
          };
    } catch (JunctionTree.TooLargeException refusal) {
      throw new InputException(refusal.getMessage() + "; try " + question.anotherMethod(), refusal);
    }
    if (question.task != Query.Task.PR && Double.isInfinite(found.logTotal())) {
      throw new InputException(
          "the evidence has probability zero, so nothing can be concluded from it");
    }
    if (question.task == Query.Task.MAP) {
      int[] mode = found.mode();
      question.assignment(variable -> mode[variable], found.logTotal());
    } else {
      question.logZ(Figure.exact(found.logTotal()));
    }
    if (question.task == Query.Task.MAR) {
      double[][] marginals = found.marginals();
      question.marginals(
          (variable, state) ->
              marginals[variable][state] / Arrays.stream(marginals[variable]).sum());
    }
    return question.answer(Kind.EXACT);
  }
}
