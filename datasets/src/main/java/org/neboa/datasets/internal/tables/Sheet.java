package org.neboa.datasets.internal.tables;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;

/** A file's rows, or a block of them, as text under its heading. */
final class Sheet {
  private final Heading heading;
  private final char separator;
  private final List<TextColumn> all;
  private long[] lines = new long[16];
  private int rows;

  Sheet(Heading heading, char separator) {
    this.heading = heading;
    this.separator = separator;
    this.all =
        Stream.concat(
                Collections.nCopies(heading.skipped(), "").stream(),
                heading.schema().names().stream())
            .collect(
                ArrayList::new, (made, name) -> made.add(column(name, made.size())), List::addAll);
  }

  /** The columns' names; their types mean nothing yet. */
  Schema names() {
    return heading.schema();
  }

  char separator() {
    return separator;
  }

  /** The columns of {@link #names}. */
  List<TextColumn> columns() {
    return all.subList(heading.skipped(), all.size());
  }

  /** Those, after any that have no name. */
  List<TextColumn> allColumns() {
    return all;
  }

  int rows() {
    return rows;
  }

  long line(int row) {
    return lines[row];
  }

  private TextColumn column(String name, int index) {
    return new TextColumn(
        name,
        "column "
            + (index + 1)
            + (heading.schema().named() ? " (" + Messages.quoted(name) + ")" : ""));
  }

  void add(Line line) {
    int width = all.size();
    if (line.width() > width || line.written() < width) {
      throw line.fault(
          "%s, but %s has %s; every row needs a cell for each column"
              .formatted(
                  Messages.count(line.width() > width ? line.width() : line.written(), "cell"),
                  names().named() ? "the header" : "line " + heading.firstRows().get(0).number(),
                  width));
    }
    if ((rows + 1L) * width > Table.MAX_CELLS) {
      throw line.fault("the table passes the limit of " + Table.MAX_CELLS + " cells");
    }
    for (int column = 0; column < width; column++) {
      all.get(column).add(line.cell(column), line.number());
    }
    lines = rows < lines.length ? lines : Arrays.copyOf(lines, rows + rows / 2);
    lines[rows++] = line.number();
  }
}
