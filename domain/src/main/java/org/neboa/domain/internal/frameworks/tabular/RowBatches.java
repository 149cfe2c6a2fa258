package org.neboa.domain.internal.frameworks.tabular;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.neboa.api.Progress;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.math.Vectors;

/** Work on rows, a batch at a time. */
public final class RowBatches {
  public static final int SIZE = 512;

  private RowBatches() {}

  /** Some rows' indices, a batch at a time. */
  static List<int[]> of(int[] rows) {
    return Lists.partition(Ints.asList(rows), SIZE).stream().map(Ints::toArray).toList();
  }

  /** The rows at some indices, which are not copied. */
  public static double[][] select(double[][] rows, int[] indices) {
    return Arrays.stream(indices).mapToObj(r -> rows[r]).toArray(double[][]::new);
  }

  public static double[][] copies(double[][] rows) {
    return Arrays.stream(rows).map(double[]::clone).toArray(double[][]::new);
  }

  /** The work's result for each batch of some rows' indices. Several may be under way at once. */
  static <T> Stream<T> map(int[] rows, Engine engine, Function<int[], T> work) {
    List<int[]> batches = of(rows);
    return engine.backend().sideBySide(batches.size(), i -> work.apply(batches.get(i)));
  }

  /** The same for each batch of the rows themselves. */
  public static <T> Stream<T> mapRows(
      double[][] rows, Engine engine, Function<double[][], T> work) {
    return map(Vectors.range(rows.length), engine, batch -> work.apply(select(rows, batch)));
  }

  /** A result for each row, worked out in such batches. */
  public static <T> List<T> results(
      double[][] rows, Engine engine, Function<double[][], List<T>> work) {
    return mapRows(rows, engine, work).flatMap(List::stream).toList();
  }

  /** The same for numbers. */
  static double[] numbers(
      double[][] rows, Engine engine, Progress.Task task, Function<double[][], double[]> work) {
    return mapRows(rows, engine, work)
        .peek(numbers -> task.advance(numbers.length))
        .flatMapToDouble(Arrays::stream)
        .toArray();
  }
}
