package org.neboa.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.domain.internal.frameworks.autoregressive.Ordering;

class OrderingTest {
  private static final Schema ABC = Schema.binary(List.of("a", "b", "c"));

  @Test
  void anOrderIsNaturalRandomOrGivenByNameOrIndex() {
    assertThat(order("natural", ABC)).containsExactly(0, 1, 2);
    assertThat(order("c, a, b", ABC)).containsExactly(2, 0, 1);
    assertThat(order("2,0,1", ABC)).containsExactly(2, 0, 1);
    assertThat(order("1,2,0", Schema.binary(List.of("2", "1", "0")))).containsExactly(1, 0, 2);
    assertThat(order("random", Schema.binary(20)))
        .containsExactlyInAnyOrder(order("natural", Schema.binary(20)))
        .isNotEqualTo(order("natural", Schema.binary(20)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "a,b|it leaves out c",
        "a,b,a|'a' comes twice",
        "0,1,3|'3' is not a column",
        "reverse|'reverse' is not a column"
      })
  void aBadOrderSaysWhatIsWrong(String text, String reason) {
    assertThatThrownBy(() -> order(text, ABC))
        .isInstanceOf(InputException.class)
        .hasMessageEndingWith(reason);
  }

  private static int[] order(String text, Schema schema) {
    return Ordering.choose(Settings.of("order", text), schema, 0);
  }
}
