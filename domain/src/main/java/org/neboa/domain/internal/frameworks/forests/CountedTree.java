package org.neboa.domain.internal.frameworks.forests;

import java.util.Arrays;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.math.Lazy;
import org.neboa.domain.internal.math.RankedBits;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.trees.Tree;

/** A tree with the counts of its rows' outcomes in each node. Only the leaves' are saved. */
final class CountedTree {
  /** A larger table of nodes by outcomes would take too much room as bits. */
  private static final int MOST_INDEXED = 1 << 21;

  final Tree tree;

  /** Each node's counts are a run of entries, in the order of their outcomes. */
  private final int[] first;

  private final int[] end;
  private int[] outcomes;

  /** The rows in all the entries before each, and last in all of them. */
  private int[] before;

  private int entries;
  private final int[] sizes;

  /** Where the leaves' entries lie in a table of nodes by outcomes. It saves a search. */
  private final Lazy<RankedBits> index = new Lazy<>(this::index);

  private final int width;
  private boolean hasInnerEntries;

  /** The leaves' entries come node by node, and the other nodes have none yet. */
  private CountedTree(Tree tree, int width, int[] lengths, int[] outcomes, int[] counts) {
    this.tree = tree;
    this.width = width;
    this.first = Vectors.starts(tree.nodes(), node -> lengths[node]);
    this.end = Arrays.copyOfRange(first, 1, first.length);
    this.entries = first[tree.nodes()];
    this.outcomes = outcomes;
    this.before = Vectors.starts(entries, entry -> counts[entry]);
    this.sizes = new int[tree.nodes()];
    for (int node = tree.nodes() - 1; node >= 0; node--) {
      int left = tree.left(node);
      sizes[node] =
          left == node ? before[end[node]] - before[first[node]] : sizes[left] + sizes[left + 1];
    }
  }

  /** Gives the other nodes their entries, which few forests need. It comes before any sharing. */
  void countInnerNodes() {
    for (int node = tree.nodes() - 1; node >= 0 && !hasInnerEntries; node--) {
      if (!tree.isLeaf(node)) {
        merge(node, tree.left(node), tree.left(node) + 1);
      }
    }
    hasInnerEntries = true;
  }

  /** Counts some of the rows. */
  static CountedTree of(Tree tree, int outcomeCount, int[] leaves, int[] outcomeOfRow, int[] rows) {
    long[] keys = new long[rows.length];
    Arrays.setAll(keys, i -> (long) leaves[rows[i]] << 32 | outcomeOfRow[rows[i]]);
    Arrays.sort(keys);
    int[] lengths = new int[tree.nodes()];
    int[] outcomes = new int[keys.length];
    int[] counts = new int[keys.length];
    for (int i = 0, entry = -1; i < keys.length; i++) {
      if (i == 0 || keys[i] != keys[i - 1]) {
        outcomes[++entry] = (int) keys[i];
        lengths[(int) (keys[i] >> 32)]++;
      }
      counts[entry]++;
    }
    return new CountedTree(tree, outcomeCount, lengths, outcomes, counts);
  }

  static CountedTree read(Packed.Reader in, int features, int outcomeCount) {
    Tree tree = Tree.read(in, features);
    int[] lengths = in.nextIndices(outcomeCount + 1);
    int[] outcomes = in.nextIndices(outcomeCount);
    int[] counts = in.nextIndices(Integer.MAX_VALUE);
    in.require(
        lengths.length == tree.nodes()
            && Arrays.stream(lengths).asLongStream().sum() == outcomes.length
            && counts.length == outcomes.length
            && Arrays.stream(counts).asLongStream().sum() < Integer.MAX_VALUE);
    CountedTree counted = new CountedTree(tree, outcomeCount, lengths, outcomes, counts);
    for (int node = 0; node < tree.nodes(); node++) {
      in.require(counted.sizes[node] > 0 && tree.isLeaf(node) == lengths[node] > 0);
    }
    return counted;
  }

  void write(Packed.Writer out) {
    int[] lengths =
        Vectors.ints(tree.nodes(), node -> tree.isLeaf(node) ? end[node] - first[node] : 0);
    int[] counts = Vectors.ints(Arrays.stream(lengths).sum(), this::count);
    tree.write(out).add(lengths).add(Arrays.copyOf(outcomes, counts.length)).add(counts);
  }

  /**
   * For each node, the nearest on its way up that has so many rows, or whose parent's split gained
   * so much.
   */
  int[] ancestors(int leastRows, int gain) {
    int[] ancestors = new int[tree.nodes()];
    for (int node : Vectors.where(tree.nodes(), node -> !tree.isLeaf(node))) {
      for (int child = tree.left(node); child < tree.left(node) + 2; child++) {
        ancestors[child] =
            sizes[child] >= leastRows || tree.gain(node) >= gain ? child : ancestors[node];
      }
    }
    return ancestors;
  }

  /** Whether a node has few rows, and under a twentieth of its sibling's. */
  boolean isRare(int node) {
    return node > 0 && sizes[node] < 100 && 20 * sizes[node] < sizes[node + 2 * (node % 2) - 1];
  }

  /**
   * Adds, for each row and times a weight, its node's share in its outcome's block times that
   * outcome's share of the block. The rows' reads do not wait for one another.
   */
  void addShares(
      int[] nodes,
      boolean areLeaves,
      int[] outcomeOfRow,
      Blocks blocks,
      double weight,
      double[] sums) {
    boolean isIndexed = areLeaves && (long) tree.nodes() * width < MOST_INDEXED;
    int[] counts =
        isIndexed
            ? countsByIndex(nodes, outcomeOfRow, blocks)
            : Vectors.ints(
                sums.length,
                r ->
                    before[search(nodes[r], blocks.to[outcomeOfRow[r]])]
                        - before[search(nodes[r], blocks.from[outcomeOfRow[r]])]);
    for (int r = 0; r < sums.length; r++) {
      sums[r] += weight * blocks.shares[outcomeOfRow[r]] * counts[r] / sizes[nodes[r]];
    }
  }

  /** Adds the same for every outcome of one node. */
  void addShares(int node, Blocks blocks, double weight, double[] sums) {
    for (int i = first[node], past = i; i < end[node]; i = past) {
      int to = blocks.to[outcomes[i]];
      while (past < end[node] && outcomes[past] < to) {
        past++;
      }
      double ofBlock = weight * (before[past] - before[i]) / sizes[node];
      for (int outcome = blocks.from[outcomes[i]]; outcome < to; outcome++) {
        sums[outcome] += ofBlock * blocks.shares[outcome];
      }
    }
  }

  /** The share of a node's rows that come before a run of outcomes, with some of the run's own. */
  double below(int node, int from, int to, double ofRun) {
    int entry = first[node];
    while (entry < end[node] && outcomes[entry] < from) {
      entry++;
    }
    int start = before[entry];
    while (entry < end[node] && outcomes[entry] < to) {
      entry++;
    }
    return (start - before[first[node]] + ofRun * (before[entry] - start)) / sizes[node];
  }

  /** The outcome of the node's row that a uniform number falls on. */
  int draw(int node, double u) {
    int at =
        Arrays.binarySearch(
            before, first[node], end[node], before[first[node]] + (int) (u * sizes[node]));
    return outcomes[at < 0 ? -at - 2 : at];
  }

  private int count(int entry) {
    return before[entry + 1] - before[entry];
  }

  /** A node's first entry whose outcome is not below this one. */
  private int search(int node, int outcome) {
    int at = Arrays.binarySearch(outcomes, first[node], end[node], outcome);
    return at < 0 ? -at - 1 : at;
  }

  private int[] countsByIndex(int[] leaves, int[] outcomeOfRow, Blocks blocks) {
    RankedBits places = index.get();
    int[] counts = new int[leaves.length];
    for (int r = 0; r < counts.length; r++) {
      int start = leaves[r] * width;
      counts[r] =
          before[places.countBelow(start + blocks.to[outcomeOfRow[r]])]
              - before[places.countBelow(start + blocks.from[outcomeOfRow[r]])];
    }
    return counts;
  }

  private RankedBits index() {
    int[] places = new int[entries];
    int count = 0;
    for (int node = 0; node < tree.nodes(); node++) {
      for (int i = first[node]; i < end[node] && tree.isLeaf(node); i++) {
        places[count++] = node * width + outcomes[i];
      }
    }
    return new RankedBits(places, count, tree.nodes() * width);
  }

  private void merge(int node, int a, int b) {
    int most = entries + end[a] - first[a] + end[b] - first[b];
    if (most >= before.length) {
      outcomes = Arrays.copyOf(outcomes, most + most / 2);
      before = Arrays.copyOf(before, outcomes.length + 1);
    }
    first[node] = entries;
    for (int i = first[a], j = first[b]; i < end[a] || j < end[b]; entries++) {
      int next =
          Math.min(
              i < end[a] ? outcomes[i] : Integer.MAX_VALUE,
              j < end[b] ? outcomes[j] : Integer.MAX_VALUE);
      int rows = i < end[a] && outcomes[i] == next ? count(i++) : 0;
      rows += j < end[b] && outcomes[j] == next ? count(j++) : 0;
      outcomes[entries] = next;
      before[entries + 1] = before[entries] + rows;
    }
    end[node] = entries;
  }
}
