package org.neboa.domain.internal.rows;

import java.util.Arrays;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.api.internal.HeapBudget;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Shape;

/** Takes rows through a program in batches of a few fixed sizes, so that few are compiled. */
public final class Batches {
  /** What a blank bit is inside a tensor; NaN would spread through every product. */
  public static final double BLANK = 0.5;

  private static final int[] SIZES = {1, 16, 64, 256};

  /** Turns the rows at some indices into the array that a program takes. */
  @FunctionalInterface
  public interface Encoder {
    Array encode(Table rows, int[] indices);
  }

  /**
   * One batch.
   *
   * @param first the index of its first row in the table
   * @param count how many of its rows are the table's; the rest are copies of the last
   */
  public record Batch(int index, int first, Array rows, int count) {
    public int size() {
      return rows.shape().extent(0);
    }
  }

  private Batches() {}

  /** Cells as they are, with {@link #BLANK} for a blank bit. */
  public static Encoder bits(DType type) {
    return (rows, indices) -> rows.toArray(indices, type, BLANK);
  }

  public static Stream<Batch> of(Table table, Encoder encoder) {
    return of(table, encoder, size(table));
  }

  private static Stream<Batch> of(Table table, Encoder encoder, int size) {
    int rows = table.rows();
    return IntStream.range(0, (rows + size - 1) / size)
        .mapToObj(
            index -> {
              int first = index * size;
              int[] indices =
                  IntStream.range(first, first + size)
                      .map(row -> Math.min(row, rows - 1))
                      .toArray();
              return new Batch(
                  index, first, encoder.encode(table, indices), Math.min(size, rows - first));
            });
  }

  /** The results of all batches end to end, where each result's first axis is its batch's rows. */
  public static double[] collect(Table table, Encoder encoder, Function<Batch, Array> work) {
    return collect(table, encoder, Integer.MAX_VALUE, work);
  }

  /** The same, with at most {@code largest} rows in a batch. */
  public static double[] collect(
      Table table, Encoder encoder, int largest, Function<Batch, Array> work) {
    Function<Batch, DoubleStream> unpadded =
        batch -> {
          Array result = work.apply(batch);
          return Arrays.stream(
              result.toDoubles(),
              0,
              batch.count() * (result.shape().size() / result.shape().extent(0)));
        };
    return shrinkingToFit(
        Math.min(largest, size(table)),
        size -> of(table, encoder, size).flatMapToDouble(unpadded).toArray());
  }

  /** As {@link #collect}, for results that are a matrix. */
  public static Array matrix(Table table, Encoder encoder, Function<Batch, Array> work) {
    if (table.rows() == 0) {
      throw new InputException("there are no rows");
    }
    double[] values = collect(table, encoder, work);
    return Array.of(Shape.of(table.rows(), values.length / table.rows()), values);
  }

  /** The table with its blanks taken from the rows that each batch becomes. */
  public static Table fill(Table table, Encoder encoder, Function<Batch, Array> work) {
    return shrinkingToFit(size(table), size -> fill(table, of(table, encoder, size), work));
  }

  private static Table fill(Table table, Stream<Batch> batches, Function<Batch, Array> work) {
    Table.Builder result = new Table.Builder(table.schema(), table.rows());
    int width = table.width();
    batches.forEach(
        batch -> {
          double[] cells = work.apply(batch).toDoubles();
          for (int r = 0; r < batch.count(); r++) {
            double[] row = table.row(batch.first() + r);
            for (int column = 0; column < width; column++) {
              row[column] = Double.isNaN(row[column]) ? cells[r * width + column] : row[column];
            }
            result.add(row);
          }
        });
    return result.build();
  }

  private static int size(Table table) {
    return Arrays.stream(SIZES)
        .filter(size -> size >= table.rows())
        .findFirst()
        .orElse(SIZES[SIZES.length - 1]);
  }

  /** A large model that was trained in small batches may have no room for larger ones. */
  private static <T> T shrinkingToFit(int size, IntFunction<T> workInBatchesOf) {
    try {
      return workInBatchesOf.apply(size);
    } catch (Shape.TooLargeException | HeapBudget.TooSmallException tooLarge) {
      if (size == 1) {
        throw tooLarge;
      }
      return shrinkingToFit(Math.max(1, size / 4), workInBatchesOf);
    }
  }
}
