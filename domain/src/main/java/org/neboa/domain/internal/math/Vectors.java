package org.neboa.domain.internal.math;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;

/** Small operations on plain arrays, and on float64 matrices. */
public final class Vectors {
  private Vectors() {}

  public static double[] filled(int length, double value) {
    double[] values = new double[length];
    Arrays.fill(values, value);
    return values;
  }

  public static double[] of(int length, IntToDoubleFunction entry) {
    double[] values = new double[length];
    Arrays.setAll(values, entry);
    return values;
  }

  public static int[] ints(int length, IntUnaryOperator entry) {
    int[] values = new int[length];
    Arrays.setAll(values, entry);
    return values;
  }

  public static <T> List<T> list(int length, IntFunction<T> entry) {
    return IntStream.range(0, length).mapToObj(entry).toList();
  }

  /** A compensated sum of this many terms. */
  public static double sum(int count, IntToDoubleFunction term) {
    return IntStream.range(0, count).mapToDouble(term).sum();
  }

  /** A matrix of one column. */
  public static Array column(int length, IntToDoubleFunction value) {
    return Array.of(Shape.of(length, 1), of(length, value));
  }

  public static Array matrix(int rows, int columns, MatrixEntries entries) {
    Shape shape = Shape.of(rows, columns);
    return Array.of(shape, of(shape.size(), i -> entries.at(i / columns, i % columns)));
  }

  public static Array ofRows(int count, IntFunction<double[]> row) {
    double[][] rows = IntStream.range(0, count).mapToObj(row).toArray(double[][]::new);
    return Array.of(Shape.of(count, rows[0].length), Doubles.concat(rows));
  }

  public static double[] row(Array matrix, int row) {
    int width = matrix.shape().extent(1);
    return of(width, i -> matrix.get(row * width + i));
  }

  public static Array map(Array array, DoubleUnaryOperator change) {
    return Array.of(array.shape(), Arrays.stream(array.toDoubles()).map(change).toArray());
  }

  /** Where each of some parts starts when they lie end to end, and then their total size. */
  public static int[] starts(int parts, IntUnaryOperator size) {
    int[] starts = new int[parts + 1];
    for (int i = 0; i < parts; i++) {
      starts[i + 1] = Math.addExact(starts[i], size.applyAsInt(i));
    }
    return starts;
  }

  /** 0, 1, ... up to length - 1. */
  public static int[] range(int length) {
    int[] indices = new int[length];
    for (int i = 0; i < length; i++) {
      indices[i] = i;
    }
    return indices;
  }

  /** The indices below {@code length} that pass a test. */
  public static int[] where(int length, IntPredicate test) {
    int[] passing = new int[Math.min(length, 1024)];
    int count = 0;
    for (int i = 0; i < length; i++) {
      passing = count < passing.length ? passing : Arrays.copyOf(passing, 2 * count);
      passing[count] = i;
      count += test.test(i) ? 1 : 0;
    }
    return Arrays.copyOf(passing, count);
  }

  /** How many of these distinct, ascending values are less than x. */
  public static int countBelow(double[] ascending, double x) {
    int at = 0;
    // Halving with no branch on the values, which could not be predicted.
    for (int left = ascending.length; left > 0; left >>= 1) {
      int middle = at + (left >> 1);
      at = ascending[middle] >= x ? at : middle + (left & 1);
    }
    return at;
  }

  /** Where x is among these distinct, ascending values, or -1. */
  public static int indexOf(double[] ascending, double x) {
    int at = countBelow(ascending, x);
    return at < ascending.length && ascending[at] == x ? at : -1;
  }

  /** The nearest number from low to high. NaN stays NaN. */
  public static double clamp(double x, double low, double high) {
    return x < low ? low : x > high ? high : x;
  }

  /** The first index of the largest value. */
  public static int argmax(double[] values) {
    int best = 0;
    for (int i = 1; i < values.length; i++) {
      best = values[i] > values[best] ? i : best;
    }
    return best;
  }

  /** The indices of the greatest values, greatest first, among those indices that pass a test. */
  public static int[] greatest(double[] values, int most, IntPredicate among) {
    return IntStream.range(0, values.length)
        .filter(among)
        .boxed()
        .sorted(Comparator.comparingDouble(i -> -values[i]))
        .limit(most)
        .mapToInt(i -> i)
        .toArray();
  }

  /** Two sums run side by side, since each addition waits for the one before. */
  public static double dot(double[] a, double[] b) {
    double even = 0;
    double odd = a.length % 2 == 0 ? 0 : a[a.length - 1] * b[a.length - 1];
    for (int i = 0; i + 1 < a.length; i += 2) {
      even += a[i] * b[i];
      odd += a[i + 1] * b[i + 1];
    }
    return even + odd;
  }

  /** The entries at some indices. */
  public static double[] at(double[] values, int[] indices) {
    return of(indices.length, i -> values[indices[i]]);
  }
}
