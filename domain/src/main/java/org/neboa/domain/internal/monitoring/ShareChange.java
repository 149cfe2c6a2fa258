package org.neboa.domain.internal.monitoring;

import org.hipparchus.special.Gamma;

/** Whether two samples differ in the share of their rows that have some property. */
record ShareChange(String property, long hitsBefore, long rowsBefore, long hitsNow, long rowsNow) {
  double before() {
    return (double) hitsBefore / rowsBefore;
  }

  double now() {
    return (double) hitsNow / rowsNow;
  }

  /**
   * The log of Fisher's exact p-value, as twice the smaller tail. It holds for batches of any size,
   * and as a log it still ranks changes that are beyond all doubt.
   */
  double logP() {
    if (rowsBefore == 0 || rowsNow == 0) {
      return 0;
    }
    if (now() < before()) {
      long missesBefore = rowsBefore - hitsBefore;
      return new ShareChange(property, missesBefore, rowsBefore, rowsNow - hitsNow, rowsNow).logP();
    }
    long hits = hitsBefore + hitsNow;
    double logWays = logChoose(rowsNow, hitsNow) + logChoose(rowsBefore, hitsBefore);
    double logFirst = logWays - logChoose(rowsNow + rowsBefore, hits);
    double sum = 1;
    double term = 1;
    for (long k = hitsNow; k < Math.min(hits, rowsNow) && term > 1e-12 * sum; k++) {
      double below = (k + 1.0) * (double) (rowsBefore - hits + k + 1);
      term *= (double) (hits - k) * (double) (rowsNow - k) / below;
      sum += term;
    }
    return Math.min(0, Math.log(2 * sum) + logFirst);
  }

  private static double logChoose(long n, long k) {
    return Gamma.logGamma(n + 1.0) - Gamma.logGamma(k + 1.0) - Gamma.logGamma(n - k + 1.0);
  }
}
