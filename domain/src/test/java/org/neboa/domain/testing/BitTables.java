package org.neboa.domain.testing;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.neboa.api.Schema;
import org.neboa.api.Table;

/** Tables of bits for tests. */
public final class BitTables {
  private BitTables() {}

  /** Every row of a schema; row i spells i, lowest bit first. */
  public static Table all(Schema schema) {
    double[][] rows = new double[1 << schema.width()][schema.width()];
    for (int row = 0; row < rows.length; row++) {
      int number = row;
      Arrays.setAll(rows[row], column -> (number >> column) & 1);
    }
    return Table.of(schema, rows);
  }

  /** The index of a row in {@link #all}. */
  public static int index(double[] row) {
    return IntStream.range(0, row.length).map(column -> (int) row[column] << column).sum();
  }

  /**
   * A Markov chain: the first bit is 1 three times in ten, and each repeats the last with this
   * chance.
   */
  public static Table chain(int rows, int columns, double repeat, long seed) {
    Random random = new Random(seed);
    double[][] cells = new double[rows][columns];
    for (double[] row : cells) {
      row[0] = random.nextDouble() < 0.3 ? 1 : 0;
      for (int i = 1; i < columns; i++) {
        row[i] = random.nextDouble() < repeat ? row[i - 1] : 1 - row[i - 1];
      }
    }
    return Table.of(cells);
  }
}
