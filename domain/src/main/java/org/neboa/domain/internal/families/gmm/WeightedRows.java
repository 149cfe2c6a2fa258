package org.neboa.domain.internal.families.gmm;

import java.util.Arrays;
import java.util.OptionalInt;
import java.util.function.IntToDoubleFunction;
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

/** Rows with a weight each. */
record WeightedRows(Table rows, IntToDoubleFunction weights) {
  /**
   * Takes the weights out of a column, if one is given, and scales them to average 1. Rows of
   * weight 0 have no part in a fit.
   */
  static WeightedRows of(Table table, OptionalInt column) {
    if (column.isEmpty() && table.rows() > 0) {
      return new WeightedRows(table, row -> 1);
    }
    int at = column.orElse(0);
    double largest = table.known(at).max().orElse(0);
    if (largest <= 0) {
      throw new InputException("no row has a positive weight");
    }
    // A large table keeps such rows, which add nothing to any sum.
    Table kept =
        table.isLarge()
            ? table
            : table.selectRows(
                IntStream.range(0, table.rows()).filter(row -> table.get(row, at) > 0).toArray());
    Table rows = kept.withoutColumn(at).alignedTo(table.schema().leavingOut(at));
    double mean = kept.known(at).map(weight -> weight / largest).average().orElseThrow();
    return new WeightedRows(rows, row -> kept.get(row, at) / largest / mean);
  }

  /** One part of a table, whose weights must keep their ratio to the other parts'. */
  static WeightedRows unscaled(Table part, OptionalInt column) {
    return column.isEmpty()
        ? new WeightedRows(part, row -> 1)
        : new WeightedRows(
            part.withoutColumn(column.getAsInt()), row -> part.get(row, column.getAsInt()));
  }

  Scales scales() {
    return Scales.of(rows, weights);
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
        Vectors.of(
            batch.size(), r -> r < batch.count() ? weights.applyAsDouble(batch.first() + r) : 0));
  }

  /** Each row's log-density times its weight. */
  double[] terms(Model model, Engine engine) {
    Scores scores = model.score(rows, engine);
    return Vectors.of(rows.rows(), row -> weights.applyAsDouble(row) * scores.logDensity(row));
  }

  /** For a large table it is taken over evenly spaced rows. */
  double meanLogDensity(Model model, Engine engine) {
    if (!rows.isLarge()) {
      return Arrays.stream(terms(model, engine)).average().orElseThrow();
    }
    int[] some =
        IntStream.range(0, Table.SAMPLE_ROWS)
            .map(i -> (int) ((long) i * rows.rows() / Table.SAMPLE_ROWS))
            .toArray();
    return new WeightedRows(rows.selectRows(some), i -> weights.applyAsDouble(some[i]))
        .meanLogDensity(model, engine);
  }
}
