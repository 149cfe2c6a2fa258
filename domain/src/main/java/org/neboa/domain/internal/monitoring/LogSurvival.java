package org.neboa.domain.internal.monitoring;

import java.util.Arrays;
import org.neboa.domain.internal.math.Vectors;

/**
 * Puts any measure on one scale: minus the log of the share of held-out rows that reach a value. It
 * is interpolated between a few quantiles, and goes on straight past the last, so that values
 * beyond every held-out row keep their order.
 */
final class LogSurvival {
  /** The shares of the held-out rows above each knot. */
  private static final double[] SHARES = {1, 0.9, 0.7, 0.5, 0.3, 0.1, 0.01};

  /** Knots this close count as one, since equal rows may differ by rounding. */
  private static final double TIE = 1e-3;

  private final double[] knots;
  private final double[] rarities;

  LogSurvival(double[] heldOut) {
    double[] finite = Arrays.stream(heldOut).filter(Double::isFinite).toArray();
    double[] all =
        Vectors.of(SHARES.length, i -> finite.length == 0 ? 0 : quantile(finite, 1 - SHARES[i]));
    int[] kept = Vectors.where(all.length, i -> i == 0 || all[i] > all[i - 1] + TIE);
    this.knots = Vectors.at(all, kept);
    this.rarities = Arrays.stream(kept).mapToDouble(i -> -Math.log(SHARES[i])).toArray();
  }

  static double quantile(double[] values, double share) {
    double[] sorted = values.clone();
    Arrays.sort(sorted);
    return sorted[(int) Math.round(share * (sorted.length - 1))];
  }

  /** If all the held-out rows agree, each unit past their value counts as a nat. */
  double of(double value) {
    if (knots.length == 1 || value <= knots[0]) {
      return Math.max(0, value - knots[0]);
    }
    int i = 1;
    while (i + 1 < knots.length && value > knots[i]) {
      i++;
    }
    double slope = (rarities[i] - rarities[i - 1]) / (knots[i] - knots[i - 1]);
    return rarities[i - 1] + slope * (value - knots[i - 1]);
  }
}
