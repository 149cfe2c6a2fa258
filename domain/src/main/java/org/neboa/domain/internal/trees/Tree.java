package org.neboa.domain.internal.trees;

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

  Tree(int[] splits, int[] left) {
    this.splits = splits;
    this.left = left;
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
