package org.neboa.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private static final Setting<Integer> HIDDEN = Setting.integer("hidden", 1, 1000, "");
  private static final Setting<Double> RATE =
      Setting.real("learning-rate", x -> x > 0, "positive", "").byDefault(1e-4);
  private static final List<Setting<?>> DECLARED = List.of(HIDDEN, RATE);

  @Test
  void validationFillsDefaultsAndLeavesAutoToTheFamily() {
    Settings settings = Settings.defaults().validated(DECLARED);
    assertThat(settings).hasToString("hidden=auto learning-rate=0.0001");
    assertThat(settings.suggest(HIDDEN, 7).suggest(RATE, 1.0))
        .hasToString("hidden=7 learning-rate=0.0001");
  }

  @ParameterizedTest
  @CsvSource({
    "hiden, hidden",
    "HIDDEN, hidden",
    "learning_rate, learning-rate",
    "rate, learning-rate"
  })
  void anUnknownNameSuggestsTheNearest(String typed, String meant) {
    assertThatThrownBy(() -> Settings.of(typed, 1).validated(DECLARED))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("did you mean '" + meant + "'?");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "1001", "2.5", "ten", "", "NaN", "1e999", "5f", "0x10"})
  void aBadValueIsRefusedWithTheRange(String text) {
    assertThatThrownBy(() -> Settings.of("hidden", text).validated(DECLARED))
        .hasMessage(
            "the setting 'hidden' must be a whole number from 1 to 1000, not '" + text + "'");
  }
}
