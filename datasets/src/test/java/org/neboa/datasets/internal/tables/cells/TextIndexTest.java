package org.neboa.datasets.internal.tables.cells;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TextIndexTest {
  /** Among this many texts, some have equal 32-bit hashes. */
  @Test
  void numbersTextsAsAMapDoes() {
    Random random = new Random(0);
    List<String> texts = new ArrayList<>();
    Map<String, Integer> expected = new HashMap<>();
    TextIndex index = new TextIndex(texts::get);
    for (int i = 0; i < 400_000; i++) {
      String text =
          i % 1000 == 0 ? "" : Long.toString(new Random(random.nextInt(500_000)).nextLong(), 36);
      if (expected.putIfAbsent(text, texts.size()) == null) {
        texts.add(text);
      }
      assertThat(index.numberOf(text)).isEqualTo(expected.get(text));
    }
  }
}
