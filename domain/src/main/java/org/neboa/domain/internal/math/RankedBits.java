package org.neboa.domain.internal.math;

/** A set of indices that tells, with no search and no branch, how many lie below any other. */
public final class RankedBits {
  private final long[] words;

  /** How many members come before each word. */
  private final int[] before;

  /** Members may repeat. They are below the bound, which may itself be asked about. */
  public RankedBits(int[] members, int count, int bound) {
    this.words = new long[(bound >> 6) + 1];
    this.before = new int[words.length + 1];
    for (int i = 0; i < count; i++) {
      words[members[i] >> 6] |= 1L << members[i];
    }
    for (int word = 0; word < words.length; word++) {
      before[word + 1] = before[word] + Long.bitCount(words[word]);
    }
  }

  public int size() {
    return before[words.length];
  }

  public int countBelow(int index) {
    return before[index >> 6] + Long.bitCount(words[index >> 6] & ((1L << index) - 1));
  }
}
