package org.neboa.domain.internal.frameworks.tabular.columns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.domain.internal.codecs.ValueCounts;

/** Each codec is reversible, and each distribution sums to 1. */
class CodecsTest {
  @ParameterizedTest
  @CsvSource({
    "19.99 0.1 250, 0.01",
    "0.30000000000000004 1.1 13.299999999999999, 0.1",
    "0.5 1 1.5 2 2.5 3 3.5 4 4.5 7, 0.5",
    "0 50 100, 1",
    "1.5e-20 2.25e-20 7e-20, 1e-22"
  })
  void theStepIsTheCoarsestThatFits(String cells, double step) {
    double[] values =
        Arrays.stream(cells.split(" ")).mapToDouble(Double::parseDouble).sorted().toArray();

    Rounding rounding = Rounding.of(values, false);

    assertThat(rounding.value(1)).isCloseTo(step, withinPercentage(1e-9));
    assertThat(rounding.logJacobian()).isCloseTo(-Math.log(step), within(1e-9));
    Arrays.stream(values)
        .forEach(x -> assertThat(rounding.nearest(x)).isCloseTo(x, within(1e-9 * step)));
  }

  @Test
  void aMarginalSumsToOneAndItsScoresLeadBackToEachInteger() {
    Random random = new Random(1);
    DoubleSupplier cell =
        () ->
            random.nextDouble() < 0.3
                ? 0
                : random.nextBoolean()
                    ? 10 * random.nextInt(90)
                    : Math.rint(200 * Math.exp(random.nextGaussian())) - 40;
    Marginal marginal =
        Marginal.fit(SharedCounts.whole(new ValueCounts(DoubleStream.generate(cell).limit(500))))
            .marginal();
    NormalScores scores = new NormalScores(marginal);

    double below = 0;
    for (double k = marginal.low(); k <= marginal.high(); k++) {
      assertThat(marginal.below(k)).isCloseTo(below, within(1e-12));
      assertThat(scores.integerAt(scores.cell(k).middle())).isEqualTo(k);
      assertThat(scores.cell(k).high()).isCloseTo(scores.start(k + 1), within(1e-8));
      below += marginal.mass(k);
    }
    assertThat(below).isCloseTo(1, within(1e-12));
    assertThat(marginal.mass(0)).isCloseTo(0.3, within(0.05));
    assertThat(IntStream.range(1, 90).mapToDouble(tens -> marginal.mass(10 * tens)).sum())
        .isCloseTo(0.35 + 0.03, within(0.05));
  }

  @Test
  void valuesThatRepeatByChanceGetNoMass() {
    Random random = new Random(1);
    Marginal marginal =
        Marginal.fit(
                SharedCounts.whole(new ValueCounts(random.ints(2000, 0, 5000).asDoubleStream())))
            .marginal();

    assertThat(IntStream.range(100, 4900).mapToDouble(marginal::mass).max().orElseThrow())
        .isLessThan(3.0 / 5000);
  }

  @Test
  void aTailsIntegersAddUpToItsMass() {
    Tail tail = new Tail(0.01, 7);

    assertThat(IntStream.rangeClosed(1, 50).mapToDouble(d -> Math.exp(tail.logMass(d))).sum())
        .isCloseTo(tail.mass(-3, 50), within(1e-15));
    assertThat(tail.mass(1, Double.POSITIVE_INFINITY)).isEqualTo(0.01);
    assertThat(tail.logMass(1e308)).isFinite();
  }

  @Test
  void everySplitOfATimeLeadsBackToIt() {
    for (int split = 0; split < CalendarField.SPLIT_COUNT; split++) {
      for (long time : new Random(split).longs(200, -2_000_000_000L, 2_000_000_000L).toArray()) {
        double start = 0;
        for (CalendarField field : CalendarField.split(split, 86_400)) {
          start = field.start(start, field.of(time));
        }
        assertThat(start).isEqualTo((double) time);
      }
    }
    // Noon on 29 February 2024.
    assertThat(CalendarField.split(2, 24).stream().map(field -> field.of(19_782 * 24 + 12)))
        .containsExactly(54 * 12 + 1.0, 28.0, 12.0);
  }

  @Test
  void rareLabelsShareATokenByTheirCounts() {
    DoubleStream cells =
        IntStream.range(0, 20)
            .flatMap(label -> IntStream.generate(() -> label).limit(label < 2 ? 50 : 1 + label % 2))
            .asDoubleStream();
    LabelVariable pool = LabelVariable.of(cells, 20, 0, false);

    assertThat(pool.tokens()).isEqualTo(3);
    assertThat(List.of(pool.shareOfToken(0), pool.shareOfToken(2), pool.shareOfToken(3)))
        .containsExactly(1.0, 1 / 27.0, 2 / 27.0);
  }
}
