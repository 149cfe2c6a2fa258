package org.neboa.domain.internal.quality;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.neboa.api.Column;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.tensor.Randomness;

/** Each statistic against a closed form or a plain count. */
class MeasuresTest {
  private static final double BLANK = Double.NaN;
  private static final Column NUMBER = Column.real("x");
  private static final Column LABEL = Column.categorical("c", List.of("a", "b", "c", "new"));

  private static Table of(Column column, double... cells) {
    return Table.of(
        Schema.of(column),
        Arrays.stream(cells).mapToObj(x -> new double[] {x}).toArray(double[][]::new));
  }

  private static Table normal(int rows, double mean, Random random) {
    return of(
        NUMBER, DoubleStream.generate(() -> mean + random.nextGaussian()).limit(rows).toArray());
  }

  @Test
  void kolmogorovSmirnovCountsTiesAndBlanks() {
    Table real = of(NUMBER, 1, 2, 2, 3);
    assertThat(Distance.ofColumn(real, of(NUMBER, 2, 3, 1, 2), 0).value()).isZero();
    assertThat(Distance.ofColumn(real, of(NUMBER, 2, 3, 3, 4, 5), 0).value())
        .isCloseTo(0.75 - 0.2, within(1e-12));
    assertThat(Distance.ofColumn(real, of(NUMBER, 1, 2, 2, 3, BLANK), 0).value())
        .isCloseTo(0.2, within(1e-12));
  }

  @Test
  void totalVariationCountsUnseenLabelsAndBlanks() {
    // Shares of (1/2, 1/4, 1/4, 0, 0) against (1/4, 1/4, 0, 1/4, 1/4).
    assertThat(Distance.ofColumn(of(LABEL, 0, 0, 1, 2), of(LABEL, 0, 1, 3, BLANK), 0).value())
        .isEqualTo(0.5);
  }

  @Test
  void normalsOneDeviationApartGiveTheirClosedForms() {
    Random random = new Random(0);
    // 2 Phi(1/2) - 1, and the best possible AUC, Phi(1/sqrt 2), which trees fall a little short of.
    assertThat(Distance.ofColumn(normal(20_000, 0, random), normal(20_000, 1, random), 0).value())
        .isCloseTo(0.3829, within(0.015));
    assertThat(
            Detector.auc(
                normal(2000, 0, random),
                normal(2000, 1, random),
                Randomness.of(0),
                new Progress.Task() {}))
        .isBetween(0.7602 - 0.05, 0.7602 + 0.02);
  }

  @Test
  void theAucIsTheShareOfPairsInOrder() {
    // Of six pairs, four are in order and one is tied.
    assertThat(Detector.auc(new double[] {1, 2, 3}, new double[] {2, 4}))
        .isCloseTo(4.5 / 6, within(1e-12));
  }

  @Test
  void theLimitOfAShareIsWhereThePooledTestRejects() {
    double limit = ChanceLimits.shareLimit(0.1, 300, 2000, 1);
    double pooled = (0.1 * 300 + limit * 2000) / 2300;
    assertThat((limit - 0.1) / Math.sqrt(pooled * (1 - pooled) * (1.0 / 300 + 1.0 / 2000)))
        .isCloseTo(3.09, within(1e-9));
  }

  @Test
  void theLimitOfADistanceIsSmirnovs() {
    // Tables give 1.949 for a level of 0.001.
    assertThat(ChanceLimits.distanceMargin(200, 200, 1)).isCloseTo(1.949 * 0.1, within(1e-4));
  }

  @Test
  void numbersAreBinnedAtQuantilesAndFewValuesKeepTheirOwnBins() {
    ColumnBins eighths =
        new ColumnBins(of(NUMBER, IntStream.rangeClosed(1, 80).asDoubleStream().toArray()), 0);
    assertThat(eighths.of(new double[] {-5, 10, 10.5, 70, 71, 900, BLANK}))
        .containsExactly(0, 0, 1, 6, 7, 7, 8);
    double[] rare = IntStream.range(0, 100).mapToDouble(i -> Math.max(0, i - 97)).toArray();
    assertThat(new ColumnBins(of(NUMBER, rare), 0).of(new double[] {0, 1, 2}))
        .containsExactly(0, 1, 2);
  }

  @Test
  void nearestRowsAreFoundByRankAndNoRowIsItsOwnNeighbour() {
    // The ranks are 1/4 and 3/4 among the training rows, and 1/8 to 7/8 among all the real rows.
    NearestRows nearest = new NearestRows(of(NUMBER, 0, 10), of(NUMBER, 20, 1000));
    List<NearestRows.Distances> drawn = nearest.of(of(NUMBER, 10, 15, 1000, BLANK));
    assertThat(drawn)
        .containsExactly(
            new NearestRows.Distances(0, 0, 0.25f),
            new NearestRows.Distances(0.25f, 0.125f, 0.125f),
            new NearestRows.Distances(0.25f, 0.5f, 0),
            new NearestRows.Distances(1, 1, 1));
    assertThat(NearestRows.nearer(drawn.subList(0, 2))).isEqualTo(0.75);
    assertThat(nearest.ofHeldOut(2))
        .extracting(NearestRows.Distances::toHeldOut)
        .containsExactly(0.25, 0.25);
    assertThat(NearestRows.close(drawn, nearest.ofHeldOut(2))).isEqualTo(0.25);
  }

  @Test
  void freshRowsOnOneLineAreNoNearerThanHeldOutOnes() {
    Random random = new Random(0);
    NearestRows nearest = new NearestRows(normal(5000, 0, random), normal(2000, 0, random));
    List<NearestRows.Distances> fresh = nearest.of(normal(2000, 0, random));
    assertThat(NearestRows.nearer(fresh)).isCloseTo(0.5, within(0.04));
    assertThat(NearestRows.close(fresh, nearest.ofHeldOut(2000))).isCloseTo(0.05, within(0.02));
  }
}
