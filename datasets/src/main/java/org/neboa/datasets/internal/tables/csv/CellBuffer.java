package org.neboa.datasets.internal.tables.csv;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.RawColumn;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextRows;

/** The characters of some whole rows, and then of the record that is being read. */
final class CellBuffer {
  private static final int FULL_CELLS = 1 << 15;
  private static final int FULL_CHARS = 1 << 19;

  private char[] text = new char[256];

  /** Where each cell starts, and so where the one before it ends. */
  private int[] starts = new int[64];

  private long[] lines = new long[16];
  private int rows;
  private int rowCells;
  private int cells;

  /** Drops the record's cells. */
  void startRecord() {
    cells = rowCells;
  }

  /** Adds a cell as it is. False if it may need care: it is not ASCII, or has a space at an end. */
  boolean add(char[] source, int offset, int length) {
    int start = starts[cells];
    if (start + length > text.length) {
      text = Arrays.copyOf(text, 2 * (start + length));
    }
    starts = cells + 1 < starts.length ? starts : Arrays.copyOf(starts, 2 * starts.length);
    starts[++cells] = start + length;
    char[] target = text;
    int allBits = 0;
    for (int i = 0; i < length; i++) {
      char c = source[offset + i];
      target[start + i] = c;
      allBits |= c - 1;
    }
    return length == 0
        || (allBits >>> 7 == 0 && source[offset] > ' ' && source[offset + length - 1] > ' ');
  }

  void replaceLast(String cell) {
    cells--;
    add(cell.toCharArray(), 0, cell.length());
  }

  /** How many cells the record has. */
  int written() {
    return cells - rowCells;
  }

  /** The same, up to the last that is not empty. */
  int width() {
    int last = cells;
    while (last > rowCells && starts[last] == starts[last - 1]) {
      last--;
    }
    return last - rowCells;
  }

  int recordLength() {
    return starts[cells] - starts[rowCells];
  }

  /** The {@link Line#initials} of a record that is not empty. */
  int initials() {
    int cell = rowCells;
    while (starts[cell] == starts[cell + 1]) {
      cell++;
    }
    int at = starts[cell];
    return Line.initials(text[at], at + 1 < starts[cell + 1] ? text[at + 1] : ' ');
  }

  Line line(long number) {
    List<String> texts =
        IntStream.range(rowCells, rowCells + width())
            .mapToObj(i -> new String(text, starts[i], starts[i + 1] - starts[i]))
            .toList();
    return new Line(number, texts, written());
  }

  /** Takes this many of the record's cells as a row. */
  void keepRow(int width, long line) {
    lines = rows < lines.length ? lines : Arrays.copyOf(lines, 2 * rows);
    lines[rows++] = line;
    rowCells += width;
  }

  boolean isFull() {
    return rowCells >= FULL_CELLS || starts[rowCells] >= FULL_CHARS;
  }

  /** Moves the rows to a block, a column at a time, and leaves this buffer empty. */
  void moveTo(TextRows block, int width) {
    int first = block.extend(rows, row -> lines[row]);
    TextRows.indices(rows == 0 ? 0 : width, rows)
        .forEach(column -> copy(column, width, block.raw(column), first));
    rows = 0;
    rowCells = 0;
    cells = 0;
  }

  private void copy(int column, int width, RawColumn target, int first) {
    for (int row = 0, cell = column; row < rows; row++, cell += width) {
      target.set(first + row, text, starts[cell], starts[cell + 1], StoredType.NONE, "");
    }
  }
}
