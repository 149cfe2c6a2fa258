package org.neboa.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.testing.BitTables;

/**
 * The loop on one number p, with the loss {@code (p - v)^2 / 2}, where every update is known by
 * hand.
 */
class TrainerTest {
  private static final Objective SQUARED_ERROR =
      (parameters, rows, draws) ->
          rows.minus(parameters.get("p")).times(rows.minus(parameters.get("p"))).sum(1).times(0.5);
  private static final Settings SGD =
      Settings.of("optimiser", "sgd").with("schedule", "constant").with("weight-decay", 0);

  private final List<String> notes = new ArrayList<>();
  private final FitContext context =
      new FitContext(ReferenceBackend.engine(), 0)
          .withProgress(
              new Progress() {
                @Override
                public void note(String message) {
                  notes.add(message);
                }
              });

  @Test
  void theRateFollowsTheSchedule() {
    Settings settings = SGD.with("epochs", 2).with("learning-rate", 0.5);
    assertThat(fit(settings, column(1), column(1))).isEqualTo(0.75);
    assertThat(fit(settings.with("schedule", "linear"), column(1), column(1)))
        .isEqualTo(0.5 + 0.25 * 0.5);
    assertThat(fit(settings.with("schedule", "quadratic"), column(1), column(1)))
        .isEqualTo(0.5 + 0.125 * 0.5);
  }

  @Test
  void theRateRisesOverTheWarmUpAndThenFallsAsACosine() {
    double left = 1;
    for (double factor : new double[] {0.5, 1, 1, 0.75, 0.25}) {
      left *= 1 - 0.5 * factor;
    }
    Settings settings =
        SGD.with("epochs", 5)
            .with("learning-rate", 0.5)
            .with("schedule", "cosine")
            .with("warm-up", 0.4);

    assertThat(fit(settings, column(1), column(1))).isCloseTo(1 - left, within(1e-14));
  }

  @Test
  void clippingShortensOnlyALongGradient() {
    // The gradients are -1, -0.7 and -0.4, of which the first two are cut to -0.6.
    Settings settings = SGD.with("epochs", 3).with("learning-rate", 0.5).with("clip-norm", 0.6);

    assertThat(fit(settings, column(1), column(1))).isCloseTo(0.8, within(1e-14));
  }

  @Test
  void validationTakesNoMoreRowsAtOnceThanTraining() {
    Set<Integer> sizes = new HashSet<>();
    Objective watched =
        (p, rows, draws) -> {
          sizes.add(rows.extent(0));
          return SQUARED_ERROR.loss(p, rows, draws);
        };
    Table rows = column(new double[300]);

    new Trainer(
            watched,
            TrainingSettings.complete(SGD.with("epochs", 1).with("batch", 7), 300),
            new Split(rows, rows),
            context)
        .fit(List.of(Parameter.zeros("p", 1, 1)));

    assertThat(sizes).containsExactly(7);
  }

  @Test
  void everyRowCountsOnceInAnEpochAndAShortBatchIsAveragedOverItsOwnRows() {
    Set<Double> outcomes = new HashSet<>();
    Settings settings =
        TrainingSettings.complete(
            SGD.with("epochs", 1).with("batch", 3).with("learning-rate", 0.5), 5);
    for (int seed = 0; seed < 20; seed++) {
      Trainer trainer =
          new Trainer(
              SQUARED_ERROR,
              settings,
              new Split(column(1, 0, 0, 0, 0), column(1)),
              new FitContext(context.engine(), seed));
      outcomes.add(
          Math.rint(1200 * trainer.fit(List.of(Parameter.zeros("p", 1, 1))).get("p").get(0)));
    }
    // The 1 falls among the first three rows and is then halved (1/12), or among the last two
    // (1/4).
    assertThat(outcomes).containsExactlyInAnyOrder(100.0, 300.0);
  }

  @Test
  void averagingKeepsARunningMeanAndValidatesIt() {
    // p goes 1/2, 3/4, 7/8, and its plain mean 1/2, 5/8, 17/24.
    Settings settings = SGD.with("epochs", 3).with("learning-rate", 0.5).with("averaging", 1);

    assertThat(fit(settings, column(1), column(1))).isCloseTo(17.0 / 24, within(1e-14));
    assertThat(fit(settings, column(1), column(1, 1, 1, 1, 1, 0, 0, 0))).isEqualTo(5.0 / 8);
    // With a share of a half, update t counts in proportion to t.
    assertThat(fit(settings.with("averaging", 0.5), column(1), column(1)))
        .isCloseTo((0.5 + 2 * 0.75 + 3 * 0.875) / 6, within(1e-14));
  }

  @Test
  void stopsEarlyAndKeepsTheBestEpoch() {
    // p goes 1/2, 3/4, 7/8..., and the validation rows have the mean 3/4.
    double kept =
        fit(
            SGD.with("epochs", 100).with("patience", 3).with("learning-rate", 0.5),
            column(1),
            column(1, 1, 1, 0));
    assertThat(kept).isEqualTo(0.75);
    assertThat(notes).singleElement().asString().startsWith("Kept epoch 2 of 5 (stopped early)");
  }

  @Test
  void adamWFollowsItsPublishedRecurrence() {
    double p = 0;
    double m = 0;
    double s = 0;
    for (int t = 1; t <= 5; t++) {
      double g = p - 1;
      m = 0.9 * m + 0.1 * g;
      s = 0.999 * s + 0.001 * g * g;
      p =
          p * (1 - 0.1 * 0.3)
              - 0.1
                  * (m / (1 - Math.pow(0.9, t)))
                  / (Math.sqrt(s / (1 - Math.pow(0.999, t))) + 1e-8);
    }
    Settings settings =
        Settings.of("schedule", "constant")
            .with("epochs", 5)
            .with("learning-rate", 0.1)
            .with("weight-decay", 0.3);
    assertThat(fit(settings, column(1), column(1))).isCloseTo(p, within(1e-14));
  }

  @Test
  void sgdDecaysMatricesButNotBiases() {
    Settings settings = SGD.with("epochs", 2).with("learning-rate", 0.5).with("weight-decay", 0.5);
    assertThat(fit(settings, column(1), column(1))).isEqualTo(0.5 * 0.75 + 0.25);
    assertThat(fit(settings, column(1), column(1), Parameter.zeros("p", 1))).isEqualTo(0.75);
  }

  @Test
  void penaltiesMoveTheMinimumWhereTheyShould() {
    Settings settings = SGD.with("epochs", 60).with("learning-rate", 0.5).with("l2", 0.25);
    assertThat(fit(settings, column(1), column(1))).isCloseTo(1 / 1.25, within(1e-12));
    assertThat(fit(settings.with("l1", 0.5), column(1), column(0)))
        .isCloseTo(0.5 / 1.25, within(1e-12));
  }

  @Test
  void aLossThatIsNotFiniteStopsTrainingWithAdvice() {
    assertThatThrownBy(
            () -> fit(SGD.with("epochs", 9).with("learning-rate", 1e100), column(1), column(1)))
        .isInstanceOf(NeboaException.class)
        .hasMessageContainingAll("epoch 2", "no longer finite", "learning-rate");
  }

  @Test
  void withoutValidationRowsSomeAreHeldOutAndNoneIsLost() {
    Split split = Split.of(BitTables.all(Schema.binary(5)), context, 0.25);
    assertThat(split.validation().rows()).isEqualTo(8);
    assertThat(
            Stream.of(split.train(), split.validation())
                .flatMap(t -> IntStream.range(0, t.rows()).mapToObj(t::row))
                .map(BitTables::index))
        .hasSize(32)
        .doesNotHaveDuplicates();
    assertThat(notes).containsExactly("Holding out 8 of the 32 rows for validation.");
    assertThatThrownBy(() -> Split.of(column(1), context, 0.1))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("at least 2 rows");
  }

  private double fit(Settings settings, Table train, Table validation) {
    return fit(settings, train, validation, Parameter.zeros("p", 1, 1));
  }

  private double fit(Settings settings, Table train, Table validation, Parameter p) {
    return new Trainer(
            SQUARED_ERROR,
            TrainingSettings.complete(settings, train.rows()),
            new Split(train, validation),
            context)
        .fit(List.of(p))
        .get("p")
        .get(0);
  }

  private static Table column(double... bits) {
    return Table.of(
        Arrays.stream(bits).mapToObj(bit -> new double[] {bit}).toArray(double[][]::new));
  }
}
