package org.neboa.nd4j.internal.cpu.loops;

import static jdk.incubator.vector.LongVector.broadcast;
import static jdk.incubator.vector.LongVector.fromArray;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;

import java.util.Arrays;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorSpecies;
import org.neboa.api.tensor.Philox;

/**
 * Philox with a counter in each lane. A round passes over many vectors, which are independent, so
 * the processor can overlap their multiplications.
 */
final class VectorPhilox extends Uniforms {
  private static final VectorSpecies<Long> S = LongVector.SPECIES_PREFERRED;
  private static final int COUNTERS = 128;
  private static final long LOW = 0xffffffffL;

  @Override
  void fill(Philox philox, float[] into, int from, int to) {
    int[] seed = philox.scrambledSeed();
    long[] words = new long[4 * COUNTERS];
    int first = from;
    for (; to - first >= words.length; first += words.length) {
      for (int i = 0; i < COUNTERS; i++) {
        words[i] = first / 4 + i;
      }
      Arrays.fill(words, COUNTERS, 2 * COUNTERS, 0);
      Arrays.fill(words, 2 * COUNTERS, 3 * COUNTERS, seed[2] & LOW);
      Arrays.fill(words, 3 * COUNTERS, 4 * COUNTERS, seed[3] & LOW);
      for (int round = 0; round < 10; round += 2) {
        twoRounds(seed[0] + round * 0x9E3779B9, seed[1] + round * 0xBB67AE85, words);
      }
      for (int i = 0; i < COUNTERS; i++) {
        for (int word = 0; word < 4; word++) {
          into[first + 4 * i + word] =
              (2 * ((int) words[word * COUNTERS + i] & 0x7fffff) + 1) * 0x1p-24f;
        }
      }
    }
    philox.uniforms(into, first, to);
  }

  /** The upper 32 bits of a lane are junk, and are cleared only before a multiplication. */
  private static void twoRounds(int k0, int k1, long[] words) {
    LongVector m0 = broadcast(S, 0xD2511F53L);
    LongVector m1 = broadcast(S, 0xCD9E8D57L);
    LongVector low = broadcast(S, LOW);
    LongVector key0 = broadcast(S, (long) k0);
    LongVector key1 = broadcast(S, (long) k1);
    LongVector next0 = broadcast(S, k0 + 0x9E3779B9L);
    LongVector next1 = broadcast(S, k1 + 0xBB67AE85L);
    for (int i = 0; i < COUNTERS; i += S.length()) {
      LongVector a = fromArray(S, words, i).and(low).mul(m0);
      LongVector b = fromArray(S, words, 2 * COUNTERS + i).and(low).mul(m1);
      LongVector c =
          b.lanewise(LSHR, 32)
              .lanewise(XOR, fromArray(S, words, COUNTERS + i))
              .lanewise(XOR, key0)
              .and(low)
              .mul(m0);
      LongVector d =
          a.lanewise(LSHR, 32)
              .lanewise(XOR, fromArray(S, words, 3 * COUNTERS + i))
              .lanewise(XOR, key1)
              .and(low)
              .mul(m1);
      d.lanewise(LSHR, 32).lanewise(XOR, b).lanewise(XOR, next0).intoArray(words, i);
      d.intoArray(words, COUNTERS + i);
      c.lanewise(LSHR, 32).lanewise(XOR, a).lanewise(XOR, next1).intoArray(words, 2 * COUNTERS + i);
      c.intoArray(words, 3 * COUNTERS + i);
    }
  }
}
