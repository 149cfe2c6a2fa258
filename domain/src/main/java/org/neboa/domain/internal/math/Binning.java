package org.neboa.domain.internal.math;

import java.util.Arrays;

/**
 * The bins of a histogram. Each of the ascending marks has one: for labels that label, and for
 * numbers those up to the mark. Then comes a bin for all other values, and last one for blanks.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Binning(boolean ofLabels, double[] marks) {
  public int count() {
    return marks.length + 2;
  }

  public int of(double value) {
    if (Double.isNaN(value)) {
      return marks.length + 1;
    }
    int at = Arrays.binarySearch(marks, value + 0.0);
    return at >= 0 ? at : ofLabels ? marks.length : -at - 1;
  }

  public long[] counts(double[] values) {
    long[] counts = new long[count()];
    for (double value : values) {
      counts[of(value)]++;
    }
    return counts;
  }
}
