package org.neboa.datasets.internal.tables.cells;

/** A map to indices that boxes nothing. A HashMap's nodes tripled the time to read a column. */
final class LongIntMap {
  private long[] keys = new long[4];
  private int size;

  /** Each index plus 1, so that a free slot is 0. */
  private int[] indices = new int[4];

  /** A key's index, or -1. */
  int get(long key) {
    return indices[slot(key)] - 1;
  }

  /** The key must be new. */
  void put(long key, int index) {
    // A small table is kept sparse, since each collision is a mispredicted branch.
    if (++size > keys.length / (size < 512 ? 8 : 2)) {
      long[] oldKeys = keys;
      int[] oldIndices = indices;
      keys = new long[2 * oldKeys.length];
      indices = new int[keys.length];
      for (int i = 0; i < oldKeys.length; i++) {
        if (oldIndices[i] > 0) {
          store(oldKeys[i], oldIndices[i]);
        }
      }
    }
    store(key, index + 1);
  }

  private void store(long key, int indexPlusOne) {
    int slot = slot(key);
    keys[slot] = key;
    indices[slot] = indexPlusOne;
  }

  private int slot(long key) {
    int slot = (int) ((key * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(keys.length - 1L));
    while (indices[slot] != 0 && keys[slot] != key) {
      slot = (slot + 1) & (keys.length - 1);
    }
    return slot;
  }
}
