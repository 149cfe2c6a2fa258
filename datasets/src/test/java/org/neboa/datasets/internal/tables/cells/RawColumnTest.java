package org.neboa.datasets.internal.tables.cells;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RawColumnTest {
  private final Random random = new Random(0);
  private final RawColumn column = new RawColumn();

  /** Few letters make many texts whose hashes are equal, and some have over 18 digits. */
  @Test
  void everyTextComesBackAsItWasGiven() {
    List<String> texts =
        Stream.generate(() -> text(random.nextBoolean() ? "ab0" : "0123456789012.-: \u00e9\u4e2d"))
            .limit(100_000)
            .toList();
    fill(texts);

    for (int row = 0; row < texts.size(); row++) {
      assertThat(column.text(row)).isEqualTo(texts.get(row));
    }
  }

  @Test
  void aNumberIsTheOneThatJavaParsesToTheLastBit() {
    List<String> texts =
        new ArrayList<>(
            List.of(
                "9007199254740993", "4503599627370496.5", "4503599627370497.5", "-0.0", "1e-320"));
    while (texts.size() < 100_000) {
      BigInteger digits = new BigInteger(1 + random.nextInt(66), random);
      texts.add(
          new BigDecimal(random.nextBoolean() ? digits : digits.negate(), random.nextInt(24))
              .toPlainString());
    }
    fill(texts);
    double[] numbers = new double[texts.size()];
    Arrays.setAll(numbers, row -> column.number(row, '.'));

    assertThat(numbers).isEqualTo(texts.stream().mapToDouble(Double::parseDouble).toArray());
  }

  @Test
  void aCellHasTheNumbersOfItsOwnTextWithEitherMark() {
    List<String> texts =
        Stream.generate(() -> text("00123456789..,,- $%e", 9)).limit(100_000).toList();
    fill(texts);

    for (int row = 0; row < texts.size(); row++) {
      assertThat(column.form(row).parsed(column.digits(row)))
          .as(texts.get(row))
          .isEqualTo(ParsedNumber.of(texts.get(row)));
    }
  }

  private String text(String letters) {
    return text(letters, 40);
  }

  private String text(String letters, int bound) {
    return random
        .ints(random.nextInt(bound), 0, letters.length())
        .mapToObj(i -> letters.substring(i, i + 1))
        .collect(Collectors.joining());
  }

  private void fill(List<String> texts) {
    for (int row = 0; row < texts.size(); row++) {
      column.reserve(row + 1);
      column.set(row, new Cell(StoredType.NONE, texts.get(row)));
    }
  }
}
