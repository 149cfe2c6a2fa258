package org.neboa.datasets.internal.tables.cells;

import java.util.Arrays;
import java.util.List;
import org.neboa.api.InputException;

/**
 * One record of a table file.
 *
 * @param number the line on which it starts, from 1
 * @param cells its cells without surrounding spaces, up to the last one that is not empty
 * @param writtenWidth how many cells it has in the file, counting the empty ones at its end
 * @param stored its cells as a file with types holds them; delimited text gives none
 */
public record Line(long number, List<String> cells, int writtenWidth, List<Cell> stored) {
  public static final int MAX_COLUMNS = 100_000;
  public static final int MAX_CELL_LENGTH = 1 << 20;

  public Line(long number, List<String> cells, int writtenWidth) {
    this(number, cells, writtenWidth, List.of());
  }

  /** A record of a file that has types. */
  public static Line of(long number, Cell[] cells, int writtenWidth) {
    String[] texts = new String[cells.length];
    int width = 0;
    for (int i = 0; i < cells.length; i++) {
      texts[i] = cells[i].plain();
      width = texts[i].isEmpty() ? width : i + 1;
    }
    return new Line(number, Arrays.asList(texts).subList(0, width), writtenWidth, List.of(cells));
  }

  /** A quick hash of a cell, from its length and its first and last character in either case. */
  public static int outline(char first, char last, int length) {
    return (31 * (257 * Character.toLowerCase(first) + Character.toLowerCase(last)) + length)
        & 0xffff;
  }

  public int width() {
    return cells.size();
  }

  /** The cell at an index, or an empty one past the line's end. */
  public String cell(int index) {
    return index < cells.size() ? cells.get(index) : "";
  }

  public StoredType type(int index) {
    return index < stored.size() ? stored.get(index).type() : StoredType.NONE;
  }

  public String currency(int index) {
    return index < stored.size() ? stored.get(index).currency() : "";
  }

  public long filledCells() {
    return cells.stream().filter(cell -> !cell.isEmpty()).count();
  }

  public InputException error(String problem) {
    return new InputException("line " + number + ": " + problem);
  }
}
