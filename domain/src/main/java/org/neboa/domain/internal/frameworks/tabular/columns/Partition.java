package org.neboa.domain.internal.frameworks.tabular.columns;

import java.util.Arrays;
import java.util.function.DoubleSupplier;
import org.hipparchus.stat.StatUtils;
import org.neboa.domain.internal.math.Vectors;

/** A variable's range, cut into bins. Each has the mass that the variable gives it by itself. */
public final class Partition {
  /** A distribution over the bins in one row. */
  public interface Odds {
    double of(int bin);

    /** Every bin's, in a new array. */
    double[] all();

    /** The probability of the bins before one, and of so large a share of that one. */
    default double below(int bin, double share) {
      double[] all = all();
      return StatUtils.sum(all, 0, bin) + share * all[bin];
    }

    int draw(DoubleSupplier uniforms);
  }

  /** Each bin's first integer, and last the one after the range. */
  final double[] starts;

  private final double[] below;

  /**
   * Each bin's median on three scales: as a normal score, as it is, and as a signed logarithm.
   * Labels have none.
   */
  public final double[][] scales;

  Partition(double[] starts, double[] below, double[] medians) {
    this.starts = starts;
    this.below = below;
    double[] scores =
        Vectors.of(medians.length, bin -> NormalScores.score(below[bin] + mass(bin) / 2));
    double[] logs =
        Arrays.stream(medians).map(k -> Math.copySign(StrictMath.log1p(Math.abs(k)), k)).toArray();
    this.scales = new double[][] {scores, medians, logs};
  }

  public int count() {
    return starts.length - 1;
  }

  /** False for labels. */
  public boolean isOrdered() {
    return scales[0].length > 0;
  }

  /** A number outside the range is in the nearer bin. A blank or an unseen label gives -1. */
  public int binOf(double value) {
    if (!isOrdered() || Double.isNaN(value)) {
      return value < count() ? (int) value : -1;
    }
    int bin = 0;
    for (int left = count(); left > 1; left -= left >> 1) {
      bin += starts[bin + (left >> 1)] <= value ? left >> 1 : 0;
    }
    return bin;
  }

  public int[] binsOf(double[] values) {
    int[] bins = new int[values.length];
    for (int r = 0; r < bins.length; r++) {
      bins[r] = binOf(values[r]);
    }
    return bins;
  }

  public double mass(int bin) {
    return below[bin + 1] - below[bin];
  }

  /** The mass of the bins before this one, which may be one past the last. */
  public double below(int bin) {
    return below[bin];
  }

  /** The bin that holds a quantile. */
  public int binAt(double quantile) {
    return Math.max(0, Math.min(count(), Vectors.countBelow(below, quantile)) - 1);
  }

  public double score(int bin) {
    return scales[0][bin];
  }
}
