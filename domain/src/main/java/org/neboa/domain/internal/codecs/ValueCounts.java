package org.neboa.domain.internal.codecs;

import java.util.Comparator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A column's distinct values in ascending order, with how often each occurs. */
public final class ValueCounts {
  public final double[] values;
  public final double[] counts;
  public final int total;

  /** Blanks are left out. */
  public ValueCounts(DoubleStream cells) {
    double[] sorted = cells.filter(x -> !Double.isNaN(x)).map(x -> x + 0.0).sorted().toArray();
    int[] firsts =
        IntStream.rangeClosed(0, sorted.length)
            .filter(i -> i == 0 || i == sorted.length || sorted[i] != sorted[i - 1])
            .toArray();
    this.values =
        IntStream.range(1, firsts.length).mapToDouble(i -> sorted[firsts[i - 1]]).toArray();
    this.counts =
        IntStream.range(1, firsts.length).mapToDouble(i -> firsts[i] - firsts[i - 1]).toArray();
    this.total = sorted.length;
  }

  public double min() {
    return values[0];
  }

  public double max() {
    return values[values.length - 1];
  }

  /**
   * The indices, in ascending order, of up to {@code most} of the commonest values that occur
   * {@code least} times or more.
   */
  public int[] commonest(int most, double least) {
    return IntStream.range(0, values.length)
        .filter(i -> counts[i] >= least)
        .boxed()
        .sorted(Comparator.comparingDouble(i -> -counts[i]))
        .limit(most)
        .mapToInt(i -> i)
        .sorted()
        .toArray();
  }
}
