package org.neboa.domain.internal.families.bayesnet;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.families.FitsBySums;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.frameworks.factorised.Counts;
import org.neboa.domain.internal.frameworks.factorised.NetworkArrays;
import org.neboa.domain.internal.frameworks.factorised.StructureSearch;
import org.neboa.domain.internal.inference.elimination.ExactInference;
import org.neboa.domain.internal.inference.elimination.JunctionTree;
import org.neboa.domain.internal.training.EmLoop;

/**
 * Counts over rows in parts, for arcs that are given or learned from a sample. A question is a
 * network, and its answer a table of counts for each variable.
 */
record NetworkBySums(BayesNet family, Settings settings) implements FitsBySums.Fit {
  /** Marks a question as an E-step. Without it, blank cells are left out of the counts. */
  private static final String EXPECTED = "expected";

  @Override
  public Named<Array> sums(Named<Array> question, Table part, Engine engine) {
    Network network = network(part.schema(), question);
    List<int[]> scopes = network.factors().stream().map(Factor::scope).toList();
    boolean expected = question.has(EXPECTED);
    double[][] counts = new Counts(part).inOnePass(scopes, row -> !expected);
    ExactInference exact = new ExactInference(settings.get(JunctionTree.MEMORY));
    double logLikelihood =
        expected
            ? new IncompleteRows(network, part, 0, part.rows()).expect(network, exact, counts)
            : 0;
    return Named.of(
            "counts", Array.vector(Arrays.stream(counts).flatMapToDouble(Arrays::stream).toArray()))
        .with("log-likelihood", Array.vector(logLikelihood))
        .with("incomplete", Array.vector((double) part.rowsWithBlanks().count()));
  }

  @Override
  public Model fit(Table sample, long rows, UnaryOperator<Named<Array>> total, FitContext context) {
    Schema schema = sample.schema();
    if (!HiddenVariables.of(settings).isEmpty()) {
      throw new InputException("hidden variables are learned on one machine only");
    }
    StructureSearch.Found found = family.structure(settings, sample, context);
    List<int[]> scopes = BayesNet.scopes(found.arcs(), schema);
    double[][] none = new Counts(sample).inOnePass(scopes, row -> false);
    BiFunction<Named<Array>, Double, Named<Array>> maximise =
        (sums, s) -> NetworkArrays.of(BayesNet.network(schema, scopes, tables(sums, none), s));
    double smoothing = settings.get(BayesNet.SMOOTHING);
    Named<Array> known = total.apply(NetworkArrays.of(BayesNet.network(schema, scopes, none, 1)));
    Named<Array> arrays =
        known.get("incomplete").get(0) == 0
            ? maximise.apply(known, smoothing)
            : new EmLoop(settings, context)
                .converge(
                    maximise.apply(known, Math.max(1, smoothing)),
                    network -> {
                      Named<Array> sums = total.apply(network.with(EXPECTED, Array.vector(1)));
                      double mean = sums.get("log-likelihood").get(0) / (double) rows;
                      return new EmLoop.Iteration(
                          maximise.apply(sums, smoothing), mean, Math.abs(mean));
                    });
    return family.restore(
        new Snapshot(family.name(), settings, schema, arrays.with(found.arrays())));
  }

  private Network network(Schema schema, Named<Array> arrays) {
    return NetworkArrays.restore(new Snapshot(family.name(), settings, schema, arrays), true);
  }

  /** Cuts the counts into tables as long as those of {@code like}. */
  private static double[][] tables(Named<Array> sums, double[][] like) {
    double[] all = sums.get("counts").toDoubles();
    double[][] tables = new double[like.length][];
    for (int i = 0, at = 0; i < like.length; at += like[i++].length) {
      tables[i] = Arrays.copyOfRange(all, at, at + like[i].length);
    }
    return tables;
  }
}
