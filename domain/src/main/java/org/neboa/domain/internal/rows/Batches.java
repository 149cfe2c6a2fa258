package org.neboa.domain.internal.rows;

import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.internal.HeapBudget;
import org.neboa.api.internal.binding.CellException;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.math.Vectors;

/**
 * Takes rows through a program in batches of a few fixed sizes, so that few are compiled.
 *
 * @param engine if there is one, it may work on several batches at once
 */
public record Batches(Table table, Encoder encoder, int size, Optional<Engine> engine) {
  /** What a blank bit is inside a tensor; NaN would spread through every product. */
  public static final double BLANK = 0.5;

  private static final int LARGEST = 256;

  /** Turns the rows at some indices into the array that a program takes. */
  public interface Encoder {
    Array encode(Table rows, int[] indices);
  }

  /** From row {@code first} of the table. After {@code count} rows come copies of the last. */
  public record Batch(int index, int first, Array rows, int count) {
    public int size() {
      return rows.shape().extent(0);
    }
  }

  /** Cells as they are, with {@link #BLANK} for a blank bit. */
  public static Encoder bits(DType type) {
    return (rows, indices) -> rows.toArray(indices, type, BLANK);
  }

  public static Batches of(Table table, Encoder encoder) {
    int size = IntStream.of(1, 16, 64).filter(n -> n >= table.rows()).findFirst().orElse(LARGEST);
    return new Batches(table, encoder, size, Optional.empty());
  }

  public Batches atMost(int rows) {
    return new Batches(table, encoder, Math.min(size, rows), engine);
  }

  /** Side by side on an engine's threads, for an encoder and work that are thread-safe. */
  public Batches on(Engine threads) {
    return new Batches(table, encoder, size, Optional.of(threads));
  }

  /**
   * The same in batches as large as the backend likes. This is for work without random numbers,
   * which belong to a batch and must not depend on the backend.
   */
  public Batches scoredOn(Engine threads) {
    int rows = size;
    while (rows >= LARGEST && 4 * rows <= Math.min(table.rows(), threads.backend().batchRows())) {
      rows *= 4;
    }
    return new Batches(table, encoder, rows, Optional.of(threads));
  }

  /** Each batch's result, in order. */
  public <T> Stream<T> map(Function<Batch, T> work) {
    int rows = table.rows();
    IntFunction<T> job =
        index -> {
          int first = index * size;
          Array encoded =
              encoder.encode(table, Vectors.ints(size, r -> Math.min(first + r, rows - 1)));
          return work.apply(new Batch(index, first, encoded, Math.min(size, rows - first)));
        };
    int count = (rows + size - 1) / size;
    return engine.isPresent()
        ? engine.get().backend().sideBySide(count, job)
        : IntStream.range(0, count).mapToObj(job);
  }

  public Stream<Batch> stream() {
    return map(batch -> batch);
  }

  /** The results of all batches end to end, where each result's first axis is its batch's rows. */
  public double[] collect(Function<Batch, Array> work) {
    return collect(new Progress.Task() {}, work);
  }

  /** The task advances by the rows, on the calling thread. */
  public double[] collect(Progress.Task task, Function<Batch, Array> work) {
    record Done(int count, Array padded) {}
    Function<Batch, Done> job = batch -> new Done(batch.count, work.apply(batch));
    Function<Done, DoubleStream> unpadded =
        done -> {
          int width = done.padded.shape().size() / done.padded.shape().extent(0);
          task.advance(done.count);
          return Arrays.stream(done.padded.toDoubles(), 0, done.count * width);
        };
    return shrinkingToFit(batches -> batches.map(job).flatMapToDouble(unpadded).toArray());
  }

  /** As {@link #collect}, for results that are a matrix. */
  public Array matrix(Function<Batch, Array> work) {
    Refuse.when(table.rows() == 0, "there are no rows");
    double[] values = collect(work);
    return Array.of(Shape.of(table.rows(), values.length / table.rows()), values);
  }

  /** The table with its blanks taken from the rows that each batch becomes. */
  public Table fill(Function<Batch, Array> work) {
    return shrinkingToFit(
        batches -> {
          Table.Builder result = new Table.Builder(table.schema(), table.rows());
          batches.map(batch -> filled(batch, work.apply(batch))).forEach(result::addAll);
          return result.build();
        });
  }

  private Table filled(Batch batch, Array drawn) {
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

  /** A large model that was trained in small batches may have no room for larger ones. */
  private <T> T shrinkingToFit(Function<Batches, T> work) {
    try {
      return work.apply(this);
    } catch (Shape.TooLargeException | HeapBudget.TooSmallException tooLarge) {
      if (size == 1) {
        throw tooLarge;
      }
      return atMost(Math.max(1, size / 4)).shrinkingToFit(work);
    }
  }
}
