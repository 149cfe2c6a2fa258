package org.neboa.internal.monitoring;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.PrimitiveIterator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;

/**
 * Counts of one column or measure in fixed bins. Each mark has a bin: for labels that label, and
 * for numbers those up to the mark. Then comes a bin for all other values, and last one for blanks.
 *
 * @param sum of the known values
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
record Histogram(boolean ofLabels, double[] marks, long[] counts, double sum) {
  static final String ARRAY = "histograms";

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
  static List<Histogram> ofColumns(SharedValues values, long seed) {
    Table train = values.rows;
    int[] shuffled = Randomness.of(seed).branch("histograms").permutation(train.rows());
    int choosing = (train.rows() + CHOOSING - 1) / CHOOSING;
    Table first = train.selectRows(Arrays.copyOf(shuffled, choosing));
    Table rest = train.selectRows(Arrays.copyOfRange(shuffled, choosing, shuffled.length));
    List<Histogram> all = new ArrayList<>();
    for (Column column : values.model.columns()) {
      int i = all.size();
      double[] known = first.known(i).sorted().toArray();
      double[] marks =
          column.hasStates()
              ? commonest(known, column.states(), values.states(i))
              : values.shown(i).map(shown -> cuts(known, shown)).orElse(new double[0]);
      long[] counts = of(column.hasStates(), marks, rest.column(i)).counts;
      all.add(new Histogram(column.hasStates(), marks, counts, values.means(i, rest).sum()));
    }
    return all;
  }

  static Histogram of(boolean ofLabels, double[] marks, double[] values) {
    long[] counts = new long[marks.length + 2];
    double sum = 0;
    for (double value : values) {
      int at = Arrays.binarySearch(marks, value + 0.0);
      counts[
          Double.isNaN(value)
              ? marks.length + 1
              : at >= 0 ? at : ofLabels ? marks.length : -at - 1]++;
      sum += Double.isNaN(value) ? 0 : value;
    }
    return new Histogram(ofLabels, marks, counts, sum);
  }

  /** Other values in the same bins. */
  Histogram counting(double[] values) {
    return of(ofLabels, marks, values);
  }

  Histogram plus(Histogram other) {
    long[] both = new long[counts.length];
    Arrays.setAll(both, bin -> counts[bin] + other.counts[bin]);
    return new Histogram(ofLabels, marks, both, sum + other.sum);
  }

  long rows() {
    return Arrays.stream(counts).sum();
  }

  long blanks() {
    return counts[marks.length + 1];
  }

  /** The count of one label's bin, or of all the numbers up to the end of a bin. */
  long at(int bin) {
    return Arrays.stream(counts, ofLabels ? bin : 0, bin + 1).sum();
  }

  /** For each column in turn: the number of its marks, the marks, the counts and the sum. */
  static Named<Array> toArrays(List<Histogram> all) {
    DoubleStream.Builder packed = DoubleStream.builder();
    for (Histogram own : all) {
      packed.add(own.marks.length);
      Arrays.stream(own.marks).forEach(packed);
      Arrays.stream(own.counts).asDoubleStream().forEach(packed);
      packed.add(own.sum);
    }
    return Named.of(ARRAY, Array.vector(packed.build().toArray()));
  }

  static boolean fit(Named<Array> saved, Schema schema) {
    try {
      List<Histogram> all = saved.has(ARRAY) ? restore(saved, schema) : List.of();
      return IntStream.range(0, all.size()).allMatch(i -> all.get(i).fits(schema.columns().get(i)));
    } catch (NoSuchElementException | IllegalArgumentException wrongLength) {
      return false;
    }
  }

  private boolean fits(Column column) {
    return Arrays.stream(counts).allMatch(count -> count >= 0 && count <= Table.MAX_CELLS)
        && Arrays.equals(marks, Arrays.stream(marks).sorted().toArray())
        && (!ofLabels || Arrays.stream(marks).allMatch(column::holds));
  }

  static List<Histogram> restore(Named<Array> saved, Schema schema) {
    PrimitiveIterator.OfDouble packed = Arrays.stream(saved.get(ARRAY).toDoubles()).iterator();
    IntFunction<DoubleStream> next =
        count -> DoubleStream.generate(packed::nextDouble).limit(count);
    List<Histogram> all = new ArrayList<>();
    for (Column column : schema.columns()) {
      double[] marks = next.apply((int) packed.nextDouble()).toArray();
      long[] counts = next.apply(marks.length + 2).mapToLong(count -> (long) count).toArray();
      all.add(new Histogram(column.hasStates(), marks, counts, packed.nextDouble()));
    }
    return all;
  }

  private static double[] commonest(double[] known, int states, IntPredicate shared) {
    // One more count is for the labels that the model lacks.
    long[] counts = new long[states + 1];
    Arrays.stream(known).forEach(state -> counts[(int) state]++);
    return IntStream.range(0, states)
        .filter(state -> counts[state] > 0 || states == 2)
        .filter(shared)
        .boxed()
        .sorted(Comparator.comparingLong(state -> -counts[state]))
        .limit(MOST_LABELS)
        .mapToDouble(state -> state)
        .sorted()
        .toArray();
  }

  /** Some quantiles and both ends. A value that fills several of them gets a bin to itself. */
  private static double[] cuts(double[] sorted, DoubleUnaryOperator shown) {
    if (sorted.length == 0) {
      return sorted;
    }
    double[] inner =
        Arrays.stream(QUANTILES).map(q -> sorted[(int) (q * sorted.length)]).map(shown).toArray();
    DoubleStream masses =
        IntStream.range(1, inner.length)
            .filter(i -> inner[i] == inner[i - 1])
            .mapToDouble(i -> Math.nextDown(inner[i]));
    return Stream.of(
            Arrays.stream(inner),
            masses,
            DoubleStream.of(
                Math.nextDown(shown.applyAsDouble(sorted[0])),
                shown.applyAsDouble(sorted[sorted.length - 1])))
        .flatMapToDouble(part -> part)
        .map(cut -> cut + 0.0)
        .distinct()
        .sorted()
        .toArray();
  }
}
