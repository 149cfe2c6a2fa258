package org.neboa.domain.internal.families.kde;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.FitContext;
import org.neboa.api.Imputer;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.testing.NumberTables;

class KdeTest {
  private static final Table POINTS =
      NumberTables.reals(
          new double[] {0, 10},
          new double[] {1, 30},
          new double[] {2.5, 20},
          new double[] {4, 55},
          new double[] {3, 41});

  private final Engine engine = ReferenceBackend.engine();

  /**
   * Expected: SciPy's {@code gaussian_kde} for the rules, and scikit-learn's {@code KernelDensity}
   * for the rest.
   */
  @ParameterizedTest
  @CsvSource({
    "gaussian, scott, -5.26699190470",
    "gaussian, silverman, -5.26699190470",
    "gaussian, 9, -7.08318816972",
    "uniform, 9, -6.45546977240",
    "epanechnikov, 9, -6.32001122558"
  })
  void scoresAreThoseOfThePeers(String kernel, String bandwidth, double expected) {
    assertThat(
            fit(Settings.of("kernel", kernel).with("bandwidth", bandwidth), POINTS)
                .score(NumberTables.reals(new double[] {2, 28}), engine)
                .logDensity(0))
        .isCloseTo(expected, within(1e-8));
  }

  @Test
  void theMovingHistogramCountsTheRowsWithinABandwidth() {
    Model model =
        fit(
            Settings.of("kernel", "uniform").with("bandwidth", 0.3),
            NumberTables.column(1, 1.2, 1.45, 3));
    assertThat(model.score(NumberTables.column(1.1, 2), engine).logDensities())
        .containsExactly(
            new double[] {Math.log(2 / (4 * 0.6)), Double.NEGATIVE_INFINITY}, within(1e-12));
  }

  @Test
  void blocksOfPointsAddUpAndSoDoTheirMeans() {
    Table points = NumberTables.clusters(1100, 1);
    Imputer model = (Imputer) fit(Settings.of("bandwidth", "0.5,2"), points);
    double[] kernels = points.known(0).map(x -> Math.exp(-2 * (x - 103) * (x - 103))).toArray();
    double sum = Arrays.stream(kernels).sum();
    Table row = NumberTables.reals(new double[] {103, NaN});
    assertThat(model.score(row, engine).logDensity(0))
        .isCloseTo(Math.log(sum / 1100 / 0.5 / Math.sqrt(2 * Math.PI)), within(1e-10));
    assertThat(model.guess(row, 0, engine).get(0, 1))
        .isCloseTo(
            IntStream.range(0, 1100).mapToDouble(i -> kernels[i] * points.get(i, 1)).sum() / sum,
            within(1e-9));
  }

  @Test
  void crossValidationNarrowsForTightClustersButNotOntoCopies() {
    Random random = new Random(1);
    Table once =
        NumberTables.column(
            IntStream.range(0, 40)
                .mapToDouble(i -> 100 * (i % 2) + random.nextGaussian())
                .toArray());
    for (Table rows :
        List.of(once, once.selectRows(IntStream.range(0, 80).map(i -> i / 2).toArray()))) {
      assertThat(
              fit(Settings.of("bandwidth", "cv"), rows).snapshot().arrays().get("bandwidth").get(0))
          .isBetween(0.25, 1.0);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "-1", "wide", "1,2,3", "1,1,1,1"})
  void aBandwidthThatIsNoneIsRefused(String bandwidth) {
    assertThatThrownBy(() -> fit(Settings.of("bandwidth", bandwidth), POINTS))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("bandwidth");
  }

  private Model fit(Settings settings, Table rows) {
    return new Kde().estimator(settings).fit(rows, new FitContext(engine, 0));
  }
}
