package org.neboa;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.network.Network;
import org.neboa.api.network.NetworkBuilder;
import org.neboa.api.network.Networks;
import org.neboa.domain.Structure;
import org.neboa.domain.testing.BitTables;
import org.neboa.domain.testing.NumberTables;
import org.neboa.domain.testing.SmallNetworks;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class NetworkFitTest {
  private final Neboa neboa = Neboa.open(Configuration.defaults(), Progress.SILENT);

  @AfterAll
  void close() {
    neboa.close();
  }

  @Test
  void aBlankIsSummedOut() {
    FittedModel model = neboa.model(SmallNetworks.twoNodes());
    assertThat(
            model
                .score(Table.of(model.schema(), new double[][] {{NaN, 1}, {NaN, NaN}, {1, 1}}))
                .logDensities())
        .containsExactly(new double[] {-1.347074, 0, Math.log(0.12)}, within(5e-7));
  }

  @Test
  void anUnseenValueHasThePriorsShare() {
    assertThat(
            fit("bayes-net", Settings.of("smoothing", 1), Table.of(new double[][] {{1}, {1}, {1}}))
                .score(Table.of(new double[][] {{0}}))
                .logDensity(0))
        .isCloseTo(-1.609438, within(5e-7));
  }

  /** The joint table of the blanks would have 5^20 entries. */
  @Test
  void fillingBuildsNoJointTable() {
    Random random = new Random(1);
    Table rows =
        Table.of(
            Stream.generate(() -> random.ints(22, 0, 5).asDoubleStream().toArray())
                .limit(300)
                .toArray(double[][]::new));
    double[] row = rows.row(0);
    Arrays.fill(row, 2, 22, NaN);
    FittedModel model = fit("bayes-net", Settings.defaults(), rows);
    for (FittedModel.Fill how : FittedModel.Fill.values()) {
      Table filled = model.impute(Table.of(new double[][] {row}), how);
      assertThat(filled.hasBlanks()).isFalse();
      assertThat(filled.row(0)).startsWith(row[0], row[1]);
    }
  }

  @Test
  void tiesInATreeGoToTheEarlierColumn() {
    Network tree =
        fit(
                "bayes-net",
                Settings.of("structure", "chow-liu"),
                Table.of(new double[][] {{0, 0, 0}, {1, 1, 1}, {1, 1, 1}}))
            .network();
    assertThat(IntStream.range(0, 3).mapToObj(tree::parents))
        .containsExactly(new int[0], new int[] {0}, new int[] {0});
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.1})
  void hillClimbingFindsAColliderThatATreeCannotHold(double blanks) {
    NetworkBuilder builder = Network.builder();
    List.of("c", "d", "a", "b").forEach(name -> builder.variable(name, "0", "1"));
    builder
        .table("a", List.of(), 0.5, 0.5)
        .table("b", List.of(), 0.4, 0.6)
        .table("c", List.of("a", "b"), 0.95, 0.05, 0.4, 0.6, 0.3, 0.7, 0.05, 0.95)
        .table("d", List.of("c"), 0.8, 0.2, 0.3, 0.7);
    FittedModel truth = neboa.model(builder.build());
    Table drawn = truth.model().sample(4000, neboa.configuration().seed(), neboa.engine());
    FittedModel learned =
        fit("bayes-net", Settings.defaults(), NumberTables.blanked(drawn, blanks, 1));
    assertThat(truth.divergence(learned, 2).kl().value()).isLessThan(0.004);
    if (blanks == 0) {
      assertThat(Stream.of("a", "b", "c", "d").map(Structure.of(learned.network())::parents))
          .containsExactly(List.of(), List.of(), List.of("a", "b"), List.of("c"));
    }
  }

  /**
   * Only the parent is ever blank, so the likelihood factorises the other way round: P(b) P(a | b).
   */
  @Test
  void emReachesTheClosedForm() {
    double[][] rows = {{0, 0}, {0, 0}, {1, 0}, {0, 1}, {1, 1}, {NaN, 1}, {NaN, 1}, {NaN, 1}};
    FittedModel model =
        fit(
            "bayes-net",
            Settings.of("structure", "x0->x1").with("smoothing", 0).with("tolerance", 0),
            Table.of(rows));
    assertThat(
            Arrays.stream(model.score(BitTables.all(model.schema())).logDensities())
                .map(Math::exp)
                .toArray())
        .containsExactly(
            new double[] {3 / 8.0 * 2 / 3, 3 / 8.0 / 3, 5 / 16.0, 5 / 16.0}, within(1e-7));
  }

  @ParameterizedTest
  @ValueSource(strings = {"exact", "pseudo-likelihood", "sml"})
  void everyGradientRecoversAPottsGrid(String method) {
    FittedModel truth = neboa.model(Networks.potts(2, 2, 3, 1));
    FittedModel learned =
        fit(
            "markov-net",
            Settings.of("method", method).with("structure", "grid").with("epochs", 30),
            truth.sample(4000));
    assertThat(learned.network().factors()).hasSize(8);
    assertThat(truth.divergence(learned, 2).kl().value()).isLessThan(0.01);
  }

  @Test
  void withNoRoomForAJunctionTreeItAnnealsAndRunsChains() {
    Table rows = BitTables.chain(500, 4, 0.85, 1);
    Settings settings = Settings.of("epochs", 40).with("ais-levels", 50).with("burn-in", 30);
    Scores exact = fit("markov-net", settings, rows).score(BitTables.all(rows.schema()));
    FittedModel cramped = fit("markov-net", settings.with("memory", 0), rows);
    Scores annealed = cramped.score(BitTables.all(rows.schema()));
    assertThat(annealed.kind()).isEqualTo(Kind.ESTIMATE);
    assertThat(exact.logDensity(0) - annealed.logDensity(0))
        .isBetween(annealed.error().low(), annealed.error().high());
    Table drawn = cramped.sample(1000);
    assertThat(
            IntStream.range(0, 1000).filter(r -> BitTables.index(drawn.row(r)) == 0).count()
                / 1000.0)
        .isCloseTo(Math.exp(exact.logDensity(0)), within(0.05));
  }

  private FittedModel fit(String family, Settings settings, Table rows) {
    return neboa.fit(family, FitOptions.of(settings).withoutPercentiles(), rows);
  }
}
