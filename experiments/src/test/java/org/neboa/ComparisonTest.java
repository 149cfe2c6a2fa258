package org.neboa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.neboa.api.Difference;
import org.neboa.api.InputException;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.domain.testing.BitTables;

/** Differences, mixtures and the time budget of a comparison. */
class ComparisonTest {
  private static final Neboa NEBOA = Neboa.open(Configuration.defaults(), Progress.SILENT);
  private static final Table ROWS = chainsAndClusters(1500, 1);
  private static final Table TEST = chainsAndClusters(1000, 2);
  private static final Comparison PAIR =
      NEBOA
          .compare(ROWS)
          .among(List.of("bayes-net", "bernoulli-mixture"))
          .withSettings(
              Settings.of("structure", "chow-liu").with("components", 3).with("restarts", 1));

  @AfterAll
  static void close() {
    NEBOA.close();
  }

  @Test
  void theDifferenceIsPairedOverEveryFold() {
    Ranking ranking = PAIR.withFolds(3).run();
    Ranking.Entry second = ranking.entries().get(1);
    Difference gap = ranking.best().minus(second).orElseThrow();

    assertThat(second.scores().rows()).isEqualTo(ROWS.rows());
    assertThat(gap.mean())
        .isCloseTo(
            ranking.best().evaluation().meanLogDensity() - second.evaluation().meanLogDensity(),
            within(1e-12));
    assertThat(gap.stdError()).isLessThan(second.evaluation().stdError().orElseThrow());
  }

  @Test
  void givenValidationRowsAloneDecideTheWeights() {
    Comparison validated = PAIR.withValidation(chainsAndClusters(300, 3));
    Ranking.Mixture mixture = validated.withTest(TEST).run().mixture().orElseThrow();
    Scores first = mixture.members().get(0).model().score(TEST);
    Scores second = mixture.members().get(1).model().score(TEST);
    List<Double> w = mixture.weights();

    assertThat(validated.withTest(TEST.head(50)).run().mixture().orElseThrow().weights())
        .containsExactlyInAnyOrderElementsOf(w);
    assertThat(mixture.scores().logDensities())
        .containsExactly(
            IntStream.range(0, TEST.rows())
                .mapToDouble(
                    r ->
                        Math.log(
                            w.get(0) * Math.exp(first.logDensity(r))
                                + w.get(1) * Math.exp(second.logDensity(r))))
                .toArray(),
            within(1e-10));
  }

  /** Even rows are scored under the odd rows' weights, so other even rows cannot change them. */
  @Test
  void noHeldOutRowJudgesItsOwnWeights() {
    int[] changed = IntStream.range(0, TEST.rows()).map(r -> r % 4 == 2 ? 0 : r).toArray();
    Scores before = PAIR.withTest(TEST).run().mixture().orElseThrow().scores();
    Scores after = PAIR.withTest(TEST.selectRows(changed)).run().mixture().orElseThrow().scores();

    assertThat(after.logDensity(4)).isCloseTo(before.logDensity(4), within(1e-12));
    assertThat(after.logDensity(5)).isNotCloseTo(before.logDensity(5), within(1e-6));
  }

  @Test
  void theMixtureIsAheadAndSavesLikeAnyModel(@TempDir Path folder) {
    Ranking ranking = PAIR.run();
    FittedModel fitted =
        NEBOA.fitMixture(
            ranking.mixtureAhead().orElseThrow(), FitOptions.of(Settings.defaults()), ROWS);
    fitted.save(folder.resolve("m.neboa"));
    FittedModel loaded = NEBOA.load(folder.resolve("m.neboa"));
    Difference gain =
        Difference.between(loaded.score(TEST), ranking.best().model().score(TEST)).orElseThrow();

    assertThat(gain.mean()).isPositive();
    assertThat(gain.isNoise()).isFalse();
    assertThat(loaded.score(TEST).logDensities()).isEqualTo(fitted.score(TEST).logDensities());
    assertThat(Arrays.stream(loaded.percentiles(TEST)).average().orElseThrow())
        .isCloseTo(50, within(8.0));
    assertThat(loaded.describe())
        .containsEntry("family", "model-mixture")
        .containsKey("member 2")
        .doesNotContainKey("member 3");
    assertThat(loaded.given("x0=1").sample(20).known(0)).containsOnly(1.0);
    assertThatThrownBy(() -> NEBOA.fit(FitOptions.of(Settings.defaults()).from(loaded), TEST))
        .hasMessageContaining("cannot go on from a mixture");
  }

  @Test
  void aSpentBudgetStillRanksEveryFamilyAndKeepsItsEpochs() {
    Comparison endless =
        NEBOA
            .compare(ROWS)
            .among(List.of("larc", "latent-tree"))
            .withSettings(Settings.of("epochs", 1_000_000).with("patience", 1_000_000));

    assertThat(endless.withBudget(Duration.ofNanos(1)).run().entries())
        .hasSize(2)
        .allSatisfy(entry -> assertThat(entry.settings().asMap()).containsEntry("epochs", "1"));
    assertThatThrownBy(() -> endless.withBudget(Duration.ZERO)).isInstanceOf(InputException.class);
  }

  /** A tree suits half of the rows, and a mixture of independent bits the other half. */
  private static Table chainsAndClusters(int count, long seed) {
    Table chains = BitTables.chain(count, 12, 0.85, seed);
    Random random = new Random(seed + 100);
    double[][] rows = new double[count][];
    for (int r = 0; r < count; r++) {
      rows[r] = chains.row(r);
      if (random.nextBoolean()) {
        Arrays.setAll(rows[r], i -> random.nextDouble() < (i % 3 == 0 ? 0.85 : 0.15) ? 1 : 0);
      }
    }
    return Table.of(rows);
  }
}
