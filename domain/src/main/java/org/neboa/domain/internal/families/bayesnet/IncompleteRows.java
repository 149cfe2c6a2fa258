package org.neboa.domain.internal.families.bayesnet;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Table;
import org.neboa.api.network.Network;
import org.neboa.domain.internal.inference.elimination.ExactInference;
import org.neboa.domain.internal.inference.elimination.Propagation;
import org.neboa.domain.internal.inference.factors.FactorGraph;
import org.neboa.domain.internal.inference.factors.Potential;
import org.neboa.domain.internal.math.Vectors;

/**
 * Rows made ready for the E-step. A row's tables that meet no blank are counted once and for all.
 * Rows that agree on the cells of their other tables share one propagation.
 */
final class IncompleteRows {
  /** The tables that meet a row's blanks, and its cells in them. Other cells are blank. */
  private record Unknown(BitSet tables, List<Double> cells) {}

  private final double[][] known;
  private final Map<Unknown, Integer> repeats = new LinkedHashMap<>();

  /** For the rows from {@code from} to before {@code to}, and networks with this one's arcs. */
  private IncompleteRows(Network structure, Table rows, int from, int to) {
    FactorGraph graph = FactorGraph.of(structure);
    this.known =
        structure.factors().stream()
            .map(table -> new double[table.size()])
            .toArray(double[][]::new);
    for (int r = from; r < to; r++) {
      double[] row = rows.row(r);
      int[] states = Arrays.stream(row).mapToInt(cell -> (int) cell).toArray();
      double[] cells = Vectors.filled(row.length, Double.NaN);
      BitSet tables = new BitSet();
      for (int variable : ExactInference.relevant(structure, row).stream().toArray()) {
        Potential table = graph.potentials.get(variable);
        if (Arrays.stream(table.scope).anyMatch(other -> Double.isNaN(row[other]))) {
          tables.set(variable);
          Arrays.stream(table.scope).forEach(other -> cells[other] = row[other]);
        } else {
          known[variable][table.index(states)]++;
        }
      }
      if (!tables.isEmpty()) {
        repeats.merge(new Unknown(tables, Arrays.stream(cells).boxed().toList()), 1, Integer::sum);
      }
    }
  }

  /** A table in blocks. Those of a large one are made anew each time, so that none is kept. */
  static Supplier<Stream<IncompleteRows>> inBlocks(Network structure, Table rows) {
    int size = Table.SAMPLE_ROWS;
    Supplier<Stream<IncompleteRows>> fresh =
        () ->
            IntStream.iterate(0, from -> from < rows.rows(), from -> from + size)
                .mapToObj(
                    from ->
                        new IncompleteRows(
                            structure, rows, from, Math.min(rows.rows(), from + size)));
    return rows.rows() > size ? fresh : fresh.get().toList()::stream;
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
          exact.sum(network, Doubles.toArray(rows.getKey().cells()), rows.getKey().tables());
      posterior.addPosteriors(counts, rows.getValue());
      logLikelihood += rows.getValue() * posterior.logTotal();
    }
    return logLikelihood;
  }
}
