package org.neboa.domain.internal.trees;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.neboa.api.Fingerprints;
import org.neboa.api.Table;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;

class TreesTest {
  private static final Randomness RANDOM = Randomness.of(3);

  @Test
  void fewValuesKeepABinEachAndBlanksComeFirst() {
    assertThat(Bins.feature(new double[] {7, Double.NaN, -1, 7, 7, 7, 1e300}))
        .containsExactly(2, 0, 1, 2, 2, 2, 3);
  }

  @Test
  void manyValuesShareTheBinsThatALargeMassLeaves() {
    double[] cells = column(10_000, r -> r < 5000 ? 0 : r);
    byte[] bins = Bins.feature(cells);
    int[] counts = new int[256];
    IntStream.range(0, cells.length).forEach(r -> counts[bins[r] & 0xff]++);
    assertThat(counts[1]).isEqualTo(5000);
    assertThat(Arrays.stream(counts, 2, 256)).allMatch(count -> count == 19 || count == 20);
  }

  @Test
  void aStumpLeavesTheLeastSquaredErrorOfAnyThreshold() {
    for (int trial = 0; trial < 20; trial++) {
      Randomness random = RANDOM.branch(trial);
      byte[][] features = features(random, 3, 90);
      double[] y = random.branch("y").normals(90);
      double least = Double.POSITIVE_INFINITY;
      for (byte[] bins : features) {
        for (int last = 5; last <= 85; last++) {
          int threshold = last;
          int[] sides = IntStream.range(0, 90).map(r -> bins[r] > threshold ? 1 : 0).toArray();
          least = Math.min(least, squaredError(y, sides));
        }
      }
      Tree stump =
          new TreeLearner(features, new TreeLearner.Limits(1, 5, 0, 1), Holders.ANY)
              .grow(Targets.of(y), Vectors.range(90), Vectors.range(3), random);
      assertThat(squaredError(y, stump.leaves(features, 90))).isEqualTo(least);
    }
  }

  /** With these settings, scikit-learn's HistGradientBoostingClassifier errs by 0.026. */
  @Test
  void boostingApproachesTheTrueProbabilities() {
    int n = 12_000;
    byte[][] x = features(RANDOM, 4, n);
    double[] p = column(n, r -> ((x[0][r] & 0xff) > 80) == ((x[1][r] & 0xff) > 180) ? 0.9 : 0.2);
    double[] u = RANDOM.branch("y").uniforms(n);
    double[] scores =
        BoostedTrees.fit(
                new TreeLearner(x, new TreeLearner.Limits(3, 20, 5, 1), Holders.ANY),
                new BoostedTrees.Rows(
                    column(n, r -> u[r] < p[r] ? 1 : 0),
                    new double[n],
                    Vectors.range(10_000),
                    new int[0]),
                new BoostedTrees.Schedule(true, 30, 0.3, 4),
                RANDOM)
            .scores(x, new double[n]);
    assertThat(
            IntStream.range(10_000, n)
                .mapToDouble(r -> Math.abs(p[r] - 1 / (1 + Math.exp(-scores[r]))))
                .average()
                .orElseThrow())
        .isLessThan(0.03);
  }

  @Test
  void rowsReachTheSameLeavesTogetherAsAlone() {
    byte[][] x = features(RANDOM, 3, 2000);
    Tree tree = grown(x, Holders.ANY);

    assertThat(tree.nodes()).isGreaterThan(200);
    assertThat(tree.leaves(x, 2000)).isEqualTo(Vectors.ints(2000, r -> tree.leaf(x, r)));
  }

  @Test
  void everyLeafHoldsEnoughSubjectsHoweverManyRowsEachHas() {
    byte[][] x = {Bins.feature(column(2000, r -> Math.floorDiv(r, 20)))};
    Table rows =
        Table.of(new double[2000][1]).with(Fingerprints.ofSubjects(r -> Math.floorDiv(r, 20)));
    int[] leaves = grown(x, Holders.of(rows, 5)).leaves(x, 2000);

    assertThat(RowGroups.by(2000, r -> leaves[r]))
        .hasSizeGreaterThan(5)
        .allMatch(own -> Arrays.stream(own).map(r -> r / 20).distinct().count() >= 5);
  }

  private static Tree grown(byte[][] x, Holders holders) {
    Targets noise = Targets.of(RANDOM.branch("y").normals(x[0].length));
    return new TreeLearner(x, new TreeLearner.Limits(64, 5, 0, 1), holders)
        .grow(noise, Vectors.range(x[0].length), Vectors.range(x.length), RANDOM);
  }

  private static double[] column(int rows, IntToDoubleFunction cell) {
    return IntStream.range(0, rows).mapToDouble(cell).toArray();
  }

  private static byte[][] features(Randomness random, int count, int rows) {
    return IntStream.range(0, count)
        .mapToObj(i -> Bins.feature(random.branch(i).uniforms(rows)))
        .toArray(byte[][]::new);
  }

  private static double squaredError(double[] y, int[] groups) {
    return IntStream.range(0, y.length)
        .mapToDouble(
            r ->
                y[r]
                    - IntStream.range(0, y.length)
                        .filter(other -> groups[other] == groups[r])
                        .mapToDouble(other -> y[other])
                        .average()
                        .orElseThrow())
        .map(error -> error * error)
        .sum();
  }
}
