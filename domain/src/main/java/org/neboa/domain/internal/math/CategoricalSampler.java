package org.neboa.domain.internal.math;

/** Draws an index with a probability in proportion to its weight. */
public final class CategoricalSampler {
  private final double[] upTo;

  public CategoricalSampler(double[] weights) {
    upTo = weights.clone();
    for (int i = 1; i < upTo.length; i++) {
      upTo[i] += upTo[i - 1];
    }
  }

  public double total() {
    return upTo[upTo.length - 1];
  }

  /** The index that a uniform number in (0, 1) falls on; never one of weight 0. */
  public int pick(double u) {
    int low = 0;
    for (int high = upTo.length - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      if (upTo[middle] < u * total()) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
