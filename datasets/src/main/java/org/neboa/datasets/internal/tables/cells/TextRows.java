package org.neboa.datasets.internal.tables.cells;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;

/** A file's rows, or a block of them, as columns of text. */
public final class TextRows {
  private final Schema names;
  private final Map<String, String> dtypes;
  private final LongFunction<String> places;
  private final List<TextColumn> all = new ArrayList<>();
  private long[] lines = new long[16];
  private int rows;

  /** An empty block for the rows of a source. */
  public TextRows(RowSource source) {
    this.names = source.names();
    this.dtypes = source.dtypes();
    this.places = source::place;
    int unnamed = source.unnamed();
    for (int i = 0; i < unnamed + names.width(); i++) {
      String name = i < unnamed ? "" : names.columns().get(i - unnamed).name();
      all.add(new TextColumn(name, i, names.named(), places));
    }
  }

  public Schema names() {
    return names;
  }

  /** As {@link RowSource#dtypes} gives them. */
  public Map<String, String> dtypes() {
    return dtypes;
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

  /** Where a row is in the file, such as {@code line 7}. */
  public String place(int row) {
    return places.apply(lines[row]);
  }

  public void add(Line line) {
    int width = all.size();
    if ((rows + 1L) * width > Table.MAX_CELLS) {
      throw new InputException(
          places.apply(line.number())
              + ": the table passes the limit of "
              + Table.MAX_CELLS
              + " cells");
    }
    for (int column = 0; column < width; column++) {
      all.get(column).add(line, column);
    }
    lines = rows < lines.length ? lines : Arrays.copyOf(lines, rows + rows / 2);
    lines[rows++] = line.number();
  }
}
