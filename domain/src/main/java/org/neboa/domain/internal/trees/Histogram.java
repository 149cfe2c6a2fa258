package org.neboa.domain.internal.trees;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * One node's targets, summed by the bins of one feature after another. A threshold's gain is about
 * the nats by which it raises the likelihood of the two sides, L and R:
 *
 * <pre>
 * for numbers, standardised within the node:  (sum_L^2 / n_L + sum_R^2 / n_R) / 2
 * for classes:  n H(node) - n_L H(L) - n_R H(R), less half a nat for each class but one
 * </pre>
 */
final class Histogram {
  /** The last bin that goes left. */
  record Split(int feature, int bin, double gain) {}

  /** A node's first classes have a slot each, and the later ones share the second half. */
  private static final int SLOTS = 32;

  /** Up to this many rows, it pays to note which bins they are in. */
  private static final int FEW_ROWS = 200;

  private static final double[] N_LOG_N =
      IntStream.range(0, 4096).mapToDouble(n -> n * StrictMath.log(Math.max(1, n))).toArray();

  /**
   * A tally has a count in its low bits and a sum in fixed point above, so one addition does both.
   */
  private static final int COUNT_BITS = 24;

  private static final double UNIT = 1 << 14;

  private final long[] tallies = new long[256];
  private final int[] bySlot = new int[256 * SLOTS];
  private final long[] occupied = new long[4];
  private final int[] inNode = new int[SLOTS];
  private final int[] onLeft = new int[SLOTS];

  /**
   * The node's rows, with the tallies of their standardised numbers and the slots of their classes.
   */
  private final int[] rows;

  private final long[] numbers;
  private final byte[] slots;
  private byte[] slotOfClass = {};
  private int n;
  private int slotCount;
  private double variance;

  Histogram(int mostRows) {
    this.rows = new int[mostRows];
    this.numbers = new long[mostRows];
    this.slots = new byte[mostRows];
  }

  /** Takes a node's rows. False if their targets are all alike. */
  boolean start(Targets targets, int[] all, int from, int to) {
    n = to - from;
    System.arraycopy(all, from, rows, 0, n);
    Arrays.fill(numbers, 0, n, 1);
    variance = targets.numbers().length == 0 ? 0 : standardise(targets.numbers());
    slotCount = targets.classCount() == 0 ? 0 : assignSlots(targets);
    return variance > 0 || slotCount > 1;
  }

  /** What turns a gain into a fall in squared error, if there are numbers. */
  double scale() {
    return slotCount > 1 ? 1 : variance;
  }

  /** The feature's best split, if it beats the best so far. */
  Split improved(Split best, int feature, byte[] bins, int leastRows) {
    fill(bins);
    int below = 0;
    double sum = 0;
    int bestBin = -1;
    double bestGain = best.gain;
    for (int word = 0; word < occupied.length; word++) {
      for (long bits = occupied[word]; bits != 0 && below < n; bits &= bits - 1) {
        int bin = 64 * word + Long.numberOfTrailingZeros(bits);
        if (tallies[bin] == 0) {
          continue;
        }
        below += (int) (tallies[bin] & (1 << COUNT_BITS) - 1);
        sum += (double) (tallies[bin] >> COUNT_BITS) / UNIT;
        tallies[bin] = 0;
        double gain = slotCount > 1 ? moveLeft(bin, below) : 0;
        double sizes = 2.0 * below * (n - below);
        if (sum * sum * n > (bestGain - gain) * sizes && Math.min(below, n - below) >= leastRows) {
          bestBin = bin;
          bestGain = gain + sum * sum * n / sizes;
        }
      }
    }
    return bestBin < 0 ? best : new Split(feature, bestBin, bestGain);
  }

  private void fill(byte[] bins) {
    for (int i = 0; i < n; i++) {
      tallies[bins[rows[i]] & 0xff] += numbers[i];
    }
    Arrays.fill(occupied, n <= FEW_ROWS ? 0 : -1);
    for (int i = 0; n <= FEW_ROWS && i < n; i++) {
      int bin = bins[rows[i]] & 0xff;
      occupied[bin >> 6] |= 1L << bin;
    }
    if (slotCount > 1) {
      Arrays.fill(onLeft, 0, slotCount, 0);
      for (int i = 0; i < n; i++) {
        bySlot[(bins[rows[i]] & 0xff) * slotCount + slots[i]]++;
      }
    }
  }

  /** Moves a bin's classes to the left side, which then has so many rows, and gives their gain. */
  private double moveLeft(int bin, int below) {
    double gain = nLogN(n) - nLogN(below) - nLogN(n - below) - (slotCount - 1) / 2.0;
    for (int slot = 0, at = bin * slotCount; slot < slotCount; slot++, at++) {
      int left = onLeft[slot] += bySlot[at];
      bySlot[at] = 0;
      gain += nLogN(left) + nLogN(inNode[slot] - left) - nLogN(inNode[slot]);
    }
    return gain;
  }

  private double standardise(double[] targets) {
    double first = Double.NaN;
    double known = 0;
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < n; i++) {
      double y = targets[rows[i]];
      if (!Double.isNaN(y)) {
        first = known++ == 0 ? y : first;
        sum += y - first;
        squares += (y - first) * (y - first);
      }
    }
    double spread = squares == 0 ? 0 : squares / known - sum * sum / known / known;
    double scale = 1 / Math.sqrt(spread);
    double mean = first + sum / known;
    for (int i = 0; i < n; i++) {
      double z = (targets[rows[i]] - mean) * scale;
      numbers[i] += Double.isFinite(z) ? (long) Math.rint(z * UNIT) << COUNT_BITS : 0;
    }
    return spread;
  }

  private int assignSlots(Targets targets) {
    if (slotOfClass.length < targets.classCount()) {
      slotOfClass = new byte[targets.classCount()];
    }
    Arrays.fill(inNode, 0);
    int met = 0;
    for (int i = 0; i < n; i++) {
      int own = targets.classes()[rows[i]];
      if (slotOfClass[own] == 0) {
        slotOfClass[own] = (byte) (1 + (met < SLOTS ? met : SLOTS / 2 + met % (SLOTS / 2)));
        met++;
      }
      slots[i] = (byte) (slotOfClass[own] - 1);
      inNode[slots[i]]++;
    }
    for (int i = 0; i < n; i++) {
      slotOfClass[targets.classes()[rows[i]]] = 0;
    }
    return Math.min(met, SLOTS);
  }

  private static double nLogN(int n) {
    return n < N_LOG_N.length ? N_LOG_N[n] : n * StrictMath.log(n);
  }
}
