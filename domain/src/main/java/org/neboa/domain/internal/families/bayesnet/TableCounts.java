package org.neboa.domain.internal.families.bayesnet;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.frameworks.factorised.Counts;
import org.neboa.domain.internal.frameworks.factorised.NetworkArrays;
import org.neboa.domain.internal.inference.networks.ExactInference;
import org.neboa.domain.internal.inference.networks.FactorGraph;
import org.neboa.domain.internal.inference.networks.JunctionTree;
import org.neboa.domain.internal.inference.networks.JunctionTree.Propagation;
import org.neboa.domain.internal.inference.networks.Potential;
import org.neboa.domain.internal.math.Vectors;

/**
 * Sums over some rows. A question is a network, and its answer has counts for each of its tables,
 * end to end.
 */
final class TableCounts implements UnaryOperator<Named<Array>> {
  /**
   * Marks a question as an E-step. Without it, a table counts the rows that know all its variables.
   */
  static final Named<Array> EXPECTED = Named.of("expected", Array.vector(1));

  private final Table rows;
  private final Settings settings;

  /** A small table's one block, after the first E-step. A large table's are made anew each time. */
  private @Nullable IncompleteRows kept;

  TableCounts(Table rows, Settings settings) {
    this.rows = rows;
    this.settings = settings;
  }

  @Override
  public Named<Array> apply(Named<Array> question) {
    Snapshot snapshot = new Snapshot("", settings, rows.schema(), question);
    Network network = NetworkArrays.restore(snapshot, rows.schema(), true);
    if (!question.has("expected")) {
      List<int[]> scopes = network.factors().stream().map(Factor::scope).toList();
      return joined(new Counts(rows).inOnePass(scopes))
          .with("incomplete", Array.vector(rows.hasBlanks() ? 1 : 0));
    }
    double[][] counts = noCounts(network);
    ExactInference exact = new ExactInference(network, settings.get(JunctionTree.MEMORY));
    IntStream firsts = IntStream.iterate(0, at -> at < rows.rows(), at -> at + Table.SAMPLE_ROWS);
    double logLikelihood = firsts.mapToDouble(at -> block(network, at).expect(exact, counts)).sum();
    return joined(counts).with("log-likelihood", Array.vector(logLikelihood));
  }

  private IncompleteRows block(Network structure, int from) {
    IncompleteRows block = kept == null ? new IncompleteRows(structure, from) : kept;
    kept = rows.rows() > Table.SAMPLE_ROWS ? null : block;
    return block;
  }

  private static double[][] noCounts(Network network) {
    return network.factors().stream()
        .map(table -> new double[table.size()])
        .toArray(double[][]::new);
  }

  private static Named<Array> joined(double[][] counts) {
    return Named.of("counts", Array.vector(Doubles.concat(counts)));
  }

  /**
   * Rows made ready for the E-step. A row's tables that meet no blank are counted once and for all.
   * Rows that agree on the cells of their other tables share one propagation.
   */
  private final class IncompleteRows {
    /** The tables that meet a row's blanks, and its cells in them. Other cells are blank. */
    private record Unknown(BitSet tables, List<Double> cells) {}

    private final double[][] known;
    private final Map<Unknown, Integer> repeats = new LinkedHashMap<>();

    /** For a block of the rows, and networks with this one's arcs. */
    private IncompleteRows(Network structure, int from) {
      FactorGraph graph = FactorGraph.of(structure);
      this.known = noCounts(structure);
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
          repeats.merge(
              new Unknown(tables, DoubleStream.of(cells).boxed().toList()), 1, Integer::sum);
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
