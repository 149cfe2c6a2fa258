package org.neboa.datasets.internal.tables.spill;

import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.RawColumn;

/**
 * How often a column's values repeat in a whole file. Some of its rows would show too few repeats,
 * so this counts every row of some values: those whose hashes start with enough zeros.
 */
final class Repeats {
  private static final int MOST_VALUES = 4000;

  private final Map<Long, int[]> rows = new HashMap<>();
  private int zeros;

  /** Counts a range of rows. */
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
