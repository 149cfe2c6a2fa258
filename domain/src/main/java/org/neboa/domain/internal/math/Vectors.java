package org.neboa.domain.internal.math;

import java.util.Arrays;

/** What plain arrays of numbers are asked for again and again. */
public final class Vectors {
  private Vectors() {}

  public static double[] filled(int length, double value) {
    double[] values = new double[length];
    Arrays.fill(values, value);
    return values;
  }

  /** The first index of the largest value. */
  public static int argmax(double[] values) {
    int best = 0;
    for (int i = 1; i < values.length; i++) {
      best = values[i] > values[best] ? i : best;
    }
    return best;
  }
}
