package org.neboa.domain.internal.monitoring;

import org.hipparchus.special.Beta;

/**
 * Whether a batch differs from the training rows in the share of its rows that have some property.
 * The batch's count is held against a beta-binomial distribution, whose spread allows for related
 * rows and for the ordinary differences between periods. With neither, that is Fisher's exact test.
 */
record ShareChange(Share before, Share now, Spread spread) {
  /** Rows past this many times the prior's weight add nothing, and are scaled away. */
  private static final double ENOUGH = 300;

  /** So many hits among so many rows. */
  record Share(double hits, double rows) {
    double value() {
      return hits / rows;
    }

    Share ofMisses() {
      return new Share(rows - hits, rows);
    }
  }

  /**
   * How much more a share varies than it would among independent rows.
   *
   * @param designEffect the factor on its variance that is due to subjects and copies (Kish 1965)
   * @param correlation of the property between two rows of one period
   * @param periods how many the training rows had
   */
  record Spread(double designEffect, double correlation, double periods) {
    static final Spread NONE = new Spread(1, 0, 1);
    static final double MOST_CORRELATION = 0.9;
  }

  /** The log of twice the smaller tail. As a log it still ranks changes that are beyond doubt. */
  double logP() {
    boolean fell = now.value() < before.value();
    ShareChange rise = fell ? new ShareChange(before.ofMisses(), now.ofMisses(), spread) : this;
    return Math.min(0, Math.log(2) + rise.logPOfRise());
  }

  /** The log of the chance of at least as many hits. */
  double logPOfRise() {
    if (!(now.value() > before.value())) {
      return 0;
    }
    double known = 1 / (spread.designEffect / before.rows + spread.correlation / spread.periods);
    double related = (spread.designEffect - 1) / Math.max(1, now.rows - 1);
    double rho = Math.min(Spread.MOST_CORRELATION, Math.max(spread.correlation, related));
    double weight = 1 / (1 / known + rho / (1 - rho));
    double a = (before.value() + 1 / known) * weight;
    double b = (1 - before.value()) * weight;
    double n = Math.min(now.rows, Math.ceil(ENOUGH * Math.max(ENOUGH, weight)));
    double first = n == now.rows ? now.hits : Math.floor(n * now.value());
    double sum = 1;
    double term = 1;
    for (double k = first; k < n && term > 1e-12 * sum; k++) {
      term *= (n - k) * (k + a) / ((k + 1) * (n - k - 1 + b));
      sum += term;
    }
    double logWays = -Math.log(n + 1) - Beta.logBeta(first + 1, n - first + 1);
    return Math.min(
        0, Math.log(sum) + logWays + Beta.logBeta(first + a, n - first + b) - Beta.logBeta(a, b));
  }
}
