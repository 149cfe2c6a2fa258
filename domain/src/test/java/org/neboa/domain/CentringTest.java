package org.neboa.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.api.testing.Numbers;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.families.deepnade.DeepNade;
import org.neboa.domain.internal.families.made.Made;
import org.neboa.domain.internal.families.nadek.NadeK;
import org.neboa.domain.testing.BitTables;

/** In centred coordinates, a row at the columns' means gives the input weights nothing to do. */
class CentringTest {
  private static final Table DATA = BitTables.chain(40, 4, 0.7, 1);
  private static final Settings CENTRED = Settings.of("hidden", 9).with("centred", true);
  private static final Array MEANS =
      Array.vector(Bernoulli.baseRates(DATA)).reshape(Shape.of(1, 4));
  private static final Array MASK = Array.vector(1, 0, 1, 1).reshape(Shape.of(1, 4));

  @Test
  void made() {
    AutoregressiveFamily family = new Made();
    Settings settings = CENTRED.validated(family.settings());

    assertThatMeansSilence(
        family, settings, List.of("W1", "A"), (p, v) -> family.conditionals(settings).logits(p, v));
  }

  @Test
  void deepNade() {
    OrderlessFamily family = new DeepNade();
    Settings settings = CENTRED.validated(family.settings());

    assertThatMeansSilence(
        family,
        settings,
        List.of("On"),
        (p, v) -> family.network(settings).logits(p, v, Tensor.constant(MASK)));
  }

  @Test
  void nadeK() {
    OrderlessFamily family = new NadeK();
    Settings settings = CENTRED.with("k", 1).validated(family.settings());

    assertThatMeansSilence(
        family,
        settings,
        List.of("W1"),
        (p, v) -> family.network(settings).logits(p, v, Tensor.constant(MASK)));
  }

  private static void assertThatMeansSilence(
      TrainedFamily family,
      Settings settings,
      List<String> inputWeights,
      BiFunction<Named<Tensor>, Tensor, Tensor> logits) {
    Random random = new Random(1);
    Named<Array> start =
        Parameter.start(
                family.parameters(
                    new Snapshot(family.name(), settings, DATA.schema(), Named.none())),
                DATA,
                Randomness.of(0),
                FLOAT64)
            .mapNamed(
                (name, array) ->
                    Parameter.isLearned(name)
                        ? Numbers.normal(random, array.shape().extents())
                        : array);
    Step gradients =
        (learned, in) -> {
          Named<Tensor> p = family.fromTrainingCoordinates(settings, DATA).apply(learned);
          return new Step.Result(
              Named.none(),
              Gradients.of(
                  logits.apply(p, in.get("v")).sum(), learned.only(inputWeights::contains)));
        };
    Engine engine = ReferenceBackend.engine();

    for (Array atMeans : engine.run(start, gradients, Named.of("v", MEANS)).values()) {
      assertThat(atMeans.toDoubles()).containsOnly(new double[] {0}, within(1e-12));
    }
    for (Array elsewhere : engine.run(start, gradients, Named.of("v", MASK)).values()) {
      assertThat(Arrays.stream(elsewhere.toDoubles()).map(Math::abs).sum()).isGreaterThan(0.1);
    }
  }
}
