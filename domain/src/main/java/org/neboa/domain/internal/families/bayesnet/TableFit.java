package org.neboa.domain.internal.families.bayesnet;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.FitContext;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.frameworks.factorised.Counts;
import org.neboa.domain.internal.frameworks.factorised.NetworkArrays;
import org.neboa.domain.internal.inference.elimination.ExactInference;
import org.neboa.domain.internal.inference.elimination.JunctionTree;
import org.neboa.domain.internal.training.EmLoop;

/** Fits the tables for given arcs: by counting or, where cells are blank or hidden, by EM. */
final class TableFit {
  /** Only hidden variables give EM local maxima that matter. */
  private static final int RESTARTS_IF_HIDDEN = 8;

  private final String family;
  private final Settings settings;
  private final List<int[]> scopes;
  private final HiddenVariables hidden;
  private final Table shown;
  private final Table rows;
  private final ExactInference exact;

  /** The counts among the rows that know all of a table's variables. */
  private final double[][] known;

  TableFit(String family, Settings settings, List<int[]> scopes, Table shown) {
    this.family = family;
    this.settings = settings;
    this.scopes = scopes;
    this.hidden = HiddenVariables.of(settings);
    this.shown = shown;
    this.rows = hidden.addedTo(shown);
    this.exact = new ExactInference(settings.get(JunctionTree.MEMORY));
    this.known = new Counts(rows).inOnePass(scopes, row -> true);
  }

  Named<Array> run(FitContext context) {
    double smoothing = settings.get(BayesNet.SMOOTHING);
    if (!rows.hasBlanks()) {
      return tables(known, smoothing);
    }
    // EM never moves a probability away from 0, so its start is always smoothed.
    Named<Array> smoothed = tables(known, Math.max(1, smoothing));
    Supplier<Stream<IncompleteRows>> train = IncompleteRows.inBlocks(network(smoothed), rows);
    Function<Named<Array>, EmLoop.Iteration> iterate =
        arrays -> {
          double[][] expected = none();
          double mean = expect(arrays, train, expected) / rows.rows();
          return new EmLoop.Iteration(tables(expected, smoothing), mean, Math.abs(mean));
        };
    if (hidden.isEmpty()) {
      Optional<Named<Array>> old =
          context
              .start()
              .map(Snapshot::arrays)
              .filter(arrays -> smoothing > 0 && hasNoZeros(arrays));
      return new EmLoop(settings, context).converge(old.orElse(smoothed), iterate);
    }
    Optional<Table> validation =
        context.validation().map(own -> hidden.addedTo(own.alignedTo(shown.schema())));
    Supplier<Stream<IncompleteRows>> judge =
        validation.map(own -> IncompleteRows.inBlocks(network(smoothed), own)).orElse(train);
    int judged = validation.orElse(rows).rows();
    return new EmLoop(settings.suggest(EmLoop.RESTARTS, RESTARTS_IF_HIDDEN), context)
        .best(this::randomStart, iterate, arrays -> expect(arrays, judge, none()) / judged);
  }

  /** A table that was never counted gets random rows, since EM cannot part equal hidden states. */
  private Named<Array> randomStart(Randomness randomness) {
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

  private double expect(
      Named<Array> arrays, Supplier<Stream<IncompleteRows>> blocks, double[][] counts) {
    Network network = network(arrays);
    return blocks.get().mapToDouble(block -> block.expect(network, exact, counts)).sum();
  }

  private static boolean hasNoZeros(Named<Array> arrays) {
    return Arrays.stream(arrays.get("log_values").toDoubles()).allMatch(log -> Math.exp(log) > 0);
  }

  private double[][] none() {
    return Arrays.stream(known).map(table -> new double[table.length]).toArray(double[][]::new);
  }

  private Named<Array> tables(double[][] counts, double smoothing) {
    return NetworkArrays.of(BayesNet.network(rows.schema(), scopes, counts, smoothing));
  }

  private Network network(Named<Array> arrays) {
    return NetworkArrays.restore(new Snapshot(family, settings, rows.schema(), arrays), true);
  }
}
