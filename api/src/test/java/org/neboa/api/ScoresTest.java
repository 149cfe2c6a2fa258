package org.neboa.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class ScoresTest {
  @Test
  void theStandardErrorIsThatOfTheMean() {
    Evaluation evaluation = new Scores(new double[] {-1, -2, -3, -6}, Kind.EXACT).evaluation();
    assertThat(evaluation.meanLogDensity()).isEqualTo(-3);
    assertThat(evaluation.stdError().orElseThrow())
        .isCloseTo(Math.sqrt(14.0 / 3 / 4), within(1e-15));
  }

  @Test
  void impossibleRowsAreCountedAndNothingIsNan() {
    Evaluation evaluation =
        new Scores(new double[] {-1, Double.NEGATIVE_INFINITY}, Kind.EXACT).evaluation();
    assertThat(evaluation.meanLogDensity()).isEqualTo(Double.NEGATIVE_INFINITY);
    assertThat(evaluation.zeroDensityRows()).isEqualTo(1);
    assertThat(evaluation.stdError()).isEmpty();
    assertThat(new Scores(new double[] {-1}, Kind.EXACT).evaluation().stdError()).isEmpty();
    assertThatThrownBy(() -> new Scores(new double[] {0, Double.NaN}, Kind.EXACT))
        .hasMessageContaining("row 2");
  }
}
