package org.neboa.datasets.internal.tables.cells;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;

/** A file's rows, or a block of them, as columns of text. */
public final class TextRows {
  private final Schema names;
  private final long firstRowLine;
  private final List<TextColumn> all = new ArrayList<>();
  private long[] lines = new long[16];
  private int rows;

  /**
   * @param names the data's columns, whose types mean nothing yet
   * @param unnamed how many columns to their left are not data
   * @param firstRowLine the line of the file's first row, which sets the width if there is no
   *     header
   */
  public TextRows(Schema names, int unnamed, long firstRowLine) {
    this.names = names;
    this.firstRowLine = firstRowLine;
    for (int i = 0; i < unnamed + names.width(); i++) {
      String name = i < unnamed ? "" : names.columns().get(i - unnamed).name();
      String shown = names.named() ? " (" + Messages.quoted(name) + ")" : "";
      all.add(new TextColumn(name, "column " + (i + 1) + shown));
    }
  }

  public Schema names() {
    return names;
  }

  /** The columns that hold data. */
  public List<TextColumn> columns() {
    return all.subList(all.size() - names.width(), all.size());
  }

  /** The unnamed columns at the left, followed by those that hold data. */
  public List<TextColumn> allColumns() {
    return all;
  }

  public int size() {
    return rows;
  }

  /** The line of the file on which a row starts. */
  public long line(int row) {
    return lines[row];
  }

  public void add(Line line) {
    int width = all.size();
    if (line.width() > width || line.writtenWidth() < width) {
      String found =
          Messages.count(line.width() > width ? line.width() : line.writtenWidth(), "cell");
      throw line.error(
          "%s, but %s has %s; every row needs a cell for each column"
              .formatted(found, names.named() ? "the header" : "line " + firstRowLine, width));
    }
    if ((rows + 1L) * width > Table.MAX_CELLS) {
      throw line.error("the table passes the limit of " + Table.MAX_CELLS + " cells");
    }
    for (int column = 0; column < width; column++) {
      all.get(column).add(line.cell(column), line.number());
    }
    lines = rows < lines.length ? lines : Arrays.copyOf(lines, rows + rows / 2);
    lines[rows++] = line.number();
  }
}
