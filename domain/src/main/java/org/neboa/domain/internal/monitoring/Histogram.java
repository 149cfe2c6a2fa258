package org.neboa.domain.internal.monitoring;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.Split;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.math.Binning;
import org.neboa.domain.internal.math.Vectors;

/** Counts of one column or measure in fixed bins, and the sum of its known values. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
record Histogram(Binning bins, long[] counts, double sum) {
  private static final String ARRAY = "histograms";
  private static final double[] QUANTILES = {
    0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99
  };
  private static final int MOST_LABELS = 50;

  /** One row in this many chooses the bins. */
  private static final int CHOOSING = 5;

  /**
   * Bins that were chosen on the rows which they count would flatter those rows, and every later
   * batch would seem to have drifted. So some rows choose, and the others are counted.
   */
  static List<Histogram> ofColumns(PublishableValues values, long seed) {
    Table train = values.rows;
    Split split = Split.folds(train, CHOOSING, seed).get(0);
    Table first = split.validation();
    Table rest = split.train();
    List<Histogram> all = new ArrayList<>();
    for (Column column : values.model.columns()) {
      int i = all.size();
      DoubleStream cells =
          column.hasStates() && column.states() == 2 ? DoubleStream.of(0, 1) : first.known(i);
      double[] marks =
          column.hasStates()
              ? commonest(cells, values.states(i))
              : values.shown(i).map(shown -> cuts(cells, shown)).orElse(new double[0]);
      Binning bins = new Binning(column.hasStates(), marks);
      all.add(new Histogram(bins, bins.counts(rest.column(i)), values.means(i, rest).sum()));
    }
    return all;
  }

  static Histogram of(Binning bins, double[] values) {
    return new Histogram(
        bins, bins.counts(values), Arrays.stream(values).filter(x -> !Double.isNaN(x)).sum());
  }

  Histogram plus(Histogram other) {
    long[] both = new long[counts.length];
    Arrays.setAll(both, bin -> counts[bin] + other.counts[bin]);
    return new Histogram(bins, both, sum + other.sum);
  }

  long rows() {
    return between(0, counts.length);
  }

  long known() {
    return rows() - counts[counts.length - 1];
  }

  double mean() {
    return sum / (double) known();
  }

  double share(int bin) {
    return (double) counts[bin] / (double) Math.max(1, rows());
  }

  /** The count in the bins from one up to another. */
  long between(int from, int to) {
    long count = 0;
    for (int bin = from; bin < to; bin++) {
      count += counts[bin];
    }
    return count;
  }

  /** For each column in turn: the number of its marks, the marks, the counts and the sum. */
  static Named<Array> toArrays(List<Histogram> all) {
    DoubleStream.Builder packed = DoubleStream.builder();
    for (Histogram own : all) {
      packed.add(own.bins.marks().length);
      Arrays.stream(own.bins.marks()).forEach(packed);
      Arrays.stream(own.counts).asDoubleStream().forEach(packed);
      packed.add(own.sum);
    }
    return Named.of(ARRAY, Array.vector(packed.build().toArray()));
  }

  /** None, if none were saved. */
  static List<Histogram> restore(Named<Array> saved, List<Column> columns) {
    if (!saved.has(ARRAY)) {
      return List.of();
    }
    double[] packed = saved.get(ARRAY).toDoubles();
    List<Histogram> all = new ArrayList<>();
    int at = 0;
    for (Column column : columns) {
      Baseline.requireIntact(
          at < packed.length && packed[at] >= 0 && at + 2 * packed[at] + 4 <= packed.length);
      int n = (int) packed[at++];
      double[] marks = Arrays.copyOfRange(packed, at, at + n);
      long[] counts =
          Arrays.stream(packed, at + n, at + 2 * n + 2).mapToLong(count -> (long) count).toArray();
      Baseline.requireIntact(
          Arrays.stream(counts).allMatch(count -> count >= 0 && count <= Table.MAX_CELLS)
              && Arrays.equals(marks, Arrays.stream(marks).sorted().toArray())
              && (!column.hasStates() || Arrays.stream(marks).allMatch(column::holds)));
      at += 2 * n + 2;
      all.add(new Histogram(new Binning(column.hasStates(), marks), counts, packed[at++]));
    }
    return all;
  }

  private static double[] commonest(DoubleStream cells, IntPredicate mayBeNamed) {
    ValueCounts labels = new ValueCounts(cells.filter(state -> mayBeNamed.test((int) state)));
    return Vectors.at(labels.values, labels.commonest(MOST_LABELS, 1));
  }

  /** Some quantiles and both ends. A value that fills several of them gets a bin to itself. */
  private static double[] cuts(DoubleStream cells, DoubleUnaryOperator shown) {
    double[] sorted = cells.sorted().toArray();
    if (sorted.length == 0) {
      return sorted;
    }
    double[] inner =
        Arrays.stream(QUANTILES).map(q -> sorted[(int) (q * sorted.length)]).map(shown).toArray();
    int[] repeats = Vectors.where(inner.length, i -> i > 0 && inner[i] == inner[i - 1]);
    DoubleStream masses = Arrays.stream(repeats).mapToDouble(i -> Math.nextDown(inner[i]));
    double low = Math.nextDown(shown.applyAsDouble(sorted[0]));
    double high = shown.applyAsDouble(sorted[sorted.length - 1]);
    DoubleStream all = Streams.concat(Arrays.stream(inner), masses, DoubleStream.of(low, high));
    return all.map(cut -> cut + 0.0).distinct().sorted().toArray();
  }
}
