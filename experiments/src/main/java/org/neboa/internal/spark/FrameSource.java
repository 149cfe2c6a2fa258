package org.neboa.internal.spark;

import java.util.Arrays;
import java.util.List;
import java.util.ListIterator;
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

/** Some columns of a DataFrame's rows, as a typed file would give them. Rows number from 0. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record FrameSource(
    Schema names,
    int[] columns,
    ListIterator<Row> rows,
    IntToLongFunction numbers,
    SparkValues values)
    implements RowSource {
  FrameSource(
      List<String> names, int[] at, List<Row> rows, IntToLongFunction numbers, SparkValues values) {
    this(RowSource.named(names), at, rows.listIterator(), numbers, values);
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
  public @Nullable Line next() {
    if (!rows.hasNext()) {
      return null;
    }
    Row row = rows.next();
    Cell[] cells = new Cell[columns.length];
    Arrays.setAll(cells, i -> values.cell(row.get(columns[i])));
    return Line.of(numbers.applyAsLong(rows.previousIndex()) + 1, cells, cells.length);
  }

  @Override
  public String place(long number) {
    return "row " + number;
  }
}
