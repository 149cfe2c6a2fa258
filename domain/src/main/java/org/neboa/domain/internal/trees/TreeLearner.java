package org.neboa.domain.internal.trees;

import java.util.Arrays;
import org.neboa.api.tensor.Philox;
import org.neboa.api.tensor.Randomness;

/**
 * Grows a regression tree greedily (Breiman, Friedman, Olshen and Stone 1984). A node's rows are
 * summed into a histogram for each feature, and the threshold with the greatest gain parts them:
 *
 * <pre>
 * gain = (sum_L^2 / n_L + sum_R^2 / n_R) / 2, of the targets standardised within the node
 * </pre>
 *
 * <p>That is about the nats by which the split raises a normal likelihood.
 */
public final class TreeLearner {
  /**
   * When to stop.
   *
   * @param featureShare the chance that a node tries each feature
   */
  public record Limits(int depth, int leafRows, double leastGain, double featureShare) {}

  private record Split(int feature, int bin, double gain) {}

  private final byte[][] features;
  private final double[] targets;
  private final Limits limits;
  private final Philox random;

  /** Each node's rows are a run of these. */
  private final int[] rows;

  private final float[] standardised;
  private final int[] counts = new int[256];
  private final float[] sums = new float[256];
  private final int[] splits;
  private final int[] left;
  private int nodes = 1;

  private TreeLearner(
      byte[][] features, double[] targets, int[] rows, Limits limits, Randomness randomness) {
    long[] key = randomness.seed().toLongs();
    this.features = features;
    this.targets = targets;
    this.limits = limits;
    this.random = new Philox(key[0], key[1]);
    this.rows = rows.clone();
    this.standardised = new float[rows.length];
    this.splits = new int[2 * (rows.length / limits.leafRows) + 1];
    this.left = new int[splits.length];
  }

  /** A tree for some of the rows. */
  public static Tree grow(
      byte[][] features, double[] targets, int[] rows, Limits limits, Randomness randomness) {
    TreeLearner learner = new TreeLearner(features, targets, rows, limits, randomness);
    learner.grow(0, 0, rows.length, limits.depth);
    return new Tree(
        Arrays.copyOf(learner.splits, learner.nodes), Arrays.copyOf(learner.left, learner.nodes));
  }

  private void grow(int node, int from, int to, int depth) {
    Split best = new Split(0, Tree.LEAF, limits.leastGain);
    if (depth > 0 && to - from >= 2 * limits.leafRows && standardise(from, to)) {
      for (int feature = 0; feature < features.length; feature++) {
        double u = (random.bits((long) node * features.length + feature) >>> 11) * 0x1p-53;
        best = u < limits.featureShare ? improved(best, feature, from, to) : best;
      }
    }
    splits[node] = best.feature << 8 | best.bin;
    left[node] = best.bin == Tree.LEAF ? node : nodes;
    if (best.bin != Tree.LEAF) {
      nodes += 2;
      int middle = partition(best, from, to);
      grow(left[node], from, middle, depth - 1);
      grow(left[node] + 1, middle, to, depth - 1);
    }
  }

  /** False if the targets are all alike. */
  private boolean standardise(int from, int to) {
    double first = targets[rows[from]];
    double sum = 0;
    double squares = 0;
    for (int i = from; i < to; i++) {
      double y = targets[rows[i]] - first;
      sum += y;
      squares += y * y;
    }
    double mean = sum / (to - from);
    double scale = 1 / Math.sqrt(squares / (to - from) - mean * mean);
    for (int i = from; i < to; i++) {
      standardised[i] = (float) ((targets[rows[i]] - first - mean) * scale);
    }
    return Double.isFinite(scale);
  }

  /** The feature's best split, if it beats the best so far. */
  private Split improved(Split best, int feature, int from, int to) {
    byte[] bins = features[feature];
    for (int i = from; i < to; i++) {
      int bin = bins[rows[i]] & 0xff;
      counts[bin]++;
      sums[bin] += standardised[i];
    }
    int n = to - from;
    double sum = 0;
    for (int bin = 0, below = 0; below < n; bin++) {
      if (counts[bin] > 0) {
        below += counts[bin];
        sum += sums[bin];
        counts[bin] = 0;
        sums[bin] = 0;
        double sizes = 2.0 * below * (n - below);
        if (Math.min(below, n - below) >= limits.leafRows && sum * sum * n > best.gain * sizes) {
          best = new Split(feature, bin, sum * sum * n / sizes);
        }
      }
    }
    return best;
  }

  /** Moves the rows that go left to the front, and gives the index at which the others begin. */
  private int partition(Split split, int from, int to) {
    byte[] bins = features[split.feature];
    int middle = from;
    for (int i = from; i < to; i++) {
      int row = rows[i];
      rows[i] = rows[middle];
      rows[middle] = row;
      middle += ((bins[row] & 0xff) - split.bin - 1) >>> 31;
    }
    return middle;
  }
}
