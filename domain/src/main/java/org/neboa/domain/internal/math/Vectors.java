package org.neboa.domain.internal.math;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Small operations on plain arrays. */
public final class Vectors {
  private Vectors() {}

  public static double[] filled(int length, double value) {
    double[] values = new double[length];
    Arrays.fill(values, value);
    return values;
  }

  public static double[] of(int length, IntToDoubleFunction entry) {
    double[] values = new double[length];
    Arrays.setAll(values, entry);
    return values;
  }

  /** A compensated sum of this many terms. */
  public static double sum(int count, IntToDoubleFunction term) {
    return IntStream.range(0, count).mapToDouble(term).sum();
  }

  /** 0, 1, ... up to length - 1. */
  public static int[] range(int length) {
    return IntStream.range(0, length).toArray();
  }

  /** How many of these distinct, ascending values are less than x. */
  public static int countBelow(double[] ascending, double x) {
    int at = Arrays.binarySearch(ascending, x + 0.0);
    return at < 0 ? -at - 1 : at;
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
