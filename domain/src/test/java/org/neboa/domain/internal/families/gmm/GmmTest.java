package org.neboa.domain.internal.families.gmm;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Explainer;
import org.neboa.api.FitContext;
import org.neboa.api.LatentFeatures;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.testing.NumberTables;

class GmmTest {
  private final Engine engine = ReferenceBackend.engine();

  /**
   * With only the second column ever blank, the likelihood factorises into a marginal and a
   * regression.
   */
  @Test
  void emWithBlanksReachesTheClosedForm() {
    Table rows =
        NumberTables.reals(
            new double[] {1, 2},
            new double[] {2, 3},
            new double[] {3, 7},
            new double[] {6, NaN},
            new double[] {8, NaN});
    Named<Array> fitted =
        fit(
                Settings.of("components", 1)
                    .with("min-scale", 0)
                    .with("tolerance", 0)
                    .with("epochs", 3000),
                rows)
            .snapshot()
            .arrays();
    // The first column has mean 4 and variance 6.8; the second is 2.5 times it less 1, with a
    // residual variance of 0.5.
    assertThat(fitted.get("means").toDoubles()).containsExactly(new double[] {4, 9}, within(1e-4));
    assertThat(fitted.get("covariances").toDoubles())
        .containsExactly(new double[] {6.8, 17, 17, 43}, within(1e-3));
  }

  /**
   * Near components share the rows' products, and far ones cannot, as those would lose their
   * digits. Either way, a step gives the moments that the model's own responsibilities weigh.
   */
  @ParameterizedTest
  @ValueSource(doubles = {1, 1e7})
  void aStepOfEmGivesTheWeightedMoments(double apart) {
    Random random = new Random(5);
    Table rows =
        NumberTables.reals(
            IntStream.range(0, 300)
                .mapToObj(
                    r ->
                        new double[] {
                          apart * (r % 4) + random.nextGaussian(), r % 3 + random.nextGaussian()
                        })
                .toArray(double[][]::new));
    Settings once =
        Settings.of("components", 4).with("restarts", 1).with("min-scale", 0).with("epochs", 1);
    Named<Array> start =
        Named.of("weights", Array.vector(0.1, 0.2, 0.3, 0.4))
            .with("means", Vectors.matrix(4, 2, (k, i) -> i == 0 ? apart * k : 1))
            .with(
                "covariances",
                Vectors.matrix(4, 4, (k, cell) -> cell % 3 == 0 ? 1 + k : 0.3)
                    .reshape(Shape.of(4, 2, 2)));
    Model before =
        new Gmm().restore(new Snapshot("gmm", Settings.defaults(), rows.schema(), start));
    Array r = ((LatentFeatures) before).features(rows, engine);

    Named<Array> after =
        new Gmm()
            .estimator(once)
            .fit(rows, new FitContext(engine, 0).withStart(before.snapshot()))
            .snapshot()
            .arrays();

    for (int k : Vectors.range(4)) {
      double mass = Vectors.sum(300, n -> r.get(4 * n + k));
      double[] mean =
          Vectors.of(2, i -> Vectors.sum(300, n -> r.get(4 * n + k) * rows.get(n, i)) / mass);
      for (int cell : Vectors.range(4)) {
        int i = cell / 2;
        int j = cell % 2;
        double squares =
            Vectors.sum(
                300,
                n -> r.get(4 * n + k) * (rows.get(n, i) - mean[i]) * (rows.get(n, j) - mean[j]));
        assertThat(after.get("means").get(2 * k + i)).isCloseTo(mean[i], within(1e-7));
        assertThat(after.get("covariances").get(4 * k + cell))
            .isCloseTo(squares / mass, within(1e-7));
      }
    }
  }

  /** The rows have variances 2.5 and covariance 2, so a cell given the other is N(0.8 x, 0.9). */
  @Test
  void aCellsSurpriseIsHalfItsSquaredDistanceGivenTheOthers() {
    Table rows =
        NumberTables.reals(
            new double[] {1, 2}, new double[] {2, 1}, new double[] {-1, -2}, new double[] {-2, -1});
    Explainer model = (Explainer) fit(Settings.of("components", 1).with("min-scale", 0), rows);

    Array nats =
        model.surprises(NumberTables.reals(new double[] {5, 1}, new double[] {5, NaN}), engine);

    assertThat(nats.toDoubles())
        .containsExactly(new double[] {4.2 * 4.2 / 1.8, 9 / 1.8, 25 / 5.0, 0}, within(1e-9));
  }

  @ParameterizedTest
  @ValueSource(strings = {"bic", "validation"})
  void theCriterionFindsTheClusters(String criterion) {
    Random random = new Random(3);
    Table rows =
        NumberTables.column(
            IntStream.range(0, 150)
                .mapToDouble(i -> 20 * (i % 3) + random.nextGaussian())
                .toArray());
    Model model = fit(Settings.of("criterion", criterion).with("epochs", 15), rows);
    assertThat(
            Arrays.stream(model.snapshot().arrays().get("means").toDoubles())
                .mapToLong(mean -> Math.round(mean / 20))
                .distinct())
        .containsExactlyInAnyOrder(0L, 1L, 2L);
    assertThat(model.snapshot().length("weights")).isBetween(3, criterion.equals("bic") ? 3 : 4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"full", "diagonal", "spherical"})
  void noIterationLowersTheLikelihood(String covariance) {
    Table rows = NumberTables.blanked(NumberTables.clusters(40, 1), 0.2, 2);
    Settings settings =
        Settings.of("covariance", covariance)
            .with("components", 2)
            .with("restarts", 1)
            .with("min-scale", 0);
    assertThat(
            IntStream.rangeClosed(1, 6)
                .mapToObj(
                    epochs ->
                        fit(settings.with("epochs", epochs), rows)
                            .score(rows, engine)
                            .evaluation()
                            .meanLogDensity())
                .toList())
        .isSorted()
        .doesNotHaveDuplicates();
  }

  /**
   * Expected: scikit-learn's {@code score_samples} and {@code predict_proba} under these
   * parameters.
   */
  @Test
  void scoresAreThoseOfScikitLearn() {
    Named<Array> parameters =
        Named.of("weights", Array.vector(0.3, 0.7))
            .with("means", Array.vector(0, 1, 3, -2).reshape(Shape.of(2, 2)))
            .with(
                "covariances",
                Array.vector(2, 0.5, 0.5, 1, 1, -0.9, -0.9, 4).reshape(Shape.of(2, 2, 2)));
    LatentFeatures model =
        (LatentFeatures)
            new Gmm().restore(new Snapshot("gmm", Settings.defaults(), Schema.real(2), parameters));
    Table rows = NumberTables.reals(new double[] {1.5, 0}, new double[] {-40, 70});
    assertThat(model.score(rows, engine).logDensities())
        .containsExactly(new double[] {-3.65218160211, -1101.08177250009}, within(1e-8));
    assertThat(model.features(rows, engine).get(0)).isCloseTo(0.26919121770, within(1e-8));
  }

  @Test
  void impossibleRequestsAreNamed() {
    assertThatThrownBy(() -> fit(Settings.of("components", 5), NumberTables.column(1, 2)))
        .hasMessageContaining("needs at least 5 rows");
    assertThatThrownBy(() -> fit(Settings.of("min-scale", 0), NumberTables.column(1, 1)))
        .hasMessageContaining("min-scale");
    assertThatThrownBy(
            () -> fit(Settings.of("weights", 1), Table.of(new double[][] {{1, 2}, {2, -1}})))
        .hasMessageContaining("row 2, column 'x1': a weight");
  }

  private Model fit(Settings settings, Table rows) {
    return new Gmm().estimator(settings).fit(rows, new FitContext(engine, 0));
  }
}
