package org.neboa.domain.internal.math;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;

/** Builds float64 arrays from their entries. */
public final class Matrices {
  private Matrices() {}

  public static Array of(int rows, int columns, MatrixEntries entries) {
    Shape shape = Shape.of(rows, columns);
    return Array.of(shape, Vectors.of(shape.size(), at -> entries.at(at / columns, at % columns)));
  }

  public static Array ofRows(int count, IntFunction<double[]> row) {
    double[][] rows = IntStream.range(0, count).mapToObj(row).toArray(double[][]::new);
    return Array.of(Shape.of(count, rows[0].length), Doubles.concat(rows));
  }

  public static double[] row(Array matrix, int row) {
    int width = matrix.shape().extent(1);
    return Vectors.of(width, i -> matrix.get(row * width + i));
  }

  public static Array map(Array array, DoubleUnaryOperator change) {
    return Array.of(array.shape(), Arrays.stream(array.toDoubles()).map(change).toArray());
  }
}
