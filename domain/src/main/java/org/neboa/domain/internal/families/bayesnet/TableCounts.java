package org.neboa.domain.internal.families.bayesnet;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
import org.neboa.domain.internal.inference.elimination.ExactInference;
import org.neboa.domain.internal.inference.elimination.FactorGraph;
import org.neboa.domain.internal.inference.elimination.JunctionTree;
import org.neboa.domain.internal.inference.elimination.Potential;
import org.neboa.domain.internal.inference.elimination.Propagation;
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

  /** Null until the first E-step. */
  private @Nullable Supplier<Stream<IncompleteRows>> blocks;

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
    blocks = blocks == null ? inBlocks(network) : blocks;
    double[][] counts = noCounts(network);
    ExactInference exact = new ExactInference(network, settings.get(JunctionTree.MEMORY));
    double logLikelihood =
        blocks.get().mapToDouble(block -> block.expect(network, exact, counts)).sum();
    return joined(counts).with("log-likelihood", Array.vector(logLikelihood));
  }

  /** The rows in blocks. Those of a large table are made anew each time, so that none is kept. */
  private Supplier<Stream<IncompleteRows>> inBlocks(Network structure) {
    int size = Table.SAMPLE_ROWS;
    IntFunction<IncompleteRows> block =
        from -> new IncompleteRows(structure, rows, from, Math.min(rows.rows(), from + size));
    Supplier<Stream<IncompleteRows>> fresh =
        () -> IntStream.iterate(0, at -> at < rows.rows(), at -> at + size).mapToObj(block);
    return rows.rows() > size ? fresh : fresh.get().toList()::stream;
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
  private static final class IncompleteRows {
    /** The tables that meet a row's blanks, and its cells in them. Other cells are blank. */
    private record Unknown(BitSet tables, List<Double> cells) {}

    private final double[][] known;
    private final Map<Unknown, Integer> repeats = new LinkedHashMap<>();

    /** For the rows from {@code from} to before {@code to}, and networks with this one's arcs. */
    private IncompleteRows(Network structure, Table rows, int from, int to) {
      FactorGraph graph = FactorGraph.of(structure);
      this.known = noCounts(structure);
      for (int r = from; r < to; r++) {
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
              new Unknown(tables, Arrays.stream(cells).boxed().toList()), 1, Integer::sum);
        }
      }
    }

    /** Adds the rows' expected counts, and returns their log-likelihood. */
    double expect(Network network, ExactInference exact, double[][] counts) {
      double logLikelihood = 0;
      for (int variable = 0; variable < known.length; variable++) {
        for (int entry = 0; entry < known[variable].length; entry++) {
          double count = known[variable][entry];
          counts[variable][entry] += count;
          logLikelihood += count == 0 ? 0 : count * network.factors().get(variable).logValue(entry);
        }
      }
      for (Map.Entry<Unknown, Integer> rows : repeats.entrySet()) {
        Propagation posterior =
            exact.sum(Doubles.toArray(rows.getKey().cells()), rows.getKey().tables());
        posterior.addPosteriors(counts, rows.getValue());
        logLikelihood += rows.getValue() * posterior.logTotal();
      }
      return logLikelihood;
    }
  }
}
