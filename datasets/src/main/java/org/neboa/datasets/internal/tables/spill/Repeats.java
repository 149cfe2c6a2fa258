package org.neboa.datasets.internal.tables.spill;

import java.util.TreeMap;
import org.neboa.api.Fingerprints;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.TextColumn;

/**
 * How often a column's values repeat in a whole file. Some of its rows would show too few repeats,
 * so this counts every row of some values: those with the lowest hashes.
 */
final class Repeats {
  private static final int VALUES = 2000;

  private final TreeMap<Double, Integer> rows = new TreeMap<>();

  Repeats(TextColumn kept) {
    kept.filled().forEach(cell -> add(cell.text, cell.count()));
  }

  void add(String cell, int count) {
    double hash = Fingerprints.of(cell);
    if (!Cells.isBlank(cell) && (rows.size() < VALUES || hash <= rows.lastKey())) {
      rows.merge(hash, count, Integer::sum);
      if (rows.size() > VALUES) {
        rows.pollLastEntry();
      }
    }
  }

  /** The number of different values for each filled cell. */
  double distinctShare() {
    return (double) rows.size() / (double) rows.values().stream().mapToLong(count -> count).sum();
  }
}
