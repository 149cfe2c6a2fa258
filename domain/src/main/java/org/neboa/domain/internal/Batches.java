package org.neboa.domain.internal;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;

/** Takes rows through a program in batches of a few fixed sizes, so that few are compiled. */
public final class Batches {
  private static final int[] SIZES = {1, 16, 64, 256};

  /** Gives an array whose first axis is the batch's rows. */
  @FunctionalInterface
  public interface Work {
    Array run(int index, Array rows);
  }

  /** Makes the batch with this index. */
  @FunctionalInterface
  public interface Source {
    double[][] rows(int index, int size);
  }

  private Batches() {}

  /** A table of the first {@code count} rows that a source makes. */
  public static Table generate(Schema schema, int count, Source source) {
    if (count < 0) {
      throw new InputException("the number of rows must not be negative, but it is " + count);
    }
    Table.Builder table = new Table.Builder(schema, count);
    int size = sizeFor(count);
    for (int first = 0; first < count; first += size) {
      Arrays.stream(source.rows(first / size, size)).limit(count - first).forEach(table::add);
    }
    return table.build();
  }

  /** The size of every batch when there are this many rows in all. */
  private static int sizeFor(int rows) {
    return Arrays.stream(SIZES)
        .filter(size -> size >= rows)
        .findFirst()
        .orElse(SIZES[SIZES.length - 1]);
  }

  /** The results of all batches, end to end. The last is filled with copies of a row, then cut. */
  public static double[] collect(Table table, DType type, Work work) {
    int rows = table.rows();
    int size = sizeFor(rows);
    double[] collected = new double[0];
    for (int first = 0; first < rows; first += size) {
      int[] indices =
          IntStream.range(first, first + size).map(row -> Math.min(row, rows - 1)).toArray();
      double[] result = work.run(first / size, table.toArray(indices, type)).toDoubles();
      int perRow = result.length / size;
      if (first == 0) {
        collected = new double[Math.multiplyExact(rows, perRow)];
      }
      System.arraycopy(result, 0, collected, first * perRow, Math.min(size, rows - first) * perRow);
    }
    return collected;
  }
}
