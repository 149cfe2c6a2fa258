package org.neboa.domain.internal.frameworks.events;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.neboa.api.Column;
import org.neboa.api.FileLayout;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Tables;
import org.neboa.domain.internal.math.Vectors;

/**
 * What an event is told of the earlier ones: its position and, for each column, its last known
 * value, whether it was blank in the row before, and its mean so far. A wide row is an event's
 * cells followed by those.
 */
record History(Schema schema) {
  /** No file gives a column a name with a null character, so these names are free. */
  static final String MARK = "\0";

  private static final List<String> SUFFIXES = List.of(" before", " was blank", " so far");

  /** The state is the position, those three for each column, and how many cells each mean is of. */
  double[] start() {
    int D = schema.width();
    return Vectors.of(1 + 4 * D, at -> at > 0 && at <= D ? Double.NaN : 0);
  }

  double[] after(double[] past, double[] row) {
    int D = row.length;
    double[] next = past.clone();
    next[0]++;
    for (int i = 0; i < D; i++) {
      next[1 + D + i] = Double.isNaN(row[i]) ? 1 : 0;
      if (!Double.isNaN(row[i])) {
        next[last(i)] = row[i];
        next[1 + 2 * D + i] += (row[i] - next[1 + 2 * D + i]) / ++next[1 + 3 * D + i];
      }
    }
    return next;
  }

  /** Where a state has a column's last known value. */
  static int last(int column) {
    return 1 + column;
  }

  /** The same in a wide row. */
  int before(int column) {
    return schema.width() + last(column);
  }

  /** The column whose mean is at an index of a wide row; negative if none is. */
  int meanOf(int index) {
    return index - 1 - 3 * schema.width();
  }

  /** The columns of a wide row, where an event's own may have labels that the model lacks. */
  List<Column> columns(Schema ofEvents) {
    List<Column> all = new ArrayList<>(ofEvents.columns());
    all.add(Column.integer(MARK + " position"));
    schema
        .columns()
        .forEach(
            own -> all.add(new Column(name(own, 0), own.type(), own.labels(), own.notation())));
    schema.columns().forEach(own -> all.add(Column.binary(name(own, 1))));
    schema.columns().forEach(own -> all.add(Column.real(name(own, 2))));
    return all;
  }

  /**
   * Some of the wide columns, for rows that carry their pasts. A new label in the past is a blank.
   */
  Table wide(Table rows, int[] chosen) {
    int D = schema.width();
    List<Column> all = columns(rows.schema());
    List<Column> columns = Arrays.stream(chosen).mapToObj(all::get).toList();
    List<String> inputs =
        Arrays.stream(chosen).filter(i -> i >= D).mapToObj(i -> all.get(i).name()).toList();
    IntFunction<double[]> pasts = rows.fingerprints().pasts().orElseThrow();
    return Tables.map(
        rows,
        new Schema(columns, true, FileLayout.NONE.withInputs(inputs)),
        (r, k) -> {
          double cell = chosen[k] < D ? rows.get(r, chosen[k]) : pasts.apply(r)[chosen[k] - D];
          return columns.get(k).holds(cell) ? cell : Double.NaN;
        });
  }

  private static String name(Column column, int part) {
    return column.name() + MARK + SUFFIXES.get(part);
  }
}
