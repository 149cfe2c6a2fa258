package org.neboa.domain.internal.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.neboa.api.Schema;
import org.neboa.api.Table;

class CopiesTest {
  @Test
  void repeatsAreFoundAcrossBlocksThatAreTooLargeToKeep() {
    Copies both =
        Copies.of(numbers(0, 30_000), List.of())
            .plus(Copies.of(numbers(15_000, 30_000), List.of()));

    assertThat(both.repeats().value()).isCloseTo(0.25, within(0.02));
    assertThat(both.countOfHash()).hasSizeLessThan(5000);
  }

  @Test
  void aWithheldColumnTellsRowsApart() {
    Table twice = numbers(0, 10).followedBy(numbers(0, 10));

    assertThat(Copies.of(twice, List.of()).repeats().value()).isEqualTo(0.5);
    assertThat(Copies.of(twice, List.of(row -> row)).repeats().value()).isZero();
  }

  private static Table numbers(int first, int count) {
    return Table.computed(Schema.real(1), count, (row, column) -> first + row);
  }
}
