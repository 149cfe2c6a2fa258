package org.neboa.datasets.internal.tables.sources;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.RawColumn;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextRows;

/** A stretch of a file's characters, and where the cells of its whole rows lie in it. */
final class CellBuffer {
  char[] text = new char[1 << 12];

  /** The start and the end of each cell: those of the rows, and then of the open record. */
  private int[] bounds = new int[128];

  private long[] lines = new long[16];
  private int rows;
  private int rowCells;
  private int cells;

  /** Drops the open record's cells. */
  void startRecord() {
    cells = rowCells;
  }

  void add(int start, int end) {
    bounds = 2 * cells < bounds.length ? bounds : Arrays.copyOf(bounds, 2 * bounds.length);
    bounds[2 * cells] = start;
    bounds[2 * cells++ + 1] = end;
  }

  /** How many cells the record has. */
  int written() {
    return cells - rowCells;
  }

  /** The same, up to the last that is not empty. */
  int width() {
    int last = cells;
    while (last > rowCells && length(last - 1) == 0) {
      last--;
    }
    return last - rowCells;
  }

  /** The {@link Line#outline} of the first filled cell of a record that has one. */
  int outline() {
    int cell = rowCells;
    while (length(cell) == 0) {
      cell++;
    }
    int at = bounds[2 * cell];
    return Line.outline(text[at], text[at + length(cell) - 1], length(cell));
  }

  Line line(long number) {
    IntStream filled = IntStream.range(rowCells, rowCells + width());
    Stream<String> texts = filled.mapToObj(i -> new String(text, bounds[2 * i], length(i)));
    return new Line(number, texts.toList(), written());
  }

  /** Takes this many of the record's cells as a row. */
  void keepRow(int width, long line) {
    lines = rows < lines.length ? lines : Arrays.copyOf(lines, 2 * rows);
    lines[rows++] = line;
    rowCells += width;
  }

  boolean hasRows() {
    return rows > 0;
  }

  /** Moves the rows to a block, a column at a time. */
  void moveTo(TextRows block) {
    int width = block.layout().width();
    int first = block.extend(rows, row -> lines[row]);
    for (int column = 0; column < width && rows > 0; column++) {
      copy(column, width, block.raw(column), first);
    }
    rows = 0;
    rowCells = 0;
  }

  private void copy(int column, int width, RawColumn target, int first) {
    for (int row = 0, at = 2 * column; row < rows; row++, at += 2 * width) {
      target.set(first + row, text, bounds[at], bounds[at + 1], StoredType.NONE, "");
    }
  }

  private int length(int cell) {
    return bounds[2 * cell + 1] - bounds[2 * cell];
  }
}
