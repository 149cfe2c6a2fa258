package org.neboa.domain.internal.math;

import java.util.Arrays;

/**
 * Exhaustive search under a distance that is a sum over coordinates. Points are held as {@code
 * [coordinate][point]}, so that the inner loops have no branch and the JIT vectorises them.
 */
public enum NearestNeighbours {
  /** The square of the Euclidean distance. */
  SQUARED,
  /** The Manhattan distance, to which no coordinate adds more than 1. */
  CAPPED;

  private void add(float own, float[] theirs, float[] sums) {
    if (this == SQUARED) {
      for (int i = 0; i < sums.length; i++) {
        sums[i] += (theirs[i] - own) * (theirs[i] - own);
      }
    } else {
      for (int i = 0; i < sums.length; i++) {
        sums[i] += Math.min(1, Math.abs(theirs[i] - own));
      }
    }
  }

  /**
   * Each point's distance to the k-th nearest of some others, over its coordinates that are not
   * NaN. With {@code skipsSameIndex}, point i passes over the other point i.
   */
  public double[] distances(float[][] points, float[][] others, int k, boolean skipsSameIndex) {
    double[] found = new double[points[0].length];
    float[] sums = new float[others[0].length];
    for (int point = 0; point < found.length; point++) {
      Arrays.fill(sums, 0);
      for (int i = 0; i < points.length; i++) {
        if (!Float.isNaN(points[i][point])) {
          add(points[i][point], others[i], sums);
        }
      }
      if (skipsSameIndex) {
        sums[point] = Float.POSITIVE_INFINITY;
      }
      found[point] = smallest(k, sums);
    }
    return found;
  }

  /** The k-th smallest, by insertion into the k smallest so far. */
  private static float smallest(int k, float[] values) {
    float[] least = new float[k];
    Arrays.fill(least, Float.POSITIVE_INFINITY);
    for (float value : values) {
      if (value < least[k - 1]) {
        int i = k - 1;
        for (; i > 0 && value < least[i - 1]; i--) {
          least[i] = least[i - 1];
        }
        least[i] = value;
      }
    }
    return least[k - 1];
  }
}
