package org.neboa.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.OptionalInt;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SpellingTest {
  /** Numbers with three decimals include ties, which go to the even digit as they are written. */
  @Test
  void roundsAsDecimalArithmeticDoes() {
    Spelling cents = new Spelling("", "", 2, OptionalInt.of(2), "");
    Random random = new Random(0);
    for (int i = 0; i < 50_000; i++) {
      double value =
          i % 2 == 0
              ? random.nextInt(-9999, 9999) / 1000.0
              : random.nextGaussian() * Math.pow(10, random.nextInt(15));
      BigDecimal expected = BigDecimal.valueOf(value).setScale(2, RoundingMode.HALF_EVEN);

      assertThat(cents.spell(value)).isEqualTo(expected.toPlainString());
      assertThat(cents.round(value)).isEqualTo(expected.doubleValue());
    }
  }
}
