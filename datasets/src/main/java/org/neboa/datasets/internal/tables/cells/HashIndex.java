package org.neboa.datasets.internal.tables.cells;

import java.util.Arrays;

/**
 * Finds the numbers that were stored under a hash; the caller keeps what they stand for. It is a
 * table of plain numbers, because a HashMap's nodes tripled the time to read a column.
 */
final class HashIndex {
  /** A hash in the high half, and its number plus 1 in the low half. Free slots are 0. */
  private long[] slots = new long[8];

  private int size;

  /** A number with this hash, after passing over {@code skipped} others; or -1. */
  int find(long hash, int skipped) {
    int mixed = mixed(hash);
    int left = skipped;
    for (int at = mixed & (slots.length - 1); slots[at] != 0; at = (at + 1) & (slots.length - 1)) {
      if ((int) (slots[at] >> 32) == mixed && left-- == 0) {
        return (int) slots[at] - 1;
      }
    }
    return -1;
  }

  void add(long hash, int number) {
    if (++size > slots.length / (size < 1024 ? 4 : 2)) {
      long[] old = slots;
      slots = new long[2 * old.length];
      Arrays.stream(old).filter(slot -> slot != 0).forEach(this::place);
    }
    place((long) mixed(hash) << 32 | (number + 1));
  }

  private void place(long slot) {
    int at = (int) (slot >> 32) & (slots.length - 1);
    while (slots[at] != 0) {
      at = (at + 1) & (slots.length - 1);
    }
    slots[at] = slot;
  }

  private static int mixed(long hash) {
    return (int) (((hash ^ (hash >>> 32)) * 0x9E3779B97F4A7C15L) >>> 32);
  }
}
