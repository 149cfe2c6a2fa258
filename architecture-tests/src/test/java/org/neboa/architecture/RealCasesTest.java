package org.neboa.architecture;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.Imputer;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Gradients;
import org.neboa.domain.TrainedModel;
import org.neboa.domain.testing.NumberTables;
import org.neboa.internal.config.Families;

/**
 * Small inputs whose right answers are known in closed form, on each backend and in each precision.
 */
@ParameterizedClass
@CsvSource({"ND4J_FUSED, FLOAT64", "ND4J_FUSED, FLOAT32", "TENSORFLOW, FLOAT64"})
class RealCasesTest {
  private static final Settings ONE_GAUSSIAN = Settings.of("components", 1).with("min-scale", 0);

  private final Engine engine;
  private final DType type;

  RealCasesTest(Engines backend, DType type) {
    this.engine = backend.open(type);
    this.type = type;
  }

  @AfterEach
  void close() {
    engine.close();
  }

  @Test
  void aBandwidthRuleFollowsTheDataScale() {
    Model model =
        fit(
            "kde",
            Settings.of("bandwidth", "scott"),
            NumberTables.column(0, 1000, 2000, 3000, 4000));
    assertThat(model.snapshot().arrays().get("bandwidth").get(0)).isCloseTo(1145.977, within(5e-4));
    assertScore(model, -8.557096, 2500);
  }

  @Test
  void farTailsAreNotCutOff() {
    double[][] points =
        IntStream.range(0, 200).mapToObj(i -> new double[] {i, 199 - i}).toArray(double[][]::new);
    assertScore(fit("kde", Settings.of("bandwidth", 1), Table.of(points)), -9906.813933, 0, 0);
  }

  @Test
  void aLogDensityMayBePositive() {
    assertScore(
        fit("kde", Settings.of("bandwidth", 0.001), Table.of(new double[][] {{0}, {1}})),
        5.295670,
        0);
    assertScore(
        fit("kde", Settings.of("bandwidth", 0.001), NumberTables.column(0, 1e6)), 5.295670, 0);
  }

  @Test
  void noVarianceIsLostToCancellation() {
    Model model = fit("gmm", ONE_GAUSSIAN, NumberTables.column(20000, 20001, 20002));
    assertThat(model.snapshot().arrays().get("covariances").get(0))
        .isCloseTo(2.0 / 3, within(1e-6));
    assertScore(model, -0.716206, 20001);
  }

  @ParameterizedTest
  @ValueSource(strings = {"gmm", "kde"})
  void aSingularCovarianceFitsAtEveryScale(String family) {
    DoubleUnaryOperator atScale =
        s -> {
          Table rows =
              NumberTables.reals(
                  IntStream.rangeClosed(1, 4)
                      .mapToObj(i -> new double[] {i * s, 2 * i * s})
                      .toArray(double[][]::new));
          return fit(family, Settings.defaults(), rows).score(rows, engine).logDensity(1)
              + 2 * Math.log(s);
        };
    double unit = atScale.applyAsDouble(1);
    assertThat(DoubleStream.of(1e-6, 1e-3, 1e4, 1e8).map(atScale).boxed())
        .allSatisfy(
            moved -> assertThat(moved).isCloseTo(unit, within(type == FLOAT32 ? 0.2 : 1e-6)));
  }

  @Test
  void samplesAreAsManyAsAskedForAndInNoOrder() {
    Model model =
        mixture(
            Array.vector(1 / 3.0, 1 / 3.0, 1 / 3.0),
            Array.vector(0, 100, 200).reshape(Shape.of(3, 1)),
            Array.vector(1, 1, 1).reshape(Shape.of(3, 1, 1)));
    List<Long> components =
        Arrays.stream(model.sample(10, 0, engine).column(0))
            .mapToObj(x -> Math.round(x / 100))
            .toList();
    assertThat(components).hasSize(10).isNotEqualTo(components.stream().sorted().toList());
  }

  @Test
  void weightsCount() {
    Model model =
        fit(
            "gmm",
            ONE_GAUSSIAN.with("weights", 1),
            Table.of(new double[][] {{0, 3}, {4, 1}, {50, 0}}));
    assertThat(model.snapshot().arrays().get("means").get(0)).isCloseTo(1, within(1e-6));
    assertThat(model.snapshot().arrays().get("covariances").get(0)).isCloseTo(3, within(1e-6));
    assertScore(model, -1.468245, 1);
  }

  @Test
  void aGaussianHasConditionals() {
    Imputer model =
        (Imputer)
            mixture(
                Array.vector(1),
                Array.vector(0, 0).reshape(Shape.of(1, 2)),
                Array.vector(1, 0.8, 0.8, 1).reshape(Shape.of(1, 2, 2)));
    Table row = NumberTables.reals(new double[] {1, NaN});
    double[] drawn = model.draw(row.selectRows(new int[10_000]), 1, engine).column(1);
    assertScore(model, -1.418939, 1, NaN);
    assertScore(model, 0, NaN, NaN);
    assertThat(model.guess(row, 0, engine).row(0))
        .containsExactly(new double[] {1, 0.8}, within(1e-6));
    assertThat(Arrays.stream(drawn).map(x -> (x - 0.8) * (x - 0.8)).average().orElseThrow())
        .isCloseTo(0.36, within(0.02));
  }

  @Test
  void aMixtureHeadHasAScoreAndAGradientAtAnOutlier() {
    Named<Array> arrays =
        Named.of("W", Array.vector(0).reshape(Shape.of(1, 1)))
            .with("V", Array.zeros(FLOAT64, Shape.of(6, 1)))
            .with("b", Array.vector(0, 0, 0, 1, 0, 0))
            .with(
                Named.of("c", 0)
                    .with("rho", 1)
                    .with("centre", 0)
                    .with("scale", 1)
                    .with("low", -1)
                    .with("high", 1)
                    .map(Array::vector));
    TrainedModel model =
        (TrainedModel)
            family("rnade")
                .restore(
                    new Snapshot(
                        "rnade",
                        Settings.of("hidden", 1).with("components", 2).with("min-scale", 0),
                        Schema.real(1),
                        arrays));
    assertScore(model, -1202.112086, 50);
    Step step =
        (p, in) -> {
          Tensor loss = model.objective().loss(p, in.get("rows"), new Draws(in.get("seed"))).sum();
          return Step.Result.of("loss", loss).and("b", Gradients.of(loss, p).get("b"));
        };
    Named<Array> results =
        engine.run(
            model.parameters(),
            step,
            Named.of("rows", model.objective().encode(NumberTables.column(50), new int[1], type))
                .with("seed", Randomness.of(0).seed()));
    assertThat(results.get("loss").get(0)).isCloseTo(1202.112086, withinPercentage(1e-3));
    assertThat(results.get("b").toDoubles())
        .containsExactly(new double[] {0.5, -0.5, 0, -49, 0, -2400}, within(0.01));
  }

  @ParameterizedTest
  @CsvSource({
    "histogram, bandwidth, scott",
    "kde, kernel, gaussian",
    "kde, kernel, uniform",
    "kde, kernel, epanechnikov",
    "gmm, components, 3",
    "rnade, epochs, 10",
    "deep-nade, epochs, 10",
    "rbm, visible, gaussian"
  })
  void aSkewedColumnInTheThousandsIntegratesToOneAndNoValueGivesNaN(
      String family, String setting, String value) {
    Random random = new Random(1);
    Settings settings = Settings.of(setting, value);
    Model model =
        fit(
            family,
            family.equals("rbm") ? settings.with("epochs", 10).with("hidden", 4) : settings,
            NumberTables.column(
                DoubleStream.generate(() -> 3000 * Math.exp(0.6 * random.nextGaussian()))
                    .limit(200)
                    .toArray()));
    double step = 10;
    Table line =
        NumberTables.column(IntStream.range(-2000, 5000).mapToDouble(i -> i * step).toArray());
    assertThat(Arrays.stream(model.score(line, engine).logDensities()).map(Math::exp).sum() * step)
        .isCloseTo(1, within(family.equals("histogram") ? 5e-3 : 1e-3));
    assertThat(
            Arrays.stream(
                model.score(NumberTables.column(1e300, -1e30, 1e9), engine).logDensities()))
        .allMatch(score -> score < -1e6);
  }

  private void assertScore(Model model, double expected, double... row) {
    assertThat(model.score(Table.of(model.schema(), new double[][] {row}), engine).logDensity(0))
        .isCloseTo(expected, within(type == FLOAT32 ? 1e-5 * Math.abs(expected) : 5e-7));
  }

  private Model mixture(Array weights, Array means, Array covariances) {
    return family("gmm")
        .restore(
            new Snapshot(
                "gmm",
                Settings.defaults(),
                Schema.real(means.shape().extent(1)),
                Named.of("weights", weights)
                    .with("means", means)
                    .with("covariances", covariances)));
  }

  private Model fit(String family, Settings settings, Table rows) {
    return family(family).estimator(settings).fit(rows, new FitContext(engine, 0));
  }

  private static Family family(String name) {
    return Families.installed().named(name);
  }
}
