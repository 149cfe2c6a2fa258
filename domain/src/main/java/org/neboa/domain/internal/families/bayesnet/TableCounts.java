package org.neboa.domain.internal.families.bayesnet;

import com.google.common.primitives.Doubles;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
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
import org.neboa.domain.internal.inference.elimination.JunctionTree;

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
    Network network =
        NetworkArrays.restore(new Snapshot("", settings, rows.schema(), question), true);
    if (!question.has("expected")) {
      return joined(
              new Counts(rows).inOnePass(network.factors().stream().map(Factor::scope).toList()))
          .with("incomplete", Array.vector(rows.hasBlanks() ? 1 : 0));
    }
    blocks = blocks == null ? IncompleteRows.inBlocks(network, rows) : blocks;
    double[][] counts =
        network.factors().stream().map(table -> new double[table.size()]).toArray(double[][]::new);
    ExactInference exact = new ExactInference(settings.get(JunctionTree.MEMORY));
    double logLikelihood =
        blocks.get().mapToDouble(block -> block.expect(network, exact, counts)).sum();
    return joined(counts).with("log-likelihood", Array.vector(logLikelihood));
  }

  private static Named<Array> joined(double[][] counts) {
    return Named.of("counts", Array.vector(Doubles.concat(counts)));
  }
}
