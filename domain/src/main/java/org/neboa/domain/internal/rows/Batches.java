package org.neboa.domain.internal.rows;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.InputException;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.internal.HeapBudget;
import org.neboa.api.internal.binding.CellException;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Shape;

/** Takes rows through a program in batches of a few fixed sizes, so that few are compiled. */
public final class Batches {
  /** What a blank bit is inside a tensor; NaN would spread through every product. */
  public static final double BLANK = 0.5;

  private static final int LARGEST = 256;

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
    return map(table, encoder, size(table), Optional.empty(), batch -> batch);
  }

  /**
   * Each batch's result, in order. Here and below, where there is an engine, it may work on several
   * batches at once, so the encoder and the work must be thread-safe.
   */
  public static <T> Stream<T> map(
      Table table, Encoder encoder, Engine engine, Function<Batch, T> work) {
    return map(table, encoder, size(table), Optional.of(engine), work);
  }

  private static <T> Stream<T> map(
      Table table, Encoder encoder, int size, Optional<Engine> engine, Function<Batch, T> work) {
    int rows = table.rows();
    IntFunction<T> job =
        index -> {
          int first = index * size;
          int[] indices = new int[size];
          Arrays.setAll(indices, r -> Math.min(first + r, rows - 1));
          Array encoded = encoder.encode(table, indices);
          return work.apply(new Batch(index, first, encoded, Math.min(size, rows - first)));
        };
    int count = (rows + size - 1) / size;
    return engine.isPresent()
        ? engine.get().backend().sideBySide(count, job)
        : IntStream.range(0, count).mapToObj(job);
  }

  /** The results of all batches end to end, where each result's first axis is its batch's rows. */
  public static double[] collect(Table table, Encoder encoder, Function<Batch, Array> work) {
    return collect(table, encoder, LARGEST, work);
  }

  /** The same, with at most {@code largest} rows in a batch. */
  public static double[] collect(
      Table table, Encoder encoder, int largest, Function<Batch, Array> work) {
    return collect(table, encoder, largest, Optional.empty(), new Progress.Task() {}, work);
  }

  /** The same on an engine. The task advances by the rows, on the calling thread. */
  public static double[] collect(
      Table table, Encoder encoder, Engine engine, Progress.Task task, Function<Batch, Array> job) {
    return collect(table, encoder, LARGEST, Optional.of(engine), task, job);
  }

  private static double[] collect(
      Table table,
      Encoder encoder,
      int largest,
      Optional<Engine> engine,
      Progress.Task task,
      Function<Batch, Array> work) {
    record Done(int count, Array padded) {}
    Function<Batch, Done> job = batch -> new Done(batch.count, work.apply(batch));
    Function<Done, DoubleStream> unpadded =
        done -> {
          int width = done.padded.shape().size() / done.padded.shape().extent(0);
          task.advance(done.count);
          return Arrays.stream(done.padded.toDoubles(), 0, done.count * width);
        };
    return shrinkingToFit(
        Math.min(largest, size(table)),
        size -> map(table, encoder, size, engine, job).flatMapToDouble(unpadded).toArray());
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
    return fill(table, encoder, Optional.empty(), work);
  }

  public static Table fill(
      Table table, Encoder encoder, Engine engine, Function<Batch, Array> work) {
    return fill(table, encoder, Optional.of(engine), work);
  }

  private static Table fill(
      Table table, Encoder encoder, Optional<Engine> engine, Function<Batch, Array> work) {
    return shrinkingToFit(
        size(table),
        size -> {
          Table.Builder result = new Table.Builder(table.schema(), table.rows());
          map(table, encoder, size, engine, batch -> filled(table, batch, work.apply(batch)))
              .forEach(result::addAll);
          return result.build();
        });
  }

  private static Table filled(Table table, Batch batch, Array drawn) {
    int width = table.width();
    Table.Builder result = new Table.Builder(table.schema(), batch.count);
    for (int r = 0; r < batch.count; r++) {
      double[] row = table.row(batch.first + r);
      for (int column = 0; column < width; column++) {
        row[column] = Double.isNaN(row[column]) ? drawn.get(r * width + column) : row[column];
      }
      try {
        result.add(row);
      } catch (CellException refused) {
        throw new CellException(batch.first + r, refused.column(), refused.problem());
      }
    }
    return result.build();
  }

  private static int size(Table table) {
    return IntStream.of(1, 16, 64).filter(size -> size >= table.rows()).findFirst().orElse(LARGEST);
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
