package org.neboa.api;

import java.util.stream.IntStream;

/** One cell's distribution. A label is its index, and a time is its count of ticks. */
public interface CellDistribution {
  Kind kind();

  /** The probability of the values from low to high, inclusive. */
  double probability(double low, double high);

  /** The probability of each state of a binary or categorical column. */
  default double[] probabilities(int states) {
    return IntStream.range(0, states).mapToDouble(state -> probability(state, state)).toArray();
  }

  /** The most likely state of such a column. */
  default int mode(int states) {
    double[] p = probabilities(states);
    return IntStream.range(0, states).reduce((a, b) -> p[b] > p[a] ? b : a).orElseThrow();
  }

  double mean();

  /** The least value that has at least this share of the probability at or below it. */
  double quantile(double share);

  /** Turns a uniform number into a draw from a range that has some probability. */
  double draw(double low, double high, double uniform);
}
