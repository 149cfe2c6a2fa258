package org.neboa.datasets.internal.tables.spill;

import java.util.function.Predicate;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.api.tensor.Philox;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextRows;

/**
 * Picks the rows that decide a file's column types: all of them while their text fits in a budget,
 * and after that ever fewer, from all over the rest of the file.
 */
public final class Survey implements Predicate<TextRows> {
  /** About what the heap holds for each distinct cell, and for each row's line number. */
  private static final int DISTINCT_BYTES = 220;

  private static final int ROW_BYTES = 16;

  /** The n-th row past the budget is kept with the chance k / (k + n), where k is at most this. */
  private static final int DENSEST = 20_000;

  private final long budget;
  private final Philox draws = new Philox(0, 0);
  private long seen;
  private long whole;

  /** For a budget in bytes. The later rows add about a third to it. */
  public Survey(long budget) {
    this.budget = budget;
  }

  @Override
  public boolean test(TextRows kept) {
    if (++seen * kept.columns().size() > Table.MAX_CELLS) {
      throw new InputException("the table passes the limit of " + Table.MAX_CELLS + " cells");
    }
    if (whole == seen - 1 && (seen % 16 != 0 || bytes(kept) <= budget)) {
      whole++;
      return true;
    }
    long k = Math.min(DENSEST, whole / 20 + 1);
    return Math.floorMod(draws.bits(seen), k + seen - whole) < k;
  }

  /** How many rows the file has, once it is read. */
  public int rows() {
    return (int) seen;
  }

  private static long bytes(TextRows rows) {
    long bytes = (long) ROW_BYTES * rows.size();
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
