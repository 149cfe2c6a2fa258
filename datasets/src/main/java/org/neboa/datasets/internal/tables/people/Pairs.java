package org.neboa.datasets.internal.tables.people;

import java.util.BitSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.TextColumn;

/**
 * How two columns' values go together, in the rows that have both.
 *
 * @param pairs how many different pairs there are of a key and a value
 */
record Pairs(int rows, int pairs, int keys, int values) {
  /** Some people share a name, and some change their number. */
  private static final double PAIRS_FOR_A_VALUE = 1.1;

  /** For a key that hardly repeats nothing is counted, since it can decide nothing. */
  static Pairs of(TextColumn key, TextColumn value, int size) {
    if (key.listAll().count(cell -> true) - key.filled().count() < CellShapes.LEAST_KEYS) {
      return new Pairs(0, 0, 0, 0);
    }
    value.listAll();
    BitSet keys = new BitSet();
    BitSet values = new BitSet();
    LongStream.Builder both = LongStream.builder();
    for (int row = 0; row < size; row++) {
      DistinctCell own = key.at(row);
      DistinctCell other = value.at(row);
      if (!own.isBlank() && !other.isBlank()) {
        keys.set(own.index);
        values.set(other.index);
        both.add((long) own.index << 32 | other.index);
      }
    }
    long[] sorted = both.build().sorted().toArray();
    long pairs =
        IntStream.range(0, sorted.length).filter(i -> i == 0 || sorted[i] != sorted[i - 1]).count();
    return new Pairs(sorted.length, (int) pairs, keys.cardinality(), values.cardinality());
  }

  /** Whether each key has one value. Keys that hardly repeat do so whatever they are. */
  boolean keyDecides() {
    return rows - pairs >= CellShapes.LEAST_KEYS
        && rows >= 1.5 * pairs
        && pairs <= PAIRS_FOR_A_VALUE * keys;
  }

  boolean areOneToOne() {
    return keyDecides() && pairs <= PAIRS_FOR_A_VALUE * values;
  }
}
