package org.neboa.domain.internal.families.bayesnet;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.families.FitsBySums;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.frameworks.factorised.Counts;
import org.neboa.domain.internal.frameworks.factorised.NetworkModel;
import org.neboa.domain.internal.inference.networks.ExactInference;
import org.neboa.domain.internal.inference.networks.FactorGraph;
import org.neboa.domain.internal.inference.networks.JunctionTree;
import org.neboa.domain.internal.inference.networks.JunctionTree.Propagation;
import org.neboa.domain.internal.inference.networks.Potential;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.training.EmLoop;

/** Fits the tables for given arcs: by counting or, where cells are blank or hidden, by EM. */
final class TableFit {
  /** Marks a question as an E-step. Without it, a table counts the rows that know all of it. */
  private static final Named<Array> EXPECTED = Named.of("expected", Array.vector(1));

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
    Arrays.stream(parents).forEach(own -> scopes.add(Ints.concat(own, new int[] {scopes.size()})));
    this.starts =
        Vectors.starts(parents.length, v -> Network.sizeOver(variables.columns(), scopes.get(v)));
  }

  /** The parts answer with their {@link TableCounts}. */
  Named<Array> run(
      FitsBySums.Parts parts, FitContext context, Function<Named<Array>, Model> toModel) {
    double smoothing = settings.get(BayesNet.SMOOTHING);
    Named<Array> counted = parts.total().apply(tables(new double[starts[scopes.size()]], 1));
    double[] known = counted.get("counts").toDoubles();
    if (counted.get("incomplete").get(0) == 0) {
      return tables(known, smoothing);
    }
    EmLoop.Iterate iterate =
        arrays -> {
          Named<Array> sums = parts.total().apply(arrays.with(EXPECTED));
          double mean = sums.get("log-likelihood").get(0) / (double) parts.rows();
          double[] counts = sums.get("counts").toDoubles();
          return new EmLoop.Iteration(tables(counts, smoothing), mean, Math.abs(mean));
        };
    if (variables.width() == shown.width()) {
      // EM never moves a probability away from 0, so its start is always smoothed.
      Optional<Named<Array>> earlier = context.start().map(Snapshot::arrays);
      boolean goesOn = smoothing > 0 && earlier.filter(TableFit::hasNoZeros).isPresent();
      Named<Array> start = goesOn ? earlier.get() : tables(known, Math.max(1, smoothing));
      return new EmLoop(settings, context, toModel).converge(start, iterate);
    }
    Optional<Table> validation =
        context.validation().map(own -> NetworkModel.withHidden(own.alignedTo(shown), variables));
    UnaryOperator<Named<Array>> judge =
        validation.isPresent() ? new TableCounts(validation.get(), settings) : parts.total();
    double judged = validation.isPresent() ? validation.get().rows() : (double) parts.rows();
    return new EmLoop(settings.suggest(EmLoop.RESTARTS, RESTARTS_IF_HIDDEN), context, toModel)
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
      double[] sums = new double[N.length / K];
      IntStream.range(0, N.length).forEach(i -> sums[i / K] += N[i] + s);
      double[] P = Vectors.of(N.length, i -> sums[i / K] == 0 ? 1.0 / K : (N[i] + s) / sums[i / K]);
      tables.add(Factor.of(scopes.get(v), P));
    }
    return NetworkModel.arrays(new Network(variables, tables, true));
  }

  /** Sums over some rows: asked with a network, it gives each table's counts, end to end. */
  static final class TableCounts implements UnaryOperator<Named<Array>> {
    private final Table rows;
    private final Settings settings;

    /** A small table's one block, after the first E-step. A large table's are made each time. */
    private @Nullable IncompleteRows kept;

    TableCounts(Table rows, Settings settings) {
      this.rows = rows;
      this.settings = settings;
    }

    @Override
    public Named<Array> apply(Named<Array> question) {
      Snapshot snapshot = new Snapshot("", settings, rows.schema(), question);
      Network network = NetworkModel.restore(snapshot, rows.schema(), true);
      if (!question.has("expected")) {
        List<int[]> scopes = network.factors().stream().map(Factor::scope).toList();
        return joined(new Counts(rows).inOnePass(scopes))
            .with("incomplete", Array.vector(rows.hasBlanks() ? 1 : 0));
      }
      ExactInference exact = new ExactInference(network, settings.get(JunctionTree.MEMORY));
      double[][] counts = exact.graph.noCounts();
      IntStream firsts = IntStream.iterate(0, at -> at < rows.rows(), at -> at + Table.SAMPLE_ROWS);
      double total = firsts.mapToDouble(at -> block(network, at).expect(exact, counts)).sum();
      return joined(counts).with("log-likelihood", Array.vector(total));
    }

    private IncompleteRows block(Network structure, int from) {
      IncompleteRows block = kept == null ? new IncompleteRows(structure, from) : kept;
      kept = rows.rows() > Table.SAMPLE_ROWS ? null : block;
      return block;
    }

    private static Named<Array> joined(double[][] counts) {
      return Named.of("counts", Array.vector(Doubles.concat(counts)));
    }

    /**
     * Rows made ready for the E-step. A row's tables that meet no blank are counted once and for
     * all. Rows that agree on the cells of their other tables share one propagation.
     */
    private final class IncompleteRows {
      /** The tables that meet a row's blanks, and its cells in them. Other cells are blank. */
      private record Unknown(BitSet tables, List<Double> cells) {}

      private final double[][] known;
      private final Map<Unknown, Integer> repeats = new LinkedHashMap<>();

      /** For a block of the rows, and networks with this one's arcs. */
      private IncompleteRows(Network structure, int from) {
        FactorGraph graph = FactorGraph.of(structure);
        this.known = graph.noCounts();
        for (int r = from; r < Math.min(rows.rows(), from + Table.SAMPLE_ROWS); r++) {
          double[] row = rows.row(r);
          int[] states = Arrays.stream(row).mapToInt(cell -> (int) cell).toArray();
          double[] cells = Vectors.filled(row.length, Double.NaN);
          BitSet tables = new BitSet();
          for (int variable : ExactInference.relevant(structure, row).stream().toArray()) {
            Potential table = graph.potentials().get(variable);
            if (Arrays.stream(table.scope()).anyMatch(other -> Double.isNaN(row[other]))) {
              tables.set(variable);
              Arrays.stream(table.scope()).forEach(other -> cells[other] = row[other]);
            } else {
              known[variable][table.index(states)]++;
            }
          }
          if (!tables.isEmpty()) {
            repeats.merge(new Unknown(tables, List.copyOf(Doubles.asList(cells))), 1, Integer::sum);
          }
        }
      }

      /** Adds the rows' expected counts, and returns their log-likelihood. */
      double expect(ExactInference exact, double[][] counts) {
        double logLikelihood = 0;
        for (int variable = 0; variable < known.length; variable++) {
          double[] logs = exact.graph.potentials().get(variable).table();
          for (int entry = 0; entry < logs.length; entry++) {
            double count = known[variable][entry];
            counts[variable][entry] += count;
            logLikelihood += count == 0 ? 0 : count * logs[entry];
          }
        }
        for (Map.Entry<Unknown, Integer> same : repeats.entrySet()) {
          Propagation posterior =
              exact.sum(Doubles.toArray(same.getKey().cells), same.getKey().tables);
          posterior.addPosteriors(counts, same.getValue());
          logLikelihood += same.getValue() * posterior.logTotal();
        }
        return logLikelihood;
      }
    }
  }
}
