package org.neboa.domain.internal.families.mixture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.neboa.api.FitContext;
import org.neboa.api.Imputer;
import org.neboa.api.Kind;
import org.neboa.api.LatentFeatures;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.evaluation.InformationMeasures;
import org.neboa.domain.testing.BitTables;

class BernoulliMixtureTest {
  private static final double BLANK = Double.NaN;

  private final Engine engine = ReferenceBackend.engine();

  /** P(A=1) = 0.3, P(B=1|A=0) = 0.2, P(B=1|A=1) = 0.4, with A as the component. */
  private final Model net = mixture(Array.vector(0.7, 0.3), 0, 0.2, 1, 0.4);

  @Test
  void aRowWithABlankGetsItsMarginal() {
    Scores scores = net.score(Table.of(new double[][] {{BLANK, 1}, {BLANK, BLANK}}), engine);
    assertThat(scores.logDensities()).containsExactly(new double[] {-1.347074, 0}, within(5e-7));
    assertThat(scores.kind()).isEqualTo(Kind.EXACT);
    assertThat(
            ((LatentFeatures) net)
                .features(Table.of(new double[][] {{BLANK, 1}}), engine)
                .toDoubles())
        .containsExactly(new double[] {14 / 26.0, 12 / 26.0}, within(1e-12));
  }

  @Test
  void anImpossibleRowScoresMinusInfinity() {
    assertThat(
            mixture(Array.vector(1, 0), 0, 1, 1, 1)
                .score(Table.of(new double[][] {{1, 1}, {0, 1}}), engine)
                .logDensities())
        .containsExactly(Double.NEGATIVE_INFINITY, 0);
  }

  @Test
  void anUnseenValueIsSmoothed() {
    Model model =
        fit(Settings.of("components", 1).with("smoothing", 1), new double[][] {{1}, {1}, {1}});
    assertThat(model.score(Table.of(new double[][] {{0}}), engine).logDensity(0))
        .isCloseTo(-1.609438, within(5e-7));
  }

  @Test
  void withSmoothingOffTheFitIsTheMaximumLikelihood() {
    Model model =
        fit(
            Settings.of("components", 1).with("smoothing", 0),
            new double[][] {{1, 0, BLANK}, {1, 0, BLANK}, {1, 1, BLANK}});
    assertThat(model.snapshot().arrays().get("means").toDoubles())
        .containsExactly(new double[] {1, 1 / 3.0, 0.5}, within(1e-12));
    assertThat(model.score(Table.of(new double[][] {{0, 0, 0}}), engine).logDensity(0))
        .isEqualTo(Double.NEGATIVE_INFINITY);
  }

  @Test
  void blanksAreLeftOutOfTheCounts() {
    Model model =
        fit(
            Settings.of("components", 1).with("smoothing", 1),
            new double[][] {{1, 0}, {1, BLANK}, {BLANK, BLANK}});
    assertThat(model.snapshot().arrays().get("means").toDoubles())
        .containsExactly(new double[] {3 / 4.0, 1 / 3.0}, within(1e-12));
  }

  @Test
  void emRecoversTheMixtureThatMadeTheRows() {
    Model truth = mixture(Array.vector(0.7, 0.3), 0.9, 0.8, 0.1, 0.2, 0.5, 0.1, 0.1, 0.9, 0.7, 0.5);
    Model fitted =
        new BernoulliMixture()
            .estimator(Settings.of("components", 2).with("restarts", 2))
            .fit(truth.sample(2000, 1, engine), new FitContext(engine, 0));
    assertThat(new InformationMeasures(truth, 2, 0, engine).against(fitted).kl().value())
        .isBetween(0.0, 0.01);
  }

  @Test
  void samplesAreNotSortedByComponent() {
    Table samples =
        mixture(Array.vector(1 / 3.0, 1 / 3.0, 1 / 3.0), 0, 0, 1, 0, 0, 1).sample(10, 0, engine);
    List<Integer> components =
        IntStream.range(0, samples.rows())
            .mapToObj(row -> BitTables.index(samples.row(row)))
            .toList();
    assertThat(components)
        .hasSize(10)
        .containsOnly(0, 1, 2)
        .isNotEqualTo(components.stream().sorted().toList());
  }

  @Test
  void theBestGuessIsEachCellsOwnMode() {
    // f(00, 01, 10, 11) = 0.4, 0, 0.3, 0.3: the joint mode is 00, but the first bit is more often
    // 1.
    Imputer model = (Imputer) mixture(Array.vector(0.4, 0.6), 0, 0, 1, 0.5);
    assertThat(model.guess(Table.blank(model.schema(), 1), 0, engine).row(0)).containsExactly(1, 0);
  }

  private Model fit(Settings settings, double[][] rows) {
    return new BernoulliMixture()
        .estimator(settings)
        .fit(Table.of(rows), new FitContext(engine, 0));
  }

  private static Model mixture(Array weights, double... means) {
    return Mixtures.of(weights, means);
  }
}
