package org.neboa.domain.internal.quality;

import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.neboa.api.Fingerprints;
import org.neboa.api.Table;

/** The training rows, kept as sorted 64-bit hashes so that millions of them fit. */
final class Copies {
  private final long[] training;

  Copies(Table train) {
    training = hashes(train);
  }

  /** The share of these rows that equal a training row in every cell. */
  double shareOf(Table rows) {
    long found =
        Arrays.stream(hashes(rows)).filter(row -> Arrays.binarySearch(training, row) >= 0).count();
    return (double) found / rows.rows();
  }

  /** The share of training rows that equal another, which is about what fresh real rows get. */
  double shareWithinTraining() {
    int last = training.length - 1;
    IntPredicate equalsNext = i -> i >= 0 && i < last && training[i] == training[i + 1];
    long repeated =
        IntStream.rangeClosed(0, last).filter(equalsNext.or(i -> equalsNext.test(i - 1))).count();
    return (double) repeated / training.length;
  }

  /** Whether these are the training rows, in any order. */
  boolean areAll(Table rows) {
    return rows.rows() == training.length && Arrays.equals(hashes(rows), training);
  }

  private static long[] hashes(Table rows) {
    long[] hashes = new long[rows.rows()];
    Arrays.setAll(hashes, row -> Fingerprints.of(rows.row(row)));
    Arrays.sort(hashes);
    return hashes;
  }
}
