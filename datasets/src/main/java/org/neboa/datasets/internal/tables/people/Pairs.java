package org.neboa.datasets.internal.tables.people;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.neboa.datasets.internal.tables.cells.TextColumn;

/**
 * How two columns' values go together, in the rows that have both.
 *
 * @param pairs how many different pairs there are of a key and a value
 */
record Pairs(int rows, int pairs, int keys, int values) {
  /** Some people share a name, and some change their number. */
  private static final double PAIRS_FOR_A_VALUE = 1.1;

  static Pairs of(TextColumn key, TextColumn value, int size) {
    key.listAll();
    value.listAll();
    int[] both =
        IntStream.range(0, size)
            .filter(row -> !key.at(row).isBlank() && !value.at(row).isBlank())
            .toArray();
    ToIntFunction<IntToLongFunction> different =
        cell -> {
          long[] sorted = Arrays.stream(both).mapToLong(cell).sorted().toArray();
          return (int)
              IntStream.range(0, sorted.length)
                  .filter(i -> i == 0 || sorted[i] != sorted[i - 1])
                  .count();
        };
    return new Pairs(
        both.length,
        different.applyAsInt(row -> (long) key.indexAt(row) << 32 | value.indexAt(row)),
        different.applyAsInt(key::indexAt),
        different.applyAsInt(value::indexAt));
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
