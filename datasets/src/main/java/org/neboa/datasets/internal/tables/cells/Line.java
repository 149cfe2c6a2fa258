package org.neboa.datasets.internal.tables.cells;

import java.util.List;
import org.neboa.api.InputException;

/**
 * One record of a table file.
 *
 * @param number the line on which it starts, from 1
 * @param cells its cells without surrounding spaces, up to the last one that is not empty
 * @param writtenWidth how many cells it has in the file, counting the empty ones at its end
 */
public record Line(long number, List<String> cells, int writtenWidth) {
  public static final int MAX_COLUMNS = 100_000;

  public int width() {
    return cells.size();
  }

  /** The cell at an index, or an empty one past the line's end. */
  public String cell(int index) {
    return index < cells.size() ? cells.get(index) : "";
  }

  public long filledCells() {
    return cells.stream().filter(cell -> !cell.isEmpty()).count();
  }

  public InputException error(String problem) {
    return new InputException("line " + number + ": " + problem);
  }
}
