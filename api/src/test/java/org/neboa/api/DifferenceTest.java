package org.neboa.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DifferenceTest {
  private static final Scores BASE = exact(-10, -50, -90);

  /** The differences 1, 2 and 3 have the variance 1, however much the rows vary. */
  @Test
  void theErrorIsThatOfTheRowsDifferences() {
    Difference found = Difference.between(exact(-9, -48, -87), BASE).orElseThrow();

    assertThat(found.mean()).isEqualTo(2);
    assertThat(found.stdError()).isCloseTo(Math.sqrt(1.0 / 3), within(1e-12));
    assertThat(found.isNoise()).isFalse();
  }

  /** The fits' means are 3 and -1 above the other's, so their mean has the variance 4. */
  @Test
  void theSpreadOverFitsJoinsTheError() {
    assertThat(
            Difference.between(List.of(exact(-7, -47, -87), exact(-11, -51, -91)), List.of(BASE)))
        .contains(new Difference(1, 2, true));
  }

  @Test
  void aGapWithinAnEstimatesIntervalIsNoise() {
    Scores estimate =
        new Scores(new double[] {-9, -49, -89}, row -> Kind.ESTIMATE, Interval.around(0, 0.5));

    assertThat(Difference.between(estimate, BASE)).contains(new Difference(1, 0, true));
  }

  @Test
  void equallyGoodModelsDifferByNoiseNineteenTimesInTwenty() {
    Random random = new Random(1);
    Scores zeros = exact(new double[200]);
    long noise =
        IntStream.range(0, 2000)
            .mapToObj(trial -> exact(random.doubles(200, -1, 1).toArray()))
            .filter(scores -> Difference.between(scores, zeros).orElseThrow().isNoise())
            .count();

    assertThat(noise / 2000.0).isCloseTo(0.954, within(0.015));
  }

  @Test
  void itNeedsTwoRowsThatBothModelsAllow() {
    assertThat(Difference.between(exact(1), exact(2))).isEmpty();
    assertThat(Difference.between(exact(1, 2, Double.NEGATIVE_INFINITY), BASE)).isEmpty();
    assertThatThrownBy(() -> Difference.between(exact(1, 2), BASE))
        .isInstanceOf(InputException.class);
  }

  @Test
  void roundingIsNoise() {
    assertThat(Difference.between(exact(1e-9, 1e-9), exact(0, 0)).orElseThrow().isNoise()).isTrue();
  }

  private static Scores exact(double... scores) {
    return new Scores(scores, Kind.EXACT);
  }
}
