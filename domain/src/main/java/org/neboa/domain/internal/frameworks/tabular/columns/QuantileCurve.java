package org.neboa.domain.internal.frameworks.tabular.columns;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.math.Vectors;

/**
 * A smooth distribution over a column's range: its distribution function is a line between
 * quantiles. The knots crowd towards both ends, so that it follows heavy tails. The integer k
 * stands for the interval from k to k + 1.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record QuantileCurve(double[] knots, double[] below) {
  private static final int MOST_BINS = 32;

  /** Through counted values, which stand for a column that has this many distinct ones. */
  static QuantileCurve of(ValueCounts data, int distinct) {
    double[] values = data.values;
    int n = values.length;
    double[] upTo = data.counts.clone();
    Arrays.parallelPrefix(upTo, Double::sum);
    int bins = (int) Math.min(MOST_BINS, Math.ceil(Math.sqrt(distinct) / 1.5));
    SortedSet<Integer> cuts = new TreeSet<>(List.of(0, n));
    for (int bin = 1; bin < bins; bin++) {
      cuts.add(Vectors.countBelow(upTo, upTo[n - 1] * bin / bins) + 1);
    }
    // A mean already stands for several values.
    for (int rank = n < distinct ? 1 : 2; rank < n / bins; rank *= 2) {
      cuts.addAll(List.of(rank, n - rank));
    }
    IntToDoubleFunction inner = r -> (values[r - 1] + 1 + values[r]) / 2;
    ToDoubleFunction<Integer> knot =
        r -> r == 0 ? values[0] : r == n ? values[n - 1] + 1 : inner.applyAsDouble(r);
    return new QuantileCurve(
        cuts.stream().mapToDouble(knot).toArray(),
        cuts.stream().mapToDouble(r -> r == 0 ? 0 : upTo[r - 1] / upTo[n - 1]).toArray());
  }

  static QuantileCurve read(Packed.Reader in) {
    double[] knots = in.next();
    Objects.checkIndex(1, knots.length);
    return new QuantileCurve(knots, in.next(knots.length));
  }

  void write(Packed.Writer out) {
    out.add(knots).add(below);
  }

  double low() {
    return knots[0];
  }

  double high() {
    return knots[knots.length - 1] - 1;
  }

  double below(double x) {
    int bin = bin(x);
    return below[bin] + (x - knots[bin]) * density(bin);
  }

  /** A narrow interval's mass comes from the density, since a difference would lose digits. */
  double between(double from, double to) {
    int first = bin(from);
    int last = bin(to);
    return first == last
        ? (to - from) * density(first)
        : (knots[first + 1] - from) * density(first)
            + (below[last] - below[first + 1])
            + (to - knots[last]) * density(last);
  }

  private int bin(double x) {
    return Math.max(0, Math.min(knots.length - 1, Vectors.countBelow(knots, x)) - 1);
  }

  private double density(int bin) {
    return (below[bin + 1] - below[bin]) / (knots[bin + 1] - knots[bin]);
  }
}
