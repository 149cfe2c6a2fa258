package org.neboa.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.neboa.api.Settings;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.families.made.Made;
import org.neboa.domain.internal.families.nade.Nade;

class DropoutTest {
  private static final int COPIES = 4000;
  private static final int COLUMNS = 2;

  /** Two hidden units are on for sure, with the output weights 1 and 10. */
  static Stream<Arguments> families() {
    Array zeros = Array.zeros(FLOAT64, Shape.of(COLUMNS, 2));
    Named<Array> p =
        Named.of("V", Array.of(Shape.of(COLUMNS, 2), new double[] {1, 10, 1, 10}))
            .with("b", Array.vector(0, 0));
    return Stream.of(
        Arguments.of(
            new Nade(),
            Settings.of("activation", "relu"),
            p.with("W", zeros).with("c", Array.vector(1, 1))),
        Arguments.of(
            new Nade(), Settings.defaults(), p.with("W", zeros).with("c", Array.vector(50, 50))),
        Arguments.of(
            new Made(),
            Settings.of("direct", false).with("hidden", 2),
            p.with("W1", zeros).with("c1", Array.vector(1, 1))));
  }

  @ParameterizedTest
  @MethodSource("families")
  void eachRowLosesEachUnitAtTheRateInTrainingAlone(
      AutoregressiveFamily family, Settings given, Named<Array> parameters) {
    Conditionals conditionals =
        family.conditionals(given.with("dropout", 0.2).validated(family.settings()));
    Tensor rows = Tensor.filled(FLOAT64, Shape.of(COPIES, COLUMNS), 1);
    Step step =
        (p, in) ->
            Step.Result.of("scoring", conditionals.logits(p, rows).slice(1, 1, 2))
                .and(
                    "training",
                    conditionals.trainingLogits(p, rows, new Draws(in.get("seed"))).slice(1, 1, 2));

    Named<Array> logits =
        ReferenceBackend.engine().run(parameters, step, Named.of("seed", Randomness.of(1).seed()));

    assertThat(logits.get("scoring").toDoubles()).containsOnly(11);
    Map<Double, Double> shares =
        Arrays.stream(logits.get("training").toDoubles())
            .boxed()
            .collect(Collectors.toMap(logit -> logit, logit -> 1.0 / COPIES, Double::sum));
    assertThat(shares).containsOnlyKeys(0.0, 1.25, 12.5, 13.75);
    assertThat(Stream.of(0.0, 1.25, 12.5, 13.75).mapToDouble(shares::get).toArray())
        .containsExactly(new double[] {0.04, 0.16, 0.16, 0.64}, within(0.02));
  }
}
