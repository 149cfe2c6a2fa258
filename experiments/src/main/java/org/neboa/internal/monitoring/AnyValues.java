package org.neboa.internal.monitoring;

import java.util.ArrayList;
import java.util.List;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Table;

/** Rows in which a number may be one that the model's column cannot hold, such as 2 among bits. */
public final class AnyValues {
  private AnyValues() {}

  /** A model's columns, as they must be read so that no number is refused. */
  public static Schema lenient(Schema model) {
    boolean binarized = model.threshold().isPresent();
    return model.map(
        column ->
            column.isNumeric() && !(binarized && column.hasStates()) ? column.asReal() : column);
  }

  /** The model's columns of some rows, with real numbers on the model's clocks, and any labels. */
  static Table inOrderOf(Schema model, Table given) {
    int[] sources = model.locateIn(given.schema());
    List<Column> columns = new ArrayList<>();
    for (Column own : model.columns()) {
      Column theirs = given.schema().columns().get(sources[columns.size()]);
      columns.add(
          own.isNumeric()
              ? own.asReal()
              : theirs.hasStates() ? Column.categorical(own.name(), theirs.stateNames()) : own);
    }
    return given.alignedTo(model.withColumns(columns));
  }

  /** Rows that have the model's columns in its order, with a blank for each such number. */
  public static Table blanked(Schema model, Table rows) {
    Table.Builder held = new Table.Builder(rows.schema(), rows.rows());
    for (int r = 0; r < rows.rows(); r++) {
      double[] row = rows.row(r);
      for (int i = 0; i < row.length; i++) {
        Column column = model.columns().get(i);
        row[i] = column.isNumeric() && !column.holds(row[i]) ? Double.NaN : row[i];
      }
      held.add(row);
    }
    return held.build();
  }
}
