package org.neboa.domain.internal.families.bayesnet;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.FitContext;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.frameworks.factorised.NetworkArrays;
import org.neboa.domain.internal.training.EmLoop;

/**
 * Fits the tables for given arcs: by counting or, where cells are blank or hidden, by EM.
 *
 * @param shown the columns, without the hidden variables
 */
record TableFit(Settings settings, Schema shown, List<int[]> scopes) {
  /** Only hidden variables give EM local maxima that matter. */
  private static final int RESTARTS_IF_HIDDEN = 8;

  /** {@code total} sums the {@link TableCounts} of all the rows. */
  Named<Array> run(long rows, UnaryOperator<Named<Array>> total, FitContext context) {
    double smoothing = settings.get(BayesNet.SMOOTHING);
    Schema schema = HiddenVariables.of(settings).addedTo(shown);
    double[][] none =
        scopes.stream()
            .map(
                scope ->
                    new double
                        [Network.sizeOver(
                            Arrays.stream(scope).mapToObj(schema.columns()::get).toList())])
            .toArray(double[][]::new);
    Named<Array> counted = total.apply(tables(none, 1));
    double[][] known = cut(counted, none);
    if (counted.get("incomplete").get(0) == 0) {
      return tables(known, smoothing);
    }
    EmLoop.Iterate iterate =
        arrays -> {
          Named<Array> sums = total.apply(arrays.with(TableCounts.EXPECTED));
          double mean = sums.get("log-likelihood").get(0) / (double) rows;
          return new EmLoop.Iteration(tables(cut(sums, none), smoothing), mean, Math.abs(mean));
        };
    HiddenVariables hidden = HiddenVariables.of(settings);
    if (hidden.isEmpty()) {
      // EM never moves a probability away from 0, so its start is always smoothed.
      Named<Array> start =
          context
              .start()
              .map(Snapshot::arrays)
              .filter(arrays -> smoothing > 0 && hasNoZeros(arrays))
              .orElseGet(() -> tables(known, Math.max(1, smoothing)));
      return new EmLoop(settings, context).converge(start, iterate);
    }
    Optional<Table> validation =
        context.validation().map(own -> hidden.addedTo(own.alignedTo(shown)));
    UnaryOperator<Named<Array>> judge =
        validation.isPresent() ? new TableCounts(validation.get(), settings) : total;
    double judged = validation.isPresent() ? validation.get().rows() : (double) rows;
    return new EmLoop(settings.suggest(EmLoop.RESTARTS, RESTARTS_IF_HIDDEN), context)
        .best(
            randomness -> randomStart(known, randomness),
            iterate,
            arrays ->
                judge.apply(arrays.with(TableCounts.EXPECTED)).get("log-likelihood").get(0)
                    / judged);
  }

  /** A table that was never counted gets random rows, since EM cannot part equal hidden states. */
  private Named<Array> randomStart(double[][] known, Randomness randomness) {
    double[][] counts = new double[known.length][];
    for (int variable = 0; variable < counts.length; variable++) {
      double[] u = randomness.branch(variable).uniforms(known[variable].length);
      double[] own = known[variable];
      counts[variable] =
          IntStream.range(0, u.length)
              .mapToDouble(entry -> own[entry] - StrictMath.log(u[entry]))
              .toArray();
    }
    return tables(counts, 0.1);
  }

  private static boolean hasNoZeros(Named<Array> arrays) {
    return Arrays.stream(arrays.get("log_values").toDoubles()).allMatch(log -> Math.exp(log) > 0);
  }

  /** Cuts the counts into tables as long as those of {@code like}. */
  private static double[][] cut(Named<Array> sums, double[][] like) {
    double[] all = sums.get("counts").toDoubles();
    double[][] tables = new double[like.length][];
    for (int i = 0, at = 0; i < like.length; at += like[i++].length) {
      tables[i] = Arrays.copyOfRange(all, at, at + like[i].length);
    }
    return tables;
  }

  private Named<Array> tables(double[][] counts, double smoothing) {
    return NetworkArrays.of(
        BayesNet.network(HiddenVariables.of(settings).addedTo(shown), scopes, counts, smoothing));
  }
}
