package org.neboa.architecture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Annealed;
import org.neboa.api.BitProbabilities;
import org.neboa.api.Evaluation;
import org.neboa.api.Figure;
import org.neboa.api.FitContext;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.LatentFeatures;
import org.neboa.api.MeanField;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.testing.Numbers;
import org.neboa.domain.internal.families.nade.Nade;
import org.neboa.domain.internal.families.rbm.Rbm;
import org.neboa.domain.testing.BitTables;

/**
 * The energy mechanism, held against enumeration. It runs on ND4J because chains need many sweeps.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RbmTest {
  private final Engine engine = Engines.ND4J_FUSED.open(FLOAT64);

  @AfterAll
  void close() {
    engine.close();
  }

  @Test
  void theLikelihoodIsNormalisedByZ() {
    Named<Array> p =
        Named.of("W", Array.vector(Math.log(2), Math.log(3)).reshape(Shape.of(2, 1)))
            .with("b", Array.vector(0, 0))
            .with("c", Array.vector(0));
    Annealed model = rbm(p, Settings.defaults());
    assertThat(Math.exp(model.logZ(engine).value())).isCloseTo(16, within(1e-12));
    assertThat(model.score(Table.of(new double[][] {{1, 1}}), engine).logDensity(0))
        .isCloseTo(-0.826679, within(5e-7));
    assertThat(((LatentFeatures) model).features(Table.of(new double[][] {{1, 1}}), engine).get(0))
        .isCloseTo(6 / 7.0, within(1e-12));
    assertThat(((LatentFeatures) model).filters(engine).toDoubles())
        .containsExactly(p.get("W").toDoubles());
  }

  @ParameterizedTest
  @CsvSource({"3, 6", "6, 3"})
  void eitherLayerSumsToTheSameZAsEveryPair(int visible, int hidden) {
    Named<Array> p = random(visible, hidden, 1);
    double z = 0;
    for (int state = 0; state < 1 << (visible + hidden); state++) {
      double exponent = 0;
      for (int i = 0; i < visible; i++) {
        exponent += ((state >> i) & 1) * p.get("b").get(i);
      }
      for (int j = 0; j < hidden; j++) {
        double input = p.get("c").get(j);
        for (int i = 0; i < visible; i++) {
          input += ((state >> i) & 1) * p.get("W").get(i * hidden + j);
        }
        exponent += ((state >> (visible + j)) & 1) * input;
      }
      z += Math.exp(exponent);
    }
    assertThat(rbm(p, Settings.defaults()).logZ(engine).value())
        .isCloseTo(Math.log(z), within(1e-12));
  }

  @Test
  void defaultsLearnTwoModesAndSampleBoth() {
    Table rows =
        Table.of(new double[][] {{0, 0, 0, 0}, {1, 1, 1, 1}})
            .selectRows(IntStream.range(0, 100).map(row -> row % 2).toArray());
    Model model = new Rbm().estimator(Settings.defaults()).fit(rows, new FitContext(engine, 0));
    assertThat(model.score(rows, engine).evaluation().meanLogDensity()).isBetween(-0.9, -0.6931);

    Table samples = model.sample(1024, 1, engine);
    for (int mode = 0; mode < 2; mode++) {
      int index = BitTables.index(rows.row(mode));
      double share =
          IntStream.range(0, 1024).filter(row -> BitTables.index(samples.row(row)) == index).count()
              / 1024.0;
      assertThat(share)
          .isCloseTo(Math.exp(model.score(rows, engine).logDensity(mode)), within(0.05));
    }
  }

  @Test
  void annealingCoversTheExactLogZInBothDirections() {
    Annealed model = rbm(random(30, 8, 0.7), Settings.of("ais-levels", 1000));
    double exact = model.logZ(engine).value();
    Figure estimate = model.estimateLogZ(1, engine, Progress.SILENT);
    assertThat(exact)
        .isBetween(
            estimate.interval().orElseThrow().low(), estimate.interval().orElseThrow().high())
        .isCloseTo(estimate.value(), within(0.1));

    Table rows = model.sample(4, 1, engine);
    assertThat(model.reverseAnneal(rows, 25, 1, engine, Progress.SILENT).logDensities())
        .containsExactly(model.score(rows, engine).logDensities(), within(0.15));
  }

  /** With few levels the weights are far from equal, so only an unbiased estimator passes. */
  @Test
  void annealingIsUnbiasedEvenWhenCoarse() {
    Annealed model = rbm(random(4, 3, 1), Settings.of("ais-levels", 2).with("ais-chains", 50_000));
    assertThat(model.estimateLogZ(1, engine, Progress.SILENT).value())
        .isCloseTo(model.logZ(engine).value(), within(0.02));
    Scores reverse =
        model.reverseAnneal(BitTables.all(model.schema()), 4000, 1, engine, Progress.SILENT);
    assertThat(Arrays.stream(reverse.logDensities()).map(Math::exp).sum())
        .isCloseTo(1, within(0.03));
  }

  @Test
  void aLargeModelsScoresAreEstimatesWithTheIntervalOfItsSavedLogZ() {
    Table rows = BitTables.chain(100, 26, 0.8, 1);
    Model model =
        new Rbm()
            .estimator(Settings.of("hidden", 26).with("epochs", 5).with("ais-levels", 50))
            .fit(rows, new FitContext(engine, 0));
    Evaluation evaluation = model.score(rows, engine).evaluation();
    Interval interval = evaluation.interval().orElseThrow();
    assertThat(evaluation.kind()).isEqualTo(Kind.ESTIMATE);
    assertThat(interval.high() - interval.low())
        .isPositive()
        .isCloseTo(6 * model.snapshot().arrays().get("log_z").get(1), within(1e-9));
  }

  @ParameterizedTest
  @ValueSource(ints = {50, 5000})
  void chainsHaveTheModelsDensityWhetherThinnedOrUsedOnce(int chains) {
    Annealed model =
        rbm(random(3, 2, 1), Settings.of("chains", chains).with("thinning", 5).with("burn-in", 20));
    double[] shares = new double[8];
    Table samples = model.sample(4010, 1, engine);
    IntStream.range(0, 4010)
        .forEach(row -> shares[BitTables.index(samples.row(row))] += 1.0 / 4010);
    assertThat(shares)
        .containsExactly(
            Arrays.stream(model.score(BitTables.all(model.schema()), engine).logDensities())
                .map(Math::exp)
                .toArray(),
            within(0.025));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.01, 0.5, 3})
  void theMeanFieldBoundNeverFallsAndStaysUnderLogZ(double scale) {
    Annealed model = rbm(random(9, 7, scale), Settings.defaults());
    double logZ = model.logZ(engine).value();
    double[] bounds =
        ((MeanField) model).bounds(Table.blank(model.schema(), 1), 20, engine).toDoubles();
    for (int update = 1; update < bounds.length; update++) {
      assertThat(bounds[update])
          .isGreaterThanOrEqualTo(bounds[update - 1] - 1e-12)
          .isLessThan(logZ);
    }
    // With nearly independent bits the bound is nearly tight.
    assertThat(bounds[bounds.length - 1]).isGreaterThan(logZ - 4 * scale);
  }

  @Test
  void oneMeanFieldIterationFromZeroIsTheTiedNade() {
    Named<Array> p = random(6, 4, 1);
    MeanField rbm = (MeanField) rbm(p, Settings.defaults());
    BitProbabilities nade =
        (BitProbabilities)
            new Nade()
                .restore(
                    new Snapshot(
                        "nade", Settings.of("hidden", 4).with("tied", true), rbm.schema(), p));
    Table rows = BitTables.all(rbm.schema());
    double[] expected = nade.probabilities(rows, engine).toDoubles();
    assertThat(rbm.conditionals(rows, 1, engine).toDoubles())
        .containsExactly(expected, within(1e-12));
    assertThat(Numbers.difference(rbm.conditionals(rows, 5, engine).toDoubles(), expected))
        .isGreaterThan(0.01);
  }

  private static Named<Array> random(int visible, int hidden, double scale) {
    Random random = new Random(3);
    return Named.of("W", Numbers.map(Numbers.normal(random, visible, hidden), x -> scale * x))
        .with("b", Numbers.normal(random, visible))
        .with("c", Numbers.normal(random, hidden));
  }

  private static Annealed rbm(Named<Array> p, Settings settings) {
    Schema schema = Schema.binary(p.get("b").shape().size());
    return (Annealed)
        new Rbm()
            .restore(
                new Snapshot("rbm", settings.with("hidden", p.get("c").shape().size()), schema, p));
  }
}
