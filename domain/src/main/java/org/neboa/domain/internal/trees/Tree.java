package org.neboa.domain.internal.trees;

import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.math.Vectors;

/**
 * A binary tree of thresholds on features. The root is node 0, and a node's two children are
 * neighbours that come after it. Features are held by column, as {@link Bins} makes them.
 */
public final class Tree {
  static final int LEAF = 0xff;

  private static final int MANY_ROWS = 24;

  /** A node's feature times 256, plus the last bin that goes left. */
  private final int[] splits;

  /** A leaf is its own left child, and sends every bin there. */
  private final int[] left;

  /** In whole nats. */
  private final int[] gains;

  Tree(int[] splits, int[] left, int[] gains) {
    this.gains = gains;
    this.splits = splits;
    this.left = left;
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
    int node = 0;
    while (!isLeaf(node)) {
      node = child(node, features, row);
    }
    return node;
  }

  /**
   * Each row's leaf. Many rows are parted node by node. The rest go down a level together, so that
   * no step waits for the one before.
   */
  public int[] leaves(byte[][] features, int rows) {
    int[] at = new int[rows];
    int[] moving = Vectors.range(rows);
    int count = descend(0, features, moving, 0, rows, at) ? rows : 0;
    while (count > 0) {
      int still = 0;
      for (int i = 0; i < count; i++) {
        int r = moving[i];
        int next = child(at[r], features, r);
        at[r] = next;
        moving[still] = r;
        still += (next - left[next]) >>> 31;
      }
      count = still;
    }
    return at;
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

  /** Notes how far some rows get, and says whether any stop short of a leaf. */
  private boolean descend(int node, byte[][] features, int[] rows, int from, int to, int[] at) {
    if (isLeaf(node) || to - from < MANY_ROWS) {
      for (int i = from; i < to; i++) {
        at[rows[i]] = node;
      }
      return to > from && !isLeaf(node);
    }
    int middle = partition(features[splits[node] >> 8], splits[node] & 0xff, rows, from, to);
    boolean onLeft = descend(left[node], features, rows, from, middle, at);
    return descend(left[node] + 1, features, rows, middle, to, at) || onLeft;
  }

  private int child(int node, byte[][] features, int row) {
    int split = splits[node];
    return left[node] + (((split & 0xff) - (features[split >> 8][row] & 0xff)) >>> 31);
  }
}
