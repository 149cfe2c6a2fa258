package org.neboa.internal.spark;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Fingerprints;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.datasets.internal.tables.TableReader;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.RowSource;
import org.neboa.datasets.internal.tables.cells.TextRows;
import org.neboa.datasets.internal.tables.people.RowFingerprints;

/** Some columns of a DataFrame's rows, as a typed file would give them. */
final class FrameSource implements RowSource {
  private final Schema names;
  private final int[] columns;
  private final List<Row> rows;
  private final IntToLongFunction numbers;
  private final SparkValues values;
  private int next;

  /** {@code numbers} gives each row's place in the DataFrame, from 0. */
  FrameSource(
      List<String> names,
      int[] columns,
      List<Row> rows,
      IntToLongFunction numbers,
      SparkValues values) {
    this.names = RowSource.named(names);
    this.columns = columns;
    this.rows = rows;
    this.numbers = numbers;
    this.values = values;
  }

  Table readBy(TableReader reader) {
    return reader.readText(this, "the DataFrame").table();
  }

  /** The subjects of the rows, which these columns tell apart. */
  Fingerprints subjects() {
    TextRows text = new TextRows(layout());
    for (Line line = next(); line != null; line = next()) {
      text.add(line);
    }
    return Fingerprints.ofSubjects(RowFingerprints.hashes(text.columns()));
  }

  @Override
  public Schema names() {
    return names;
  }

  @Override
  public @Nullable Line next() {
    if (next == rows.size()) {
      return null;
    }
    Row row = rows.get(next);
    Cell[] cells = new Cell[columns.length];
    Arrays.setAll(cells, i -> values.cell(row.get(columns[i])));
    return Line.of(numbers.applyAsLong(next++) + 1, cells, cells.length);
  }

  @Override
  public String place(long number) {
    return "row " + number;
  }
}
