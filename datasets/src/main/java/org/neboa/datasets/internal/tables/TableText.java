package org.neboa.datasets.internal.tables;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.Table;

/**
 * A table together with its cells as they were written, so that they can be written back untouched.
 */
public final class TableText {
  private final Table table;
  private final Heading heading;
  private final List<Line> lines;
  private final OptionalDouble threshold;

  TableText(Table table, Heading heading, List<Line> lines, OptionalDouble threshold) {
    this.table = table;
    this.heading = heading;
    this.lines = lines;
    this.threshold = threshold;
  }

  public Table table() {
    return table;
  }

  /**
   * Writes the text again, with each blank taken from {@code filled}, whose columns are a model's.
   */
  public void writeFilled(Table filled, CsvOutput out) throws IOException {
    int[] places = filled.schema().locateIn(table.schema());
    int skipped = heading.skipped();
    if (table.schema().named()) {
      out.line(
          Stream.concat(Collections.nCopies(skipped, "").stream(), table.schema().names().stream())
              .toList());
    }
    for (int row = 0; row < lines.size(); row++) {
      String[] cells =
          IntStream.range(0, skipped + table.width())
              .mapToObj(lines.get(row)::cell)
              .toArray(String[]::new);
      for (int column = 0; column < places.length; column++) {
        if (Double.isNaN(table.get(row, places[column]))) {
          cells[skipped + places[column]] =
              spell(filled.schema().columns().get(column), filled.get(row, column));
        }
      }
      out.line(Arrays.asList(cells));
    }
    out.flush();
  }

  /** Among grey levels, a bit is written as a level that reads back as that bit. */
  private String spell(Column column, double value) {
    if (threshold.isEmpty() || column.type() != Column.Type.BINARY) {
      return column.spell(value);
    }
    double level = threshold.getAsDouble();
    return CsvOutput.number(value == 1 ? level : level > 0 ? 0 : level - 1);
  }
}
