package org.neboa.domain.internal.families.bayesnet;

import static org.neboa.domain.internal.families.bayesnet.TableCounts.EXPECTED;

import com.google.common.primitives.Doubles;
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
    this.variables = BayesNet.variables(settings, shown);
    for (int[] own : parents) {
      scopes.add(Ints.concat(own, new int[] {scopes.size()}));
    }
    this.starts =
        Vectors.starts(parents.length, v -> Network.sizeOver(variables.columns(), scopes.get(v)));
  }

  /** {@code total} sums the {@link TableCounts} of all the rows. */
  Named<Array> run(long rows, UnaryOperator<Named<Array>> total, FitContext context) {
    double smoothing = settings.get(BayesNet.SMOOTHING);
    Named<Array> counted = total.apply(tables(new double[starts[scopes.size()]], 1));
    double[] known = counted.get("counts").toDoubles();
    if (counted.get("incomplete").get(0) == 0) {
      return tables(known, smoothing);
    }
    EmLoop.Iterate iterate =
        arrays -> {
          Named<Array> sums = total.apply(arrays.with(EXPECTED));
          double mean = sums.get("log-likelihood").get(0) / (double) rows;
          double[] counts = sums.get("counts").toDoubles();
          return new EmLoop.Iteration(tables(counts, smoothing), mean, Math.abs(mean));
        };
    if (variables.width() == shown.width()) {
      // EM never moves a probability away from 0, so its start is always smoothed.
      Optional<Named<Array>> earlier = context.start().map(Snapshot::arrays);
      boolean goesOn = smoothing > 0 && earlier.filter(TableFit::hasNoZeros).isPresent();
      Named<Array> start = goesOn ? earlier.get() : tables(known, Math.max(1, smoothing));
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
  private Named<Array> randomStart(double[] known, Randomness randomness) {
    double[][] uniforms = new double[scopes.size()][];
    Arrays.setAll(uniforms, v -> randomness.branch(v).uniforms(starts[v + 1] - starts[v]));
    double[] u = Doubles.concat(uniforms);
    return tables(Vectors.of(u.length, i -> known[i] - StrictMath.log(u[i])), 0.1);
  }

  private static boolean hasNoZeros(Named<Array> arrays) {
    return Arrays.stream(arrays.get("log_values").toDoubles()).allMatch(log -> Math.exp(log) > 0);
  }

  /** From counts end to end. Without smoothing, parents never seen give equal probabilities. */
  Named<Array> tables(double[] counts, double s) {
    List<Factor> tables = new ArrayList<>();
    for (int v = 0; v < scopes.size(); v++) {
      double[] N = Arrays.copyOfRange(counts, starts[v], starts[v + 1]);
      int K = variables.columns().get(v).states();
      double[] totals = new double[N.length / K];
      IntStream.range(0, N.length).forEach(i -> totals[i / K] += N[i] + s);
      double[] P =
          Vectors.of(N.length, i -> totals[i / K] == 0 ? 1.0 / K : (N[i] + s) / totals[i / K]);
      tables.add(Factor.of(scopes.get(v), P));
    }
    return NetworkArrays.of(new Network(variables, tables, true));
  }
}
