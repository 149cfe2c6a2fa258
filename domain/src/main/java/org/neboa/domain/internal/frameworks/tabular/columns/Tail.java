package org.neboa.domain.internal.frameworks.tabular.columns;

import java.util.Arrays;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.codecs.ValueCounts;

/**
 * The probability that a column of integers keeps for values beyond one end of its range. It falls
 * as a power of the distance d: {@code P(further than d) = mass / (1 + d / scale)^2}.
 */
record Tail(double mass, double scale) {
  /** So little that it only keeps scores finite. */
  static final double TRACE = 1e-12;

  private static final int GAPS = 3;

  /** The tail below the range for the sign -1, and above it for 1. */
  static Tail of(SharedCounts column, int sign, boolean open) {
    ValueCounts data = column.distinctMeans();
    int last = data.values.length - 1;
    int end = sign < 0 ? 0 : last;
    int inner = end - sign * Math.min(GAPS, last);
    double gaps =
        Arrays.stream(data.counts, Math.min(end, inner), Math.max(end, inner) + 1).sum()
            - data.counts[end];
    // A new row passes a value that was seen once about 1 time in n. One seen often is a true
    // bound.
    double atEnd = column.shared().test(data.values[end]) ? column.means().counts[end] : 1;
    double beyond =
        Math.max(1e-3, Math.pow(atEnd, -2)) + (double) (sign < 0 ? column.under() : column.over());
    return new Tail(
        open ? beyond / (column.cells().total + 3) : TRACE,
        Math.max(1, Math.abs(data.values[end] - data.values[inner]) / Math.max(1, gaps) * 2));
  }

  static Tail read(Packed.Reader in) {
    return new Tail(in.nextNumber(), in.nextNumber());
  }

  void write(Packed.Writer out) {
    out.add(mass).add(scale);
  }

  /** For the integer at this distance from the end, which is 1 or more. */
  double logMass(double distance) {
    double far = scale + Math.min(distance, 1e300);
    return Math.log(mass)
        + 2 * Math.log(scale)
        + Math.log(2 * far - 1)
        - 2 * Math.log(far)
        - 2 * Math.log(far - 1);
  }

  /** For the integers whose distance lies between these two, inclusive. */
  double mass(double nearest, double farthest) {
    double from = Math.max(1, nearest);
    return farthest < from ? 0 : beyond(from - 1) - beyond(farthest);
  }

  private double beyond(double distance) {
    return mass / Math.pow(1 + distance / scale, 2);
  }
}
