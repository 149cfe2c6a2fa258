package org.neboa.domain.internal.distributions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.FitContext;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.Draws;
import org.neboa.domain.TrainedModel;
import org.neboa.domain.internal.families.rnade.Rnade;
import org.neboa.domain.internal.math.UnobservedWeights;
import org.neboa.domain.nn.Cells;
import org.neboa.domain.testing.NumberTables;

class ColumnDistributionTest {
  private final Engine engine = ReferenceBackend.engine();

  /** One logistic of mean 0.3 and scale about 2, with ends at -2 and 5. */
  @ParameterizedTest
  @ValueSource(doubles = {1, 1e5})
  void anIntegerHasTheMassOfItsUnitIntervalAndAnEndThatOfTheTail(double scale) {
    double[] x = {-3, -2, 0, 4, 5, 6};
    Tensor out =
        Tensor.constant(Array.vector(0, 0.3, Math.log(2)))
            .reshape(3, 1)
            .broadcastTo(Shape.of(3, x.length));
    Cells cells = new Cells(constant(x), constant(scale), constant(-2), constant(5));
    Array logMasses =
        engine
            .run(
                Named.none(),
                (p, in) -> Step.Result.of("y", new RoundedLogisticMixture(1).logMass(out, cells)),
                Named.none())
            .get("y");
    DoubleUnaryOperator below = at -> 1 / (1 + Math.exp(-(at - 0.3 * scale) / (2 * scale + 0.02)));
    for (int i = 0; i < x.length; i++) {
      double own = below.applyAsDouble(x[i] + 0.5) - below.applyAsDouble(x[i] - 0.5);
      double folded =
          x[i] < -2 || x[i] > 5
              ? 0
              : x[i] == -2
                  ? below.applyAsDouble(-1.5)
                  : x[i] == 5 ? 1 - below.applyAsDouble(4.5) : own;
      assertThat(logMasses.get(i))
          .isCloseTo(Math.log((1 - 1e-6) * folded + 1e-6 * own), within(1e-8));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"conditional", "fixed"})
  void rnadeIsTrainedOnTheDensityThatItScores(String variance) {
    Random random = new Random(1);
    Table rows =
        NumberTables.reals(
            Stream.generate(() -> random.doubles(19).toArray()).limit(12).toArray(double[][]::new));
    TrainedModel model =
        (TrainedModel)
            new Rnade()
                .estimator(
                    Settings.of("epochs", 3)
                        .with("hidden", 3)
                        .with("components", 2)
                        .with("variance", variance))
                .fit(rows, new FitContext(engine, 0));
    Step loss =
        (p, in) ->
            Step.Result.of(
                "y", model.objective().loss(p, in.get("rows"), new Draws(in.get("rows"))).negate());
    assertThat(
            engine
                .run(
                    model.parameters(),
                    loss,
                    Named.of(
                        "rows",
                        model.objective().encode(rows, IntStream.range(0, 12).toArray(), FLOAT64)))
                .get("y")
                .toDoubles())
        .containsExactly(model.score(rows, engine).logDensities(), within(1e-10));
  }

  @Test
  void eachSizeOfAProperSubsetIsAsLikelyAndItsWeightsStandForAllKnownCells() {
    int n = 3000;
    Tensor known = constant(1, 0, 1, 1).reshape(1, 4).broadcastTo(Shape.of(n, 4));
    Step step =
        (p, in) -> {
          Tensor subset = new Draws(in.get("seed")).properSubset(known);
          return Step.Result.of("sizes", subset.sum(1))
              .and(
                  "weights",
                  UnobservedWeights.UNBIASED.weights(subset, known).sum(0).times(1.0 / n));
        };
    Named<Array> drawn = engine.run(Named.none(), step, Named.of("seed", Randomness.of(1).seed()));
    assertThat(
            IntStream.range(0, 4)
                .mapToDouble(
                    size ->
                        Arrays.stream(drawn.get("sizes").toDoubles()).filter(x -> x == size).count()
                            / (double) n)
                .toArray())
        .containsExactly(new double[] {1 / 3.0, 1 / 3.0, 1 / 3.0, 0}, within(0.03));
    assertThat(drawn.get("weights").toDoubles())
        .containsExactly(new double[] {1, 0, 1, 1}, within(0.06));
  }

  private static Tensor constant(double... values) {
    return Tensor.constant(Array.vector(values));
  }
}
