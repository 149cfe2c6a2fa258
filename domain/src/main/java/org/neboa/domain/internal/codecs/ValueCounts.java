package org.neboa.domain.internal.codecs;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import org.neboa.domain.internal.math.Vectors;

/** A column's distinct values in ascending order, with how often each occurs. */
public final class ValueCounts {
  public final double[] values;
  public final double[] counts;
  public final int total;

  /** Blanks are left out. */
  public ValueCounts(DoubleStream cells) {
    double[] sorted = cells.filter(x -> !Double.isNaN(x)).map(x -> x + 0.0).sorted().toArray();
    int n = sorted.length;
    int[] firsts = Vectors.where(n + 1, i -> i == 0 || i == n || sorted[i] != sorted[i - 1]);
    this.values = Vectors.of(firsts.length - 1, i -> sorted[firsts[i]]);
    this.counts = Vectors.of(values.length, i -> firsts[i + 1] - firsts[i]);
    this.total = n;
  }

  private ValueCounts(double[] values, double[] counts) {
    this.values = values;
    this.counts = counts;
    this.total = (int) Arrays.stream(counts).sum();
  }

  /** The counts of a function of the cells, which is called once for each distinct value. */
  public ValueCounts map(DoubleUnaryOperator function) {
    double[] mapped = Arrays.stream(values).map(function).toArray();
    double[] distinct = new ValueCounts(Arrays.stream(mapped)).values;
    double[] sums = new double[distinct.length];
    for (int i = 0; i < mapped.length; i++) {
      sums[Vectors.countBelow(distinct, mapped[i])] += counts[i];
    }
    return new ValueCounts(distinct, sums);
  }

  /** Each value counted once. */
  public ValueCounts distinct() {
    return new ValueCounts(values, Vectors.filled(values.length, 1));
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
    return Arrays.stream(Vectors.greatest(counts, most, i -> counts[i] >= least))
        .sorted()
        .toArray();
  }
}
