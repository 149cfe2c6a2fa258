package org.neboa.domain.internal.trees;

import org.neboa.domain.internal.codecs.Packed;

/**
 * A binary tree of thresholds on features. The root is node 0, and a node's two children are
 * neighbours that come after it. Features are held by column, as {@link Bins} makes them.
 */
public final class Tree {
  static final int LEAF = 0xff;

  /** So many rows go down together, so that no step waits for the one before. */
  private static final int ABREAST = 8;

  /** A node's feature times 256, plus the last bin that goes left. */
  private final int[] splits;

  /** A leaf is its own left child, and sends every bin there. */
  private final int[] left;

  /** In whole nats. */
  private final int[] gains;

  /** A node in one number, for the way down: its left child, then its split. A leaf is negative. */
  private final long[] steps;

  Tree(int[] splits, int[] left, int[] gains) {
    this.gains = gains;
    this.splits = splits;
    this.left = left;
    this.steps = new long[left.length];
    for (int node = 0; node < left.length; node++) {
      steps[node] = (isLeaf(node) ? Long.MIN_VALUE : 0) | (long) left[node] << 31 | splits[node];
    }
  }

  /** If the numbers are no tree over so many features, this throws IndexOutOfBoundsException. */
  public static Tree read(Packed.Reader in, int features) {
    int[] splits = in.nextIndices(Math.max(1, features) << 8);
    int[] left = in.nextIndices(splits.length);
    int[] gains = in.nextIndices(Integer.MAX_VALUE);
    in.require(
        left.length == splits.length
            && gains.length == left.length
            && left.length % 2 == 1
            && (features > 0 || left.length == 1));
    for (int node = 0; node < left.length; node++) {
      in.require(
          splits[node] == LEAF ? left[node] == node : left[node] > node && left[node] % 2 == 1);
    }
    return new Tree(splits, left, gains);
  }

  public Packed.Writer write(Packed.Writer out) {
    return out.add(splits).add(left).add(gains);
  }

  public boolean isLeaf(int node) {
    return left[node] == node;
  }

  public int left(int node) {
    return left[node];
  }

  public int gain(int node) {
    return gains[node];
  }

  public int nodes() {
    return left.length;
  }

  /** One row's leaf. */
  public int leaf(byte[][] features, int row) {
    long step = steps[0];
    while (step >= 0) {
      step = next(step, features, row);
    }
    return leftOf(step);
  }

  /** Each row's leaf. */
  public int[] leaves(byte[][] features, int rows) {
    int[] leaves = new int[rows];
    int r = 0;
    for (; r + ABREAST <= rows; r += ABREAST) {
      descend(features, r, leaves);
    }
    for (; r < rows; r++) {
      leaves[r] = leaf(features, r);
    }
    return leaves;
  }

  /** Moves the rows that go left to the front, and gives the index at which the others begin. */
  static int partition(byte[] bins, int lastLeft, int[] rows, int from, int to) {
    int middle = from;
    for (int i = from; i < to; i++) {
      int row = rows[i];
      rows[i] = rows[middle];
      rows[middle] = row;
      middle += ((bins[row] & 0xff) - lastLeft - 1) >>> 31;
    }
    return middle;
  }

  /** Each row is a variable, to keep it in a register. */
  private void descend(byte[][] features, int first, int[] leaves) {
    long a = steps[0];
    long b = steps[0];
    long c = steps[0];
    long d = steps[0];
    long e = steps[0];
    long f = steps[0];
    long g = steps[0];
    long h = steps[0];
    while ((a & b & c & d & e & f & g & h) >= 0) {
      a = next(a, features, first);
      b = next(b, features, first + 1);
      c = next(c, features, first + 2);
      d = next(d, features, first + 3);
      e = next(e, features, first + 4);
      f = next(f, features, first + 5);
      g = next(g, features, first + 6);
      h = next(h, features, first + 7);
    }
    leaves[first] = leftOf(a);
    leaves[first + 1] = leftOf(b);
    leaves[first + 2] = leftOf(c);
    leaves[first + 3] = leftOf(d);
    leaves[first + 4] = leftOf(e);
    leaves[first + 5] = leftOf(f);
    leaves[first + 6] = leftOf(g);
    leaves[first + 7] = leftOf(h);
  }

  private long next(long step, byte[][] features, int row) {
    int split = (int) step & Integer.MAX_VALUE;
    return steps[leftOf(step) + (((split & 0xff) - (features[split >> 8][row] & 0xff)) >>> 31)];
  }

  private static int leftOf(long step) {
    return (int) (step >> 31);
  }
}
