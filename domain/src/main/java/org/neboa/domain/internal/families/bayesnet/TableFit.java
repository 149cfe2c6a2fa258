package org.neboa.domain.internal.families.bayesnet;

import static org.neboa.domain.internal.families.bayesnet.TableCounts.EXPECTED;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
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
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.frameworks.factorised.NetworkArrays;
import org.neboa.domain.internal.frameworks.factorised.NetworkModel;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.training.EmLoop;

/** Fits the tables for given arcs: by counting or, where cells are blank or hidden, by EM. */
final class TableFit {
  /** Only hidden variables give EM local maxima that matter. */
  private static final int RESTARTS_IF_HIDDEN = 8;

  /** Each variable's parents, and then itself. */
  final List<int[]> scopes = new ArrayList<>();

  private final Settings settings;
  private final Schema shown;
  private final Schema variables;

  /** Where each table starts when they lie end to end. */
  private final int[] starts;

  /** The columns that are {@code shown} lack the hidden variables. */
  TableFit(Settings settings, Schema shown, int[][] parents) {
    this.settings = settings;
    this.shown = shown;
    this.variables = HiddenVariables.of(settings).addedTo(shown);
    for (int[] own : parents) {
      scopes.add(Ints.concat(own, new int[] {scopes.size()}));
    }
    this.starts =
        Vectors.starts(parents.length, v -> Network.sizeOver(variables.columns(), scopes.get(v)));
  }

  /** {@code total} sums the {@link TableCounts} of all the rows. */
  Named<Array> run(long rows, UnaryOperator<Named<Array>> total, FitContext context) {
    double smoothing = settings.get(BayesNet.SMOOTHING);
    Named<Array> counted = total.apply(tables(cut(new double[starts[scopes.size()]]), 1));
    double[][] known = cut(counted.get("counts").toDoubles());
    if (counted.get("incomplete").get(0) == 0) {
      return tables(known, smoothing);
    }
    EmLoop.Iterate iterate =
        arrays -> {
          Named<Array> sums = total.apply(arrays.with(EXPECTED));
          double mean = sums.get("log-likelihood").get(0) / (double) rows;
          return new EmLoop.Iteration(
              tables(cut(sums.get("counts").toDoubles()), smoothing), mean, Math.abs(mean));
        };
    if (variables.width() == shown.width()) {
      // EM never moves a probability away from 0, so its start is always smoothed.
      Optional<Named<Array>> earlier =
          context
              .start()
              .map(Snapshot::arrays)
              .filter(arrays -> smoothing > 0 && hasNoZeros(arrays));
      Named<Array> start = earlier.orElseGet(() -> tables(known, Math.max(1, smoothing)));
      return new EmLoop(settings, context).converge(start, iterate);
    }
    Optional<Table> validation =
        context.validation().map(own -> NetworkModel.withHidden(own.alignedTo(shown), variables));
    UnaryOperator<Named<Array>> judge =
        validation.isPresent() ? new TableCounts(validation.get(), settings) : total;
    double judged = validation.isPresent() ? validation.get().rows() : (double) rows;
    return new EmLoop(settings.suggest(EmLoop.RESTARTS, RESTARTS_IF_HIDDEN), context)
        .best(
            randomness -> randomStart(known, randomness),
            iterate,
            arrays -> judge.apply(arrays.with(EXPECTED)).get("log-likelihood").get(0) / judged);
  }

  /** A table that was never counted gets random rows, since EM cannot part equal hidden states. */
  private Named<Array> randomStart(double[][] known, Randomness randomness) {
    double[][] counts = new double[known.length][];
    for (int variable = 0; variable < counts.length; variable++) {
      double[] u = randomness.branch(variable).uniforms(known[variable].length);
      double[] own = known[variable];
      counts[variable] = Vectors.of(u.length, entry -> own[entry] - StrictMath.log(u[entry]));
    }
    return tables(counts, 0.1);
  }

  private static boolean hasNoZeros(Named<Array> arrays) {
    return Arrays.stream(arrays.get("log_values").toDoubles()).allMatch(log -> Math.exp(log) > 0);
  }

  /** Cuts counts that lie end to end into a table for each variable. */
  private double[][] cut(double[] all) {
    double[][] tables = new double[scopes.size()][];
    Arrays.setAll(tables, v -> Arrays.copyOfRange(all, starts[v], starts[v + 1]));
    return tables;
  }

  /** Without smoothing, a combination of parents that was never seen gets equal probabilities. */
  Named<Array> tables(double[][] counts, double s) {
    List<Factor> tables = new ArrayList<>();
    for (double[] N : counts) {
      int K = variables.columns().get(tables.size()).states();
      double[] totals = new double[N.length / K];
      IntStream.range(0, N.length).forEach(i -> totals[i / K] += N[i] + s);
      double[] P =
          Vectors.of(N.length, i -> totals[i / K] == 0 ? 1.0 / K : (N[i] + s) / totals[i / K]);
      tables.add(Factor.of(scopes.get(tables.size()), P));
    }
    return NetworkArrays.of(new Network(variables, tables, true));
  }
}
