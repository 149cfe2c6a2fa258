package org.neboa.domain.internal.trees;

import org.neboa.domain.internal.codecs.Packed;

/**
 * A binary tree of thresholds on features. The root is node 0, and a node's two children are
 * neighbours that come after it. Features are held by column, as {@link Bins} makes them.
 */
public final class Tree {
  static final int LEAF = 0xff;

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

  /** Each row's leaf. All rows go down a level together, so no step waits for the one before. */
  public int[] leaves(byte[][] features, int rows) {
    int[] at = new int[rows];
    int[] moving = new int[rows];
    for (int r = 0; r < rows; r++) {
      moving[r] = r;
    }
    for (int count = nodes() > 1 ? rows : 0; count > 0; ) {
      int still = 0;
      for (int i = 0; i < count; i++) {
        int r = moving[i];
        int split = splits[at[r]];
        int next = left[at[r]] + (((split & 0xff) - (features[split >> 8][r] & 0xff)) >>> 31);
        at[r] = next;
        moving[still] = r;
        still += (next - left[next]) >>> 31;
      }
      count = still;
    }
    return at;
  }
}
