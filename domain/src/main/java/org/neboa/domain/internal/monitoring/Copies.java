package org.neboa.domain.internal.monitoring;

import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import org.neboa.api.Column;
import org.neboa.api.Fingerprints;
import org.neboa.api.Table;
import org.neboa.domain.internal.monitoring.ShareChange.Share;

/**
 * Counts the rows that repeat an earlier one, in bounded memory. It keeps only the rows with the
 * lowest hashes, which are a random sample that has every copy of each of its members.
 */
record Copies(NavigableMap<Long, Long> countOfHash) {
  private static final int KEPT = 4096;

  /** Rows are equal if their cells are, and their fingerprints in some withheld columns. */
  static Copies of(Table rows, List<IntToDoubleFunction> withheld) {
    // A new label's index depends on the other rows of its block.
    List<List<String>> labels = rows.schema().columns().stream().map(Column::labels).toList();
    Copies copies = new Copies(new TreeMap<>());
    for (int r = 0; r < rows.rows(); r++) {
      long hash = 0;
      for (int i = 0; i < labels.size(); i++) {
        double cell = rows.get(r, i);
        hash =
            Fingerprints.mixed(
                hash,
                labels.get(i).isEmpty() || Double.isNaN(cell)
                    ? cell
                    : labels.get(i).get((int) cell).hashCode());
      }
      for (IntToDoubleFunction column : withheld) {
        hash = Fingerprints.mixed(hash, column.applyAsDouble(r));
      }
      copies.add(hash, 1);
    }
    return copies;
  }

  Copies plus(Copies other) {
    Copies both = new Copies(new TreeMap<>(countOfHash));
    other.countOfHash.forEach(both::add);
    return both;
  }

  /** The repeats among the rows that were kept. */
  Share repeats() {
    double rows = countOfHash.values().stream().mapToDouble(Long::doubleValue).sum();
    return new Share(rows - countOfHash.size(), rows);
  }

  private void add(long hash, long count) {
    if (countOfHash.size() < KEPT || hash <= countOfHash.lastKey()) {
      countOfHash.merge(hash, count, Long::sum);
      if (countOfHash.size() > KEPT) {
        countOfHash.pollLastEntry();
      }
    }
  }
}
