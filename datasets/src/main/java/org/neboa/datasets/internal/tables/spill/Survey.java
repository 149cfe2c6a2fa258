package org.neboa.datasets.internal.tables.spill;

import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.api.tensor.Philox;
import org.neboa.datasets.internal.tables.cells.BatchSource;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.RawColumn;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextRows;

/**
 * Picks the rows that decide a file's column types: all while their cells fit in a budget, then
 * ever fewer from all over the rest of the file, and any that have {@link TellingCells}.
 */
public final class Survey {
  /** About what the heap holds for a listed cell. */
  private static final long LISTED_BYTES = 220;

  /** The n-th row past the budget is kept with the chance k / (k + n), where k is at most this. */
  private static final int DENSEST = 20_000;

  // A long table also needs room for a fit's copies of each cell, and its arrays over the rows.
  private static final int FITTED_CELL_BYTES = 8;
  private static final int FITTED_ROW_BYTES = 32;
  private static final int FIRST_ROWS = 1024;
  private static final int LATER_SAMPLE = 16;

  /** By the index of each column whose cells might all differ, and might all be listed. */
  private final Map<Integer, Repeats> repeats = new HashMap<>();

  private final long budget;
  private int counted;
  private long seen;

  /** For a budget in bytes. The later rows add about a third to it. */
  public Survey(long budget) {
    this.budget = budget;
  }

  /** Reads to the end of a file, and returns the block, which gains the rows that are kept. */
  public TextRows read(BatchSource source, TextRows kept) throws IOException {
    int width = kept.layout().width();
    int batch = (int) Math.max(16, Math.min(1 << 20, budget / (LISTED_BYTES * width)));
    boolean more = source.read(kept, Math.min(batch, FIRST_ROWS));
    IntStream.range(0, more ? width : 0)
        .filter(i -> mayBeListed(kept.allColumns().get(i)))
        .forEach(i -> repeats.put(i, new Repeats()));
    for (long room = room(kept); more && room > 0; room = room(kept)) {
      more = source.read(kept, (int) Math.min(batch, 16 + room / (LISTED_BYTES * width)));
    }
    seen = kept.size();
    if (more) {
      thin(source, kept, Math.max(16, Math.min(batch / 4, 1 << 16)));
    }
    return kept;
  }

  /** How many rows the file has, once it is read. */
  public int rows() {
    return (int) seen;
  }

  private void thin(BatchSource source, TextRows kept, int batch) throws IOException {
    int whole = kept.size();
    TellingCells telling = new TellingCells(kept);
    Philox draws = new Philox(0, 0);
    long k = Math.min(DENSEST, whole / 20 + 1);
    TextRows lastRow = new TextRows(kept.layout());
    for (TextRows rows = new TextRows(kept.layout(), LATER_SAMPLE);
        source.read(rows, batch);
        rows = new TextRows(kept.layout(), LATER_SAMPLE)) {
      if ((seen + rows.size()) * kept.columns().size() > Table.MAX_CELLS) {
        throw new InputException("the table passes the limit of " + Table.MAX_CELLS + " cells");
      }
      countRepeats(rows, 0);
      BitSet chosen = telling.rowsOf(rows);
      for (int row = 0; row < rows.size(); row++) {
        if (Math.floorMod(draws.bits(++seen), k + seen - whole) < k) {
          chosen.set(row);
        }
      }
      kept.addAll(rows, chosen.stream());
      if (rows.size() > 0) {
        lastRow = rows.cut(chosen.get(rows.size() - 1) ? rows.size() : rows.size() - 1);
      }
    }
    // In a sorted file it has the greatest identifier, which stand-ins must pass.
    kept.addAll(lastRow, IntStream.range(0, lastRow.size()));
    if (kept.size() < seen) {
      repeats.forEach((i, own) -> kept.allColumns().get(i).setDistinctShare(own::distinctShare));
    }
  }

  /** Amounts and times are read from a sample, and cells that repeat much take little room. */
  private static boolean mayBeListed(TextColumn column) {
    long cells = column.count();
    boolean areAmounts =
        column.any(cell -> cell.number.isNumber() && cell.number.value() % 1 != 0)
            && 10 * column.count(cell -> cell.form.hasDigits() && !cell.form.isComputed()) < cells;
    boolean areTimes = column.filled().limit(1).anyMatch(cell -> Cells.isTime(cell.text));
    return !areAmounts && !areTimes && (column.isSampled() || 2 * column.filled().count() >= cells);
  }

  /** The bytes that are left. Repeats are not counted while there is room even with none. */
  private long room(TextRows rows) {
    long fitted = FITTED_ROW_BYTES + (long) FITTED_CELL_BYTES * rows.columns().size();
    long toFit = rows.size() > Table.SAMPLE_ROWS ? fitted : 0;
    long left = budget - (Long.BYTES + toFit) * rows.size();
    for (TextColumn column : rows.allColumns()) {
      left -= column.raw().bytes(rows.size());
    }
    long withNoRepeats = left - LISTED_BYTES * repeats.size() * rows.size();
    if (withNoRepeats > budget / 2) {
      return withNoRepeats;
    }
    countRepeats(rows, counted);
    counted = rows.size();
    return left - LISTED_BYTES * repeats.values().stream().mapToLong(Repeats::distinct).sum();
  }

  private void countRepeats(TextRows rows, int from) {
    repeats.forEach((column, own) -> own.add(rows.raw(column), from, rows.size()));
  }

  /**
   * How often a column's values repeat in a whole file. Some of its rows would show too few
   * repeats, so this counts every row of some values: those whose hashes start with enough zeros.
   */
  private static final class Repeats {
    private static final int MOST_VALUES = 4000;

    private final Map<Long, int[]> rows = new HashMap<>();
    private int zeros;

    void add(RawColumn cells, int from, int to) {
      for (int row = from; row < to; row++) {
        long hash = new SplittableRandom(cells.hash(row)).nextLong();
        if (Long.numberOfLeadingZeros(hash) >= zeros
            && (cells.form(row).hasDigits() || !Cells.isBlank(cells.text(row)))) {
          rows.computeIfAbsent(hash, first -> new int[1])[0]++;
          if (rows.size() > MOST_VALUES) {
            zeros++;
            rows.keySet().removeIf(known -> Long.numberOfLeadingZeros(known) < zeros);
          }
        }
      }
    }

    /** About how many different values there are. */
    long distinct() {
      return (long) rows.size() << zeros;
    }

    /** The number of different values for each filled cell. */
    double distinctShare() {
      return (double) rows.size()
          / (double) rows.values().stream().mapToLong(count -> count[0]).sum();
    }
  }
}
