package org.neboa.domain.internal.trees;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.neboa.api.tensor.Philox;
import org.neboa.api.tensor.Randomness;

/**
 * Grows trees greedily (Breiman, Friedman, Olshen and Stone 1984). A node's rows are summed into a
 * {@link Histogram} for each feature, and the threshold with the greatest gain parts them.
 */
public final class TreeLearner {
  /**
   * When to stop.
   *
   * @param leastGain in nats
   * @param featureShare the chance that a node tries each feature
   */
  public record Limits(int depth, int leafRows, double leastGain, double featureShare) {}

  final byte[][] features;
  private final Limits limits;
  private final Holders holders;
  private final Histogram histogram;

  /** What each feature has gained in all the trees so far. */
  public final double[] gains;

  public TreeLearner(byte[][] features, Limits limits, Holders holders) {
    this.features = features;
    this.limits = limits;
    this.holders = holders;
    this.histogram = new Histogram(features.length == 0 ? 0 : features[0].length);
    this.gains = new double[features.length];
  }

  /** A tree for some of the rows, on some of the features. */
  public Tree grow(Targets targets, int[] rows, int[] tried, Randomness randomness) {
    Growth growth = new Growth(targets, rows, tried, randomness);
    growth.grow(0, 0, rows.length, tried.length == 0 ? 0 : limits.depth);
    UnaryOperator<int[]> used = all -> Arrays.copyOf(all, growth.nodes);
    return new Tree(used.apply(growth.splits), used.apply(growth.left), used.apply(growth.nats));
  }

  private final class Growth {
    final Targets targets;
    final int[] tried;
    final Philox random;

    /** Each node's rows are a run of these. */
    final int[] rows;

    final int[] splits;
    final int[] left;
    final int[] nats;
    int nodes = 1;

    Growth(Targets targets, int[] rows, int[] tried, Randomness randomness) {
      long[] key = randomness.seed().toLongs();
      this.targets = targets;
      this.tried = tried;
      this.random = new Philox(key[0], key[1]);
      this.rows = rows.clone();
      this.splits = new int[2 * (rows.length / limits.leafRows) + 1];
      this.left = new int[splits.length];
      this.nats = new int[splits.length];
    }

    void grow(int node, int from, int to, int depth) {
      splits[node] = Tree.LEAF;
      left[node] = node;
      // A split that leaves a side too few subjects is looked for again, with larger sides.
      for (int least = limits.leafRows; depth > 0 && to - from >= 2 * least; least *= 2) {
        Histogram.Split best = bestSplit(node, from, to, least);
        if (best.bin() == Tree.LEAF) {
          return;
        }
        int middle = Tree.partition(features[best.feature()], best.bin(), rows, from, to);
        if (holders.suffice(rows, from, middle) && holders.suffice(rows, middle, to)) {
          gains[best.feature()] += best.gain() * histogram.scale();
          splits[node] = best.feature() << 8 | best.bin();
          left[node] = nodes;
          nats[node] = (int) best.gain();
          nodes += 2;
          grow(left[node], from, middle, depth - 1);
          grow(left[node] + 1, middle, to, depth - 1);
          return;
        }
      }
    }

    Histogram.Split bestSplit(int node, int from, int to, int leastRows) {
      Histogram.Split best = new Histogram.Split(0, Tree.LEAF, limits.leastGain);
      if (!histogram.start(targets, rows, from, to)) {
        return best;
      }
      long bits = random.bits(node);
      // If the chosen features give no split, the others still may.
      for (int pass = 0; pass < 2 && best.bin() == Tree.LEAF; pass++) {
        long u = bits;
        for (int feature : tried) {
          u = u * 6364136223846793005L + 1;
          if (((u >>> 11) * 0x1p-53 < limits.featureShare) == (pass == 0)) {
            best = histogram.improved(best, feature, features[feature], leastRows);
          }
        }
      }
      return best;
    }
  }
}
