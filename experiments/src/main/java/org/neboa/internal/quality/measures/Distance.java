package org.neboa.internal.quality.measures;

import java.util.Arrays;
import java.util.function.DoubleToIntFunction;
import java.util.stream.Stream;
import org.neboa.internal.quality.rows.Sample;

/**
 * A distance from 0 to 1 between two samples' distributions.
 *
 * @param bias what chance adds on average, where the limit for the distance does not allow for it
 */
public record Distance(double value, double bias) {
  /** Kolmogorov-Smirnov for numbers, with blanks above them all; total variation for labels. */
  public static Distance ofColumn(Sample first, Sample second, int column) {
    double[] a = first.cells(column);
    double[] b = second.cells(column);
    return first.column(column).isNumeric() ? kolmogorovSmirnov(a, b) : ofLabels(a, b);
  }

  private static Distance kolmogorovSmirnov(double[] first, double[] second) {
    double[] a = Arrays.stream(first).sorted().toArray();
    double[] b = Arrays.stream(second).sorted().toArray();
    double widest = 0;
    int i = 0;
    int j = 0;
    while (i < a.length && j < b.length) {
      // Double.compare, like sorting, puts NaN last and finds it equal to itself.
      double next = Double.compare(a[i], b[j]) < 0 ? a[i] : b[j];
      while (i < a.length && Double.compare(a[i], next) == 0) {
        i++;
      }
      while (j < b.length && Double.compare(b[j], next) == 0) {
        j++;
      }
      widest = Math.max(widest, Math.abs((double) i / a.length - (double) j / b.length));
    }
    return new Distance(widest, 0);
  }

  private static Distance ofLabels(double[] first, double[] second) {
    DoubleToIntFunction place = code -> Double.isNaN(code) ? 0 : (int) code + 1;
    int size =
        1
            + Stream.of(first, second)
                .flatMapToDouble(Arrays::stream)
                .mapToInt(place)
                .max()
                .orElse(0);
    int[] a = new int[size];
    int[] b = new int[size];
    Arrays.stream(first).mapToInt(place).forEach(i -> a[i]++);
    Arrays.stream(second).mapToInt(place).forEach(i -> b[i]++);
    return totalVariation(a, b);
  }

  /** How many rows fall in each pair of two columns' bins. The second column's bin runs fastest. */
  public static int[] pairCounts(Bins first, int[] inFirst, Bins second, int[] inSecond) {
    int across = second.count();
    int[] counts = new int[first.count() * across];
    for (int row = 0; row < inFirst.length; row++) {
      counts[inFirst[row] * across + inSecond[row]]++;
    }
    return counts;
  }

  /** Half the summed gaps between shares. A gap's mean is at most its standard deviation. */
  public static Distance totalVariation(int[] first, int[] second) {
    double n = Arrays.stream(first).sum();
    double m = Arrays.stream(second).sum();
    double gaps = 0;
    double deviations = 0;
    for (int i = 0; i < first.length; i++) {
      double pooled = (first[i] + second[i]) / (n + m);
      gaps += Math.abs(first[i] / n - second[i] / m);
      deviations += Math.sqrt(pooled * (1 - pooled) * (1 / n + 1 / m));
    }
    return new Distance(gaps / 2, deviations / 2);
  }
}
