package org.neboa.datasets.internal.tables.cells;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;

/** A file's rows, or a block of them, as columns of cells whose meaning is not yet known. */
public final class TextRows {
  /** The different cells of a column from which its type is decided, besides the outliers. */
  public static final int SAMPLE_SIZE = 300;

  /** Fewer cells than this are not worth a second thread. */
  private static final int PARALLEL_CELLS = 1 << 15;

  private final SourceLayout layout;
  private final List<TextColumn> all = new ArrayList<>();
  private final PackedLongs lines = new PackedLongs();
  private int rows;

  public TextRows(SourceLayout layout) {
    this(layout, SAMPLE_SIZE);
  }

  public TextRows(SourceLayout layout, int sampleSize) {
    this.layout = layout;
    for (int i = 0; i < layout.width(); i++) {
      String name = i < layout.unnamed() ? "" : names().columns().get(i - layout.unnamed()).name();
      all.add(new TextColumn(this, name, i, sampleSize));
    }
  }

  public SourceLayout layout() {
    return layout;
  }

  public Schema names() {
    return layout.names();
  }

  /** The columns that hold data. */
  public List<TextColumn> columns() {
    return all.subList(layout.unnamed(), all.size());
  }

  /** The unnamed columns at the left, followed by those that hold data. */
  public List<TextColumn> allColumns() {
    return all;
  }

  /** The cells of one of {@link #allColumns}. */
  public RawColumn raw(int column) {
    return all.get(column).raw();
  }

  public int size() {
    return rows;
  }

  /** The line of the file on which a row starts. */
  public long line(int row) {
    return lines.get(row) + row;
  }

  /** Where a row is in the file, such as {@code line 7}. */
  public String place(int row) {
    return layout.places().apply(line(row));
  }

  /** Adds rows, given the line of each, and returns the first. The caller sets all their cells. */
  public int extend(int count, IntToLongFunction line) {
    int room = Table.MAX_CELLS / all.size() - rows;
    if (count > room) {
      throw new InputException(
          "%s: the table passes the limit of %s cells"
              .formatted(layout.places().apply(line.applyAsLong(room)), Table.MAX_CELLS));
    }
    int first = rows;
    lines.reserve(rows + count);
    all.forEach(column -> column.raw().reserve(rows + count));
    // A line is seldom far from its row's index, so the difference takes less room.
    for (; rows < first + count; rows++) {
      lines.set(rows, line.applyAsLong(rows - first) - rows);
    }
    return first;
  }

  public void add(Line line) {
    int row = extend(1, only -> line.number());
    for (int i = 0; i < all.size(); i++) {
      String text = line.cell(i);
      if (line.type(i) == StoredType.NONE && Cells.isMisdecoded(text)) {
        throw all.get(i).error(line.number(), Cells.MISDECODED);
      }
      raw(i).set(row, text.toCharArray(), 0, text.length(), line.type(i), line.currency(i));
    }
  }

  /** Adds some rows of another block that has the same columns. */
  public void addAll(TextRows others, IntStream which) {
    int[] chosen = which.toArray();
    int first = extend(chosen.length, i -> others.line(chosen[i]));
    for (int column = 0; column < all.size(); column++) {
      RawColumn.Copier copier = raw(column).copierFrom(others.raw(column));
      for (int i = 0; i < chosen.length; i++) {
        copier.copy(chosen[i], first + i);
      }
    }
  }

  /** Removes the rows from this one on, and returns them. */
  public TextRows cut(int from) {
    TextRows rest = new TextRows(layout);
    rest.addAll(this, IntStream.range(from, rows));
    rows = from;
    return rest;
  }

  /** The indices of some columns, as a parallel stream if this many of their rows are worth it. */
  public static IntStream indices(int columns, int rows) {
    IntStream indices = IntStream.range(0, columns);
    return (long) columns * rows < PARALLEL_CELLS ? indices : indices.parallel();
  }
}
