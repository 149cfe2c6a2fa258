package org.neboa.domain.internal.frameworks.forests;

import java.util.Arrays;
import java.util.Objects;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.trees.Tree;

/** A tree with the counts of its rows' outcomes in each node. Only the leaves' are saved. */
final class CountedTree {
  final Tree tree;

  /** Each node's counts are a run of entries, in the order of their outcomes. */
  private final int[] first;

  private final int[] end;
  private int[] outcomes;

  /** The count of an entry, with those before it in its run. */
  private int[] upTo;

  private int entries;

  /** The leaves' entries come node by node, and the other nodes have none yet. */
  private CountedTree(Tree tree, int[] lengths, int[] outcomes, int[] counts) {
    this.tree = tree;
    this.first = new int[tree.nodes()];
    this.end = new int[tree.nodes()];
    this.outcomes = outcomes;
    this.upTo = counts;
    for (int node = 0; node < tree.nodes(); node++) {
      first[node] = entries;
      entries += lengths[node];
      end[node] = entries;
      for (int i = first[node] + 1; i < entries; i++) {
        upTo[i] += upTo[i - 1];
      }
    }
    for (int node = tree.nodes() - 1; node >= 0; node--) {
      if (!tree.isLeaf(node)) {
        merge(node, tree.left(node), tree.left(node) + 1);
      }
    }
  }

  /** Counts some of the rows. */
  static CountedTree of(Tree tree, int[] leaves, int[] outcomeOfRow, int[] rows) {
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
    return new CountedTree(tree, lengths, outcomes, counts);
  }

  static CountedTree read(Packed.Reader in, int features, int outcomeCount) {
    Tree tree = Tree.read(in, features);
    int[] lengths = in.nextIndices(outcomeCount + 1);
    int[] outcomes = in.nextIndices(outcomeCount);
    int[] counts = in.nextIndices(Integer.MAX_VALUE);
    Objects.checkIndex(Arrays.stream(lengths).sum() - 1, Math.min(outcomes.length, counts.length));
    CountedTree counted = new CountedTree(tree, lengths, outcomes, counts);
    for (int node = 0; node < tree.nodes(); node++) {
      Objects.checkIndex(0, counted.end[node] - counted.first[node]);
      Objects.checkIndex(0, counted.size(node));
    }
    return counted;
  }

  void write(Packed.Writer out) {
    int[] lengths = new int[tree.nodes()];
    Arrays.setAll(lengths, node -> tree.isLeaf(node) ? end[node] - first[node] : 0);
    int[] counts = new int[Arrays.stream(lengths).sum()];
    for (int node = 0; node < lengths.length; node++) {
      for (int i = first[node]; i < first[node] + lengths[node]; i++) {
        counts[i] = count(node, i);
      }
    }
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
            size(child) >= leastRows || tree.gain(node) >= gain ? child : ancestors[node];
      }
    }
    return ancestors;
  }

  /** Whether a node has few rows, and under a twentieth of its sibling's. */
  boolean isRare(int node) {
    return node > 0 && size(node) < 100 && 20 * size(node) < size(node + 2 * (node % 2) - 1);
  }

  /** The share of a node's rows whose outcome is at least {@code from} and below {@code to}. */
  double share(int node, int from, int to) {
    int at = first[node];
    for (int left = end[node] - at; left > 1; left -= left >> 1) {
      at += outcomes[at + (left >> 1) - 1] < from ? left >> 1 : 0;
    }
    at += outcomes[at] < from ? 1 : 0;
    int past = at;
    while (past < end[node] && outcomes[past] < to) {
      past++;
    }
    return past == at
        ? 0
        : (double) (upTo[past - 1] - (at == first[node] ? 0 : upTo[at - 1])) / size(node);
  }

  /** Adds each outcome's share of a node's rows, times a weight, at its index in {@code places}. */
  void addShares(int node, double weight, int[] places, double[] sums) {
    double each = weight / size(node);
    for (int i = first[node]; i < end[node]; i++) {
      sums[places[outcomes[i]]] += each * count(node, i);
    }
  }

  /** The outcome of the node's row that a uniform number falls on. */
  int draw(int node, double u) {
    int at = Arrays.binarySearch(upTo, first[node], end[node], 1 + (int) (u * size(node)));
    return outcomes[Math.min(end[node] - 1, at < 0 ? -at - 1 : at)];
  }

  private int size(int node) {
    return upTo[end[node] - 1];
  }

  private int count(int node, int entry) {
    return upTo[entry] - (entry == first[node] ? 0 : upTo[entry - 1]);
  }

  private void merge(int node, int a, int b) {
    int most = entries + end[a] - first[a] + end[b] - first[b];
    if (most > outcomes.length) {
      outcomes = Arrays.copyOf(outcomes, most + most / 2);
      upTo = Arrays.copyOf(upTo, outcomes.length);
    }
    first[node] = entries;
    for (int i = first[a], j = first[b], total = 0; i < end[a] || j < end[b]; entries++) {
      int next =
          Math.min(
              i < end[a] ? outcomes[i] : Integer.MAX_VALUE,
              j < end[b] ? outcomes[j] : Integer.MAX_VALUE);
      total += i < end[a] && outcomes[i] == next ? count(a, i++) : 0;
      total += j < end[b] && outcomes[j] == next ? count(b, j++) : 0;
      outcomes[entries] = next;
      upTo[entries] = total;
    }
    end[node] = entries;
  }
}
