package org.neboa.datasets.internal.tables.cells;

import java.util.function.IntFunction;

/**
 * Numbers distinct texts in order of first appearance. It is a hash table of plain numbers, because
 * a column of reals has a new text in most rows, and a HashMap's nodes tripled the time to read it.
 */
final class TextIndex {
  private final IntFunction<String> texts;

  /** A text's hash in the high half, and its number plus 1 in the low half. Free slots are 0. */
  private long[] slots = new long[8];

  private int size;

  /** The caller keeps the texts, by their numbers. */
  TextIndex(IntFunction<String> texts) {
    this.texts = texts;
  }

  /** A new text gets the next number. */
  int numberOf(String text) {
    int hash = hash(text);
    int at = hash & (slots.length - 1);
    for (; slots[at] != 0; at = (at + 1) & (slots.length - 1)) {
      int number = (int) slots[at] - 1;
      if ((int) (slots[at] >> 32) == hash && texts.apply(number).equals(text)) {
        return number;
      }
    }
    slots[at] = (long) hash << 32 | ++size;
    if (size > slots.length / 2) {
      grow();
    }
    return size - 1;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    for (long slot : old) {
      int at = (int) (slot >> 32) & (slots.length - 1);
      while (slot != 0 && slots[at] != 0) {
        at = (at + 1) & (slots.length - 1);
      }
      slots[at] |= slot;
    }
  }

  /** String's own hash is equal for many short codes, such as Aa and BB. */
  private static int hash(String text) {
    long hash = 0;
    for (int i = 0; i < text.length(); i++) {
      hash = (Long.rotateLeft(hash, 29) ^ text.charAt(i)) * 0x9E3779B97F4A7C15L;
    }
    return (int) (hash >>> 32);
  }
}
