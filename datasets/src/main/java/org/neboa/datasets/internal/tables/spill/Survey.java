package org.neboa.datasets.internal.tables.spill;

import java.util.HashMap;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.api.tensor.Philox;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextRows;

/**
 * Picks the rows that decide a file's column types: all of them while their text fits in a budget,
 * and after that ever fewer, from all over the rest of the file, and any that have {@link
 * TellingCells}.
 */
public final class Survey implements BiPredicate<TextRows, Line> {
  /** About what the heap holds for each distinct cell, and for each row's line number. */
  private static final int DISTINCT_BYTES = 220;

  private static final int ROW_BYTES = 16;

  /** The n-th row past the budget is kept with the chance k / (k + n), where k is at most this. */
  private static final int DENSEST = 20_000;

  /** A long table also needs room for a fit's copies of each cell, and its arrays over the rows. */
  private static final int FITTED_CELL_BYTES = 8;

  private static final int FITTED_ROW_BYTES = 32;

  /** A column that is blank in the first rows gets this many later ones that fill it. */
  private static final int FIRST_FILLED = 1000;

  private final Map<Integer, Integer> stillWanted = new HashMap<>();
  private final Map<Integer, Repeats> repeats = new HashMap<>();
  private final long budget;
  private final Philox draws = new Philox(0, 0);
  private @Nullable TellingCells telling;
  private long told;
  private long seen;
  private long whole;

  /** For a budget in bytes. The later rows add about a third to it. */
  public Survey(long budget) {
    this.budget = budget;
  }

  @Override
  public boolean test(TextRows kept, Line line) {
    if (++seen * kept.columns().size() > Table.MAX_CELLS) {
      throw new InputException("the table passes the limit of " + Table.MAX_CELLS + " cells");
    }
    if (whole == seen - 1 && (seen % 16 != 0 || bytes(kept) <= budget)) {
      whole++;
      return true;
    }
    if (telling == null) {
      telling = new TellingCells(kept);
      IntStream.range(0, kept.allColumns().size())
          .forEach(i -> countRepeats(i, kept.allColumns().get(i)));
      IntStream.range(0, kept.allColumns().size())
          .filter(i -> kept.allColumns().get(i).filled().findAny().isEmpty())
          .forEach(i -> stillWanted.put(i, FIRST_FILLED));
    }
    repeats.forEach((column, own) -> own.add(line.cell(column), 1));
    boolean fills = false;
    for (Map.Entry<Integer, Integer> column : stillWanted.entrySet()) {
      if (column.getValue() > 0 && !Cells.isBlank(line.cell(column.getKey()))) {
        column.setValue(column.getValue() - 1);
        fills = true;
      }
    }
    long k = Math.min(DENSEST, whole / 20 + 1);
    // In a very wide table nearly any row has some rare cell, and the heap has no room for them
    // all.
    boolean tells = told < Math.max(FIRST_FILLED / 10, whole / 5) && telling.areIn(line);
    told += tells ? 1 : 0;
    return fills || tells || Math.floorMod(draws.bits(seen), k + seen - whole) < k;
  }

  /** How many rows the file has, once it is read. */
  public int rows() {
    return (int) seen;
  }

  /** Only codes and words that have seldom repeated so far could be taken for identifiers. */
  private void countRepeats(int index, TextColumn column) {
    if (2 * column.filled().count() > column.count(cell -> true)
        && column.filled().noneMatch(cell -> cell.number.mark().isPresent())) {
      Repeats own = new Repeats(column);
      repeats.put(index, own);
      column.setDistinctShare(own::distinctShare);
    }
  }

  private static long bytes(TextRows rows) {
    long toFit =
        rows.size() > Table.SAMPLE_ROWS
            ? FITTED_ROW_BYTES + (long) FITTED_CELL_BYTES * rows.columns().size()
            : 0;
    long bytes = (ROW_BYTES + toFit) * rows.size();
    for (TextColumn column : rows.allColumns()) {
      int distinct = column.distinct().size();
      // A cell has an index in its column's text, and a place in the table.
      bytes +=
          (long) DISTINCT_BYTES * distinct
              + (long) rows.size() * (distinct <= 2 ? 3 : distinct <= 256 ? 10 : 14);
    }
    return bytes;
  }
}
