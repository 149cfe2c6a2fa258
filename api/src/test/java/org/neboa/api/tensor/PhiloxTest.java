package org.neboa.api.tensor;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PhiloxTest {
  /** The known-answer vectors of the authors' Random123 library. */
  @ParameterizedTest
  @CsvSource({
    "0 0, 0 0 0 0, 6627e8d5 e169c58d bc57ac4c 9b00dbd8",
    "ffffffff ffffffff, ffffffff ffffffff ffffffff ffffffff, 408f276d 41c83b0e a20bc7c6 6d5451fd",
    "a4093822 299f31d0, 243f6a88 85a308d3 13198a2e 03707344, d16cfe09 94fdcceb 5001e420 24126ea1"
  })
  void aBlockGivesThePublishedWords(String key, String counter, String expected) {
    int[] k = words(key);
    int[] c = words(counter);
    int[] block = new int[4];
    Philox.block(k[0], k[1], c[0], c[1], c[2], c[3], block);
    assertThat(block).containsExactly(words(expected));
  }

  @Test
  void aValueDependsOnItsIndexAloneAndIsNeverZeroOrOne() {
    float[] whole = new float[100_001];
    float[] pieces = new float[whole.length];
    Philox philox = new Philox(5, 6);
    philox.uniforms(whole, 0, whole.length);
    philox.uniforms(pieces, 7, pieces.length);
    philox.uniforms(pieces, 0, 7);

    assertThat(pieces).isEqualTo(whole);
    assertThat(IntStream.range(0, whole.length).mapToDouble(i -> whole[i] * 0x1p24 % 2).distinct())
        .containsExactly(1.0);
  }

  private static int[] words(String hex) {
    return Arrays.stream(hex.split(" "))
        .mapToInt(word -> Integer.parseUnsignedInt(word, 16))
        .toArray();
  }
}
