package org.neboa.api.internal.binding;

import java.util.Arrays;
import org.neboa.api.Schema;
import org.neboa.api.Table;

/** Makes a table from another, cell by cell. */
public final class Tables {
  private Tables() {}

  /** For work that keeps something for each row: a sample of a large table, or all of any other. */
  public static Table bounded(Table rows) {
    return rows.isLarge() ? rows.spread(Table.SAMPLE_ROWS) : rows;
  }

  /** The rows, with a blank column for each of a model's that they lack. */
  public static Table withBlanksForMissing(Table rows, Schema model) {
    int[] places = Matching.locateAny(model, rows.schema());
    double[] blanks = new double[rows.rows()];
    Arrays.fill(blanks, Double.NaN);
    Table all = rows;
    for (int i = 0; i < places.length; i++) {
      if (places[i] == Matching.ABSENT) {
        all = all.withColumn(all.width(), model.columns().get(i), blanks);
      }
    }
    return all;
  }

  /** As many rows, with the same fingerprints. They are held on the heap unless they are large. */
  public static Table map(Table rows, Schema schema, Table.Cells cells) {
    if (rows.isLarge()) {
      return Table.computed(schema, rows.rows(), cells).with(rows.fingerprints());
    }
    Table.Builder result = new Table.Builder(schema, rows.rows());
    double[] values = new double[schema.width()];
    for (int row = 0; row < rows.rows(); row++) {
      for (int i = 0; i < values.length; i++) {
        values[i] = cells.get(row, i);
      }
      result.add(values);
    }
    return result.build().with(rows.fingerprints());
  }
}
