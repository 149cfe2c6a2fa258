package org.neboa.domain.internal.families.gmm;

import java.util.Arrays;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.neboa.api.CellException;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;

/**
 * Rows with a weight each, scaled to average 1, and their columns' weighted centres and spreads.
 */
record WeightedRows(Table rows, Array weights, Scales scales) {
  /** Takes the weights out of a column, if one is given. Rows of weight 0 have no part in a fit. */
  static WeightedRows of(Table table, OptionalInt column) {
    double[] given =
        column.isPresent() ? table.column(column.getAsInt()) : Vectors.filled(table.rows(), 1);
    int[] used = IntStream.range(0, given.length).filter(row -> given[row] > 0).toArray();
    if (used.length == 0) {
      throw new InputException("no row has a positive weight");
    }
    Table kept = table.selectRows(used);
    Table rows =
        column.isPresent()
            ? kept.withoutColumn(column.getAsInt())
                .alignedTo(table.schema().leavingOut(column.getAsInt()))
            : kept;
    double largest = Arrays.stream(given).max().orElseThrow();
    double mean =
        Arrays.stream(used).mapToDouble(row -> given[row] / largest).average().orElseThrow();
    Array weights =
        Array.vector(Arrays.stream(used).mapToDouble(row -> given[row] / largest / mean).toArray());
    return new WeightedRows(rows, weights, Scales.of(rows, weights::get));
  }

  static void requireWeights(Table table, int column) {
    for (int row = 0; row < table.rows(); row++) {
      if (!(table.get(row, column) >= 0)) {
        throw new CellException(
            row, table.schema().names().get(column), "a weight is a number, 0 or more");
      }
    }
  }

  /** The weights of a batch's rows, with 0 for those that only pad it. */
  Array weightsOf(Batches.Batch batch) {
    return Array.vector(
        IntStream.range(0, batch.size())
            .mapToDouble(r -> r < batch.count() ? weights.get(batch.first() + r) : 0)
            .toArray());
  }

  /** Each row's log-density times its weight. */
  double[] terms(Model model, Engine engine) {
    Scores scores = model.score(rows, engine);
    return IntStream.range(0, rows.rows())
        .mapToDouble(row -> weights.get(row) * scores.logDensity(row))
        .toArray();
  }

  double meanLogDensity(Model model, Engine engine) {
    return Arrays.stream(terms(model, engine)).average().orElseThrow();
  }
}
