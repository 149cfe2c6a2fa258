package org.neboa.domain.internal.families.histogram;

import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;

/** A grid of bins, each closed below and open above. */
record Bins(Array origin, Array widths) {
  /**
   * A tolerance, in bin widths. It puts 0.6 at the start of a bin of width 0.2, though 0.6 / 0.2
   * rounds to below 3.
   */
  private static final double SLACK = 1e-9;

  /** The bin's index in each column, and NaN for a blank. */
  Array of(double[] row) {
    return Array.vector(
        IntStream.range(0, row.length)
            .mapToDouble(i -> Math.floor((row[i] - origin.get(i)) / widths.get(i) + SLACK) + 0.0)
            .toArray());
  }

  /** The value at a share of the way through a bin. */
  double at(int column, double bin, double share) {
    return origin.get(column) + (bin + share) * widths.get(column);
  }
}
