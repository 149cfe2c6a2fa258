package org.neboa.api.tensor;

/**
 * The counter-based generator Philox4x32-10 (Salmon, Moraes, Dror and Shaw 2011), keyed as
 * TensorFlow's {@code StatelessRandomUniform} keys it, so that every backend draws the same
 * numbers. It is immutable: a value depends only on the seed and its index.
 */
public final class Philox {
  private static final float HALF_STEP = 0x1p-24f;
  private static final long LOW = 0xffffffffL;

  private final int[] scrambledSeed = new int[4];

  public Philox(long s0, long s1) {
    int high0 = (int) (s0 >>> 32);
    int high1 = (int) (s1 >>> 32);
    block(0x3ec8f720, 0x02461e29, (int) s0, high0, (int) s1, high1, scrambledSeed);
  }

  /** For a backend's own generator: the two words of the key, then the counter's two highest. */
  public int[] scrambledSeed() {
    return scrambledSeed.clone();
  }

  /** The 64 random bits of words {@code 2 index} and {@code 2 index + 1}. */
  public long bits(long index) {
    int[] words = new int[4];
    words(index / 2, words);
    int first = (int) (index % 2) * 2;
    return ((long) words[first + 1] << 32) | (words[first] & LOW);
  }

  /** Fills {@code into[from..to)} with those indices' uniforms, all strictly inside (0, 1). */
  public void uniforms(float[] into, int from, int to) {
    int[] words = new int[4];
    for (int i = from; i < to; i++) {
      if (i == from || (i & 3) == 0) {
        words(i >>> 2, words);
      }
      into[i] = Float.intBitsToFloat(0x3f800000 | (words[i & 3] & 0x7fffff)) - 1 + HALF_STEP;
    }
  }

  private void words(long counter, int[] into) {
    int[] m = scrambledSeed;
    block(m[0], m[1], (int) counter, (int) (counter >>> 32), m[2], m[3], into);
  }

  /** The ten rounds, from the key {@code (k0, k1)} and the counter {@code (c0..c3)}. */
  static void block(int k0, int k1, int c0, int c1, int c2, int c3, int[] into) {
    for (int round = 0; round < 10; round++) {
      long first = 0xD2511F53L * (c0 & LOW);
      long second = 0xCD9E8D57L * (c2 & LOW);
      c0 = (int) (second >>> 32) ^ c1 ^ k0;
      c1 = (int) second;
      c2 = (int) (first >>> 32) ^ c3 ^ k1;
      c3 = (int) first;
      k0 += 0x9E3779B9;
      k1 += 0xBB67AE85;
    }
    into[0] = c0;
    into[1] = c1;
    into[2] = c2;
    into[3] = c3;
  }
}
