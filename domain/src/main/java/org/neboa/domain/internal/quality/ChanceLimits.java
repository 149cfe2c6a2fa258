package org.neboa.domain.internal.quality;

import org.hipparchus.distribution.discrete.BinomialDistribution;

/** How high a figure can go when synthetic rows are in truth real ones. */
final class ChanceLimits {
  /** Real rows pass each check's limits with at least about this probability: 1 - ALPHA. */
  private static final double ALPHA = 0.001;

  /** The standard normal's quantile at 1 - ALPHA. */
  private static final double Z = 3.09;

  private ChanceLimits() {}

  /**
   * How far one of several distances, between samples of n and m rows, can pass its mean. This is
   * Smirnov's limit for the Kolmogorov-Smirnov distance, and McDiarmid's for total variation.
   */
  static double distanceMargin(int n, int m, int distances) {
    return Math.sqrt(Math.log(2 * distances / ALPHA) / 2 * (1.0 / n + 1.0 / m));
  }

  /** The highest share of m rows that a pooled z-test accepts beside a share of n real rows. */
  static double shareLimit(double real, int n, int m, int shares) {
    // Bonferroni's correction, through a bound on the normal tail.
    double squared = (Z * Z + 2 * Math.log(shares)) * (1.0 / n + 1.0 / m);
    // With the pooled share p = real + weight * gap, gap^2 = squared * p (1 - p) is a quadratic.
    double weight = m / ((double) n + m);
    double a = 1 + squared * weight * weight;
    double b = squared * weight * (1 - 2 * real);
    double gap = (b + Math.sqrt(b * b + 4 * a * squared * real * (1 - real))) / (2 * a);
    return Math.min(1, real + gap);
  }

  /** The highest share of m rows that can have something which each has with a known chance. */
  static double countLimit(double chance, int m, int shares) {
    BinomialDistribution count = new BinomialDistribution(m, Math.min(1, chance));
    return chance == 0 ? 0 : (double) count.inverseCumulativeProbability(1 - ALPHA / shares) / m;
  }

  /**
   * How far an AUC on n rows of each kind can pass 0.5. Its variance is taken as twice Mann and
   * Whitney's, since in cross-validation every row both trains and tests.
   */
  static double aucMargin(int n) {
    return Z * Math.sqrt(2 * (2.0 * n + 1) / (12.0 * n * n));
  }

  /** How far the share of m rows that are nearer to one of two sets of n can pass 0.5. */
  static double nearerMargin(int n, int m) {
    return Z * 0.5 * Math.sqrt(1.0 / n + 1.0 / m);
  }
}
