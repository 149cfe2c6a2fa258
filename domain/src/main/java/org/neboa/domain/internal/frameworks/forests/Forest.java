package org.neboa.domain.internal.frameworks.forests;

import java.util.Arrays;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.frameworks.tabular.columns.Partition;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.Lazy;
import org.neboa.domain.internal.math.MixtureWeights;
import org.neboa.domain.internal.math.Vectors;

/**
 * The distribution of an outcome, given each tree's leaf. It backs off from the leaves to their
 * ancestors, and from single bins to {@link Blocks} of them (Jelinek and Mercer 1980):
 *
 * <pre>
 * P(o) = w_0 marginal(o) + sum over levels l and widths b of
 *        w_lb mean over trees of [the share of node_l's rows in block_b(o)] x [o's share of that block]
 * </pre>
 */
final class Forest {
  /** The least rows of the node at each level, of which the first is the leaf. */
  private static final int[] LEVELS = {0, 60, 500};

  /** No level backs off across a split that gained this many nats, since its sides truly differ. */
  private static final int[] BARRIERS = {0, 10, 25};

  /** In normal scores. */
  private static final double[] WIDTHS = {0, 0.08, 0.35};

  private static final int PARTS = LEVELS.length * WIDTHS.length;
  private static final int EM_ITERATIONS = 40;

  /** A part with less weight is dropped, which saves time. */
  private static final double LEAST_WEIGHT = 0.015;

  final Partition bins;
  private final int outcomes;
  final CountedTree[] trees;

  /** For each level and width, and last for the marginal. */
  private final double[] weights;

  private final CategoricalSampler ofWeights;

  /** By level, tree and node. Most forests put no weight on any level but the leaves. */
  private final Lazy<int[][][]> ancestors = new Lazy<>(this::findAncestors);

  /** By tree and leaf, whether its rows belong to a small group that stands apart. */
  private final Lazy<boolean[][]> rare = new Lazy<>(this::findRare);

  /** By width, and then by tree. */
  private final Blocks[][] blocks;

  /** Outcomes past the bins are equations. */
  Forest(Partition bins, int outcomes, CountedTree[] trees, double[] weights) {
    this.bins = bins;
    this.outcomes = outcomes;
    this.trees = trees;
    this.weights = weights;
    this.ofWeights = new CategoricalSampler(weights);
    if (Arrays.stream(weights, WIDTHS.length, PARTS).anyMatch(weight -> weight > 0)) {
      Arrays.stream(trees).forEach(CountedTree::countInnerNodes);
    }
    this.blocks = new Blocks[bins.isOrdered() ? WIDTHS.length : 1][trees.length];
    Arrays.fill(blocks[0], new Blocks(bins, outcomes, 0, 0));
    for (int b = 1; b < blocks.length; b++) {
      double width = WIDTHS[b];
      Arrays.setAll(blocks[b], t -> new Blocks(bins, outcomes, width, (double) t / trees.length));
    }
  }

  /** The weights are the most probable, given some rows that the trees have not seen. */
  static Forest weighted(
      Partition bins,
      int outcomes,
      CountedTree[] trees,
      Leaves leaves,
      int[] outcomeOfRow,
      int[] rows) {
    Forest even = new Forest(bins, outcomes, trees, Vectors.filled(PARTS + 1, 1));
    double[][] likelihoods = new double[PARTS + 1][rows.length];
    int[] own = Vectors.ints(rows.length, i -> Math.max(0, outcomeOfRow[rows[i]]));
    Leaves ofRows = leaves.among(rows);
    for (int part : Vectors.where(PARTS + 1, even::has)) {
      even.add(part, 1, ofRows, own, likelihoods[part]);
    }
    double[] prior = Vectors.of(PARTS + 1, part -> even.prior(part, rows.length));
    double[] weights = MixtureWeights.fit(likelihoods, prior, EM_ITERATIONS);
    Arrays.setAll(
        weights, part -> part < PARTS && weights[part] < LEAST_WEIGHT ? 0 : weights[part]);
    double total = Arrays.stream(weights).sum();

    return new Forest(bins, outcomes, trees, Arrays.stream(weights).map(w -> w / total).toArray());
  }

  static Forest read(Packed.Reader in, Partition bins, int outcomes, int features) {
    CountedTree[] trees =
        Stream.generate(() -> CountedTree.read(in, features, outcomes))
            .limit(Math.max(1, (int) in.nextNumber()))
            .toArray(CountedTree[]::new);
    double[] weights = in.next(PARTS + 1);
    Forest forest = new Forest(bins, outcomes, trees, weights);
    if (!(weights[PARTS] > 0)
        || IntStream.range(0, PARTS)
            .anyMatch(part -> weights[part] < 0 || (weights[part] > 0 && !forest.has(part)))) {
      throw new IndexOutOfBoundsException("a forest's weights are no probabilities");
    }
    return forest;
  }

  void write(Packed.Writer out) {
    out.add(trees.length);
    Arrays.stream(trees).forEach(tree -> tree.write(out));
    out.add(weights);
  }

  /** The leaves of some rows. A draw needs one tree's alone, so each is found when it is needed. */
  static final class Leaves {
    private final CountedTree[] trees;
    private final byte[][] features;
    private final int rows;
    private final int[] @Nullable [] found;

    Leaves(CountedTree[] trees, byte[][] features, int rows) {
      this.trees = trees;
      this.features = features;
      this.rows = rows;
      this.found = new int[trees.length][];
    }

    int[] of(int tree) {
      int[] own = found[tree];
      if (own == null) {
        own = trees[tree].tree.leaves(features, rows);
        found[tree] = own;
      }
      return own;
    }

    Leaves among(int[] some) {
      byte[][] own = new byte[features.length][some.length];
      for (int f = 0; f < own.length; f++) {
        for (int i = 0; i < some.length; i++) {
          own[f][i] = features[f][some[i]];
        }
      }
      return new Leaves(trees, own, some.length);
    }

    int ofOne(int tree, int row) {
      return trees[tree].tree.leaf(features, row);
    }
  }

  /** Each row's probability of its own outcome. Any number may stand for that of a blank. */
  double[] probabilities(Leaves leaves, int[] orBlanks) {
    int[] outcomeOfRow = Vectors.ints(orBlanks.length, r -> Math.max(0, orBlanks[r]));
    double[] sums = new double[outcomeOfRow.length];
    for (int part = 0; part <= PARTS && sums.length > 0; part++) {
      if (weights[part] > 0) {
        add(part, weights[part], leaves, outcomeOfRow, sums);
      }
    }
    return sums;
  }

  /** The share of the trees in which each row belongs to a small group that stands apart. */
  double[] rarities(Leaves leaves) {
    double[] shares = new double[leaves.rows];
    for (int t = 0; t < trees.length; t++) {
      boolean[] isRare = rare.get()[t];
      int[] own = leaves.of(t);
      for (int r = 0; r < shares.length; r++) {
        shares[r] += isRare[own[r]] ? 1.0 / trees.length : 0;
      }
    }
    return shares;
  }

  /** One row's probability of each outcome. */
  double[] distribution(Leaves leaves, int row) {
    double[] sums = new double[outcomes];
    for (int bin = 0; bin < bins.count(); bin++) {
      sums[bin] = weights[PARTS] * bins.mass(bin);
    }
    for (int part = 0; part < PARTS; part++) {
      for (int t = 0; t < trees.length && weights[part] > 0; t++) {
        int node = node(part / WIDTHS.length, t, leaves.of(t)[row]);
        trees[t].addShares(
            node, blocks[part % WIDTHS.length][t], weights[part] / trees.length, sums);
      }
    }
    return sums;
  }

  /** One row's probability of the bins before one, and of so large a share of that one. */
  double below(Leaves leaves, int row, int bin, double share) {
    double quantile = bins.below(bin) + share * bins.mass(bin);
    double sum = weights[PARTS] * quantile;
    for (int part = 0; part < PARTS; part++) {
      for (int t = 0; t < trees.length && weights[part] > 0; t++) {
        Blocks own = blocks[part % WIDTHS.length][t];
        double start = bins.below(own.from[bin]);
        double ofBlock = (quantile - start) / (bins.below(own.to[bin]) - start);
        int node = node(part / WIDTHS.length, t, leaves.of(t)[row]);
        sum +=
            weights[part]
                / trees.length
                * trees[t].below(node, own.from[bin], own.to[bin], ofBlock);
      }
    }
    return sum;
  }

  int draw(Leaves leaves, int row, DoubleSupplier uniforms) {
    int part = ofWeights.pick(uniforms.getAsDouble());
    if (part == PARTS) {
      return bins.binAt(uniforms.getAsDouble());
    }
    // The whole part picks a tree, and the fraction a row of its node.
    double u = uniforms.getAsDouble() * trees.length;
    int t = (int) u;
    int outcome = trees[t].draw(node(part / WIDTHS.length, t, leaves.ofOne(t, row)), u - t);
    Blocks own = blocks[part % WIDTHS.length][t];
    if (own.to[outcome] - own.from[outcome] == 1) {
      return outcome;
    }
    double below = bins.below(own.from[outcome]);
    return bins.binAt(below + uniforms.getAsDouble() * (bins.below(own.to[outcome]) - below));
  }

  /**
   * In rows. Likelihood alone would blur more than real rows bear, so the leaves get twice the rows
   * that there are, and their single bins as many again.
   */
  private double prior(int part, int rows) {
    if (part == PARTS) {
      return 0.05;
    }
    double ofLeaves = 2.0 * rows / blocks.length + (part == 0 ? rows : 0) + 0.5;
    return !has(part) ? 0 : part < WIDTHS.length ? ofLeaves : 0.1;
  }

  private int node(int level, int tree, int leaf) {
    return level == 0 ? leaf : ancestors.get()[level][tree][leaf];
  }

  private int[] nodes(int level, int tree, int[] leaves) {
    return level == 0 ? leaves : Vectors.ints(leaves.length, r -> node(level, tree, leaves[r]));
  }

  private int[][][] findAncestors() {
    int[][][] found = new int[LEVELS.length][trees.length][];
    for (int level : Vectors.range(LEVELS.length)) {
      Arrays.setAll(found[level], t -> trees[t].ancestors(LEVELS[level], BARRIERS[level]));
    }
    return found;
  }

  private boolean[][] findRare() {
    boolean[][] found = new boolean[trees.length][];
    for (int t = 0; t < trees.length; t++) {
      found[t] = new boolean[trees[t].tree.nodes()];
      for (int node = 0; node < found[t].length; node++) {
        found[t][node] = trees[t].isRare(node(LEVELS.length - 1, t, node));
      }
    }
    return found;
  }

  private boolean has(int part) {
    return part == PARTS || part % WIDTHS.length < blocks.length;
  }

  /** Adds one part's probability of each row's outcome, times a weight. */
  private void add(int part, double weight, Leaves leaves, int[] outcomeOfRow, double[] sums) {
    if (part == PARTS) {
      for (int r = 0; r < sums.length; r++) {
        sums[r] += outcomeOfRow[r] < bins.count() ? weight * bins.mass(outcomeOfRow[r]) : 0;
      }
      return;
    }
    int level = part / WIDTHS.length;
    for (int t = 0; t < trees.length; t++) {
      int[] nodes = nodes(level, t, leaves.of(t));
      trees[t].addShares(
          nodes,
          level == 0,
          outcomeOfRow,
          blocks[part % WIDTHS.length][t],
          weight / trees.length,
          sums);
    }
  }
}
