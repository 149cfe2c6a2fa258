package org.neboa.domain.internal.quality;

import java.util.Arrays;
import org.hipparchus.stat.inference.KolmogorovSmirnovTest;
import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.domain.internal.math.Binning;
import org.neboa.domain.internal.math.Vectors;

/**
 * A distance from 0 to 1 between two samples' distributions.
 *
 * @param bias what chance adds on average, where the limit for the distance does not allow for it
 */
record Distance(double value, double bias) {
  /** Kolmogorov-Smirnov for numbers, with blanks above them all; total variation for labels. */
  static Distance ofColumn(Table first, Table second, int index) {
    Column column = first.schema().columns().get(index);
    double[] a = first.column(index);
    double[] b = second.column(index);
    if (column.isNumeric()) {
      return new Distance(new KolmogorovSmirnovTest().kolmogorovSmirnovStatistic(a, b), 0);
    }
    Binning labels = new Binning(true, Vectors.of(column.states(), state -> state));
    return totalVariation(labels.counts(a), labels.counts(b));
  }

  /** Half the summed gaps between shares. A gap's mean is at most its standard deviation. */
  static Distance totalVariation(long[] first, long[] second) {
    double n = (double) Arrays.stream(first).sum();
    double m = (double) Arrays.stream(second).sum();
    double gaps = 0;
    double deviations = 0;
    for (int i = 0; i < first.length; i++) {
      double pooled = (double) (first[i] + second[i]) / (n + m);
      gaps += Math.abs((double) first[i] / n - (double) second[i] / m);
      deviations += Math.sqrt(pooled * (1 - pooled) * (1 / n + 1 / m));
    }
    return new Distance(gaps / 2, deviations / 2);
  }
}
