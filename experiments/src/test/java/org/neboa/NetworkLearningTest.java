package org.neboa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.network.Directed;
import org.neboa.api.network.Network;
import org.neboa.api.network.NetworkBuilder;
import org.neboa.api.network.Networks;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Array;

/** Structures and hidden variables, recovered from rows of networks that are known. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class NetworkLearningTest {
  private final Neboa neboa = Neboa.open(Configuration.defaults(), Progress.SILENT);

  /** a and b cause c, and d stands apart. */
  private final Table collider =
      neboa
          .model(
              binary("a", "b", "c", "d")
                  .table("a", List.of(), 0.5, 0.5)
                  .table("b", List.of(), 0.4, 0.6)
                  .table("c", List.of("a", "b"), 0.9, 0.1, 0.5, 0.5, 0.4, 0.6, 0.1, 0.9)
                  .table("d", List.of(), 0.5, 0.5)
                  .build())
          .sample(3000);

  @AfterAll
  void close() {
    neboa.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"bic", "bdeu"})
  void hillClimbingKeepsToItsConstraints(String score) {
    Settings settings = Settings.of("structure-score", score);
    assertThat(arcs(fit("bayes-net", settings, collider))).containsExactly("a->c", "b->c");
    assertThat(
            arcs(
                fit(
                    "bayes-net",
                    settings.with("required", "d->a").with("forbidden", "b->c,c->b"),
                    collider)))
        .contains("d->a")
        .doesNotContain("b->c", "c->b");
    assertThatThrownBy(() -> fit("bayes-net", settings.with("required", "a->b->a"), collider))
        .hasMessageContaining("cycle");
    assertThatThrownBy(
            () ->
                fit(
                    "bayes-net",
                    settings.with("required", "a->b").with("structure", "chow-liu"),
                    collider))
        .hasMessageContaining("need structure=hill-climbing");
  }

  @Test
  void theBootstrapTellsASureArcFromAChanceOne() {
    FittedModel sure = fit("bayes-net", Settings.of("bootstrap", 20), collider);
    assertThat(((Directed) sure.model()).arcs())
        .hasSize(2)
        .allMatch(arc -> arc.strength().orElseThrow() == 1);
    // The two bits agree in 59% of the rows, which only just passes BIC.
    double[][] rows = new double[200][];
    Arrays.setAll(rows, r -> new double[] {r % 2, r < 118 ? r % 2 : 1 - r % 2});
    FittedModel weak = fit("bayes-net", Settings.of("bootstrap", 100), Table.of(rows));
    assertThat(((Directed) weak.model()).arcs().get(0).strength().orElseThrow())
        .isBetween(0.35, 0.75);
  }

  @Test
  void emRecoversAHiddenCause() {
    NetworkBuilder builder = binary("h", "a", "b", "c", "d").table("h", List.of(), 0.3, 0.7);
    List.of("a", "b", "c", "d")
        .forEach(sign -> builder.table(sign, List.of("h"), 0.9, 0.1, 0.2, 0.8));
    Table rows = neboa.model(builder.build()).sample(20_000).withoutColumn(0);
    Settings settings =
        Settings.of("structure", "h->a,h->b,h->c,h->d")
            .with("hidden-variables", "h=2")
            .with("tolerance", 1e-8);
    FittedModel model = fit("bayes-net", settings, rows);
    Array prior = neboa.infer(model.network(), Query.of(Query.Task.MAR)).marginals().get("h");
    assertThat(Math.min(prior.get(0), prior.get(1))).isCloseTo(0.3, within(0.015));
    assertThat(model.score(new double[][] {{1, 1, 1, 1}}).logDensity(0))
        .isCloseTo(Math.log(0.3 * Math.pow(0.1, 4) + 0.7 * Math.pow(0.8, 4)), within(0.03));
    assertThat(model.sample(1).schema().names()).containsExactly("a", "b", "c", "d");
  }

  @Test
  void l1RecoversAGrid() {
    Network grid = Networks.ising(4, 4, 0.4, 0.1);
    FittedModel model =
        fit(
            "markov-net",
            Settings.of("structure", "sparse").with("method", "pseudo-likelihood"),
            neboa.model(grid).sample(3000));
    assertThat(edges(model.network())).hasSize(24).isEqualTo(edges(grid));
  }

  @Test
  void aGaussianNetworkIsItsRegressions() {
    // By hand: x has mean 1.5 and variance 1.25, and y is 0.3 + 0.8 x with variance 0.45 left.
    Table rows = Table.of(Schema.real(2), new double[][] {{0, 0}, {1, 2}, {2, 1}, {3, 3}});
    FittedModel model = fit("gaussian-net", Settings.of("structure", "x0->x1"), rows);
    assertThat(model.score(new double[][] {{1, 3}, {Double.NaN, 3}}).logDensities())
        .containsExactly(
            new double[] {
              logNormal(1, 1.5, 1.25) + logNormal(3, 1.1, 0.45), logNormal(3, 1.5, 1.25)
            },
            within(1e-8));
  }

  @Test
  void aGaussianNetworkFindsACollider() {
    Random random = new Random(1);
    double[][] rows = new double[2000][];
    for (int r = 0; r < rows.length; r++) {
      double a = random.nextGaussian();
      double b = 100 * random.nextGaussian();
      double c = a - b / 100 + random.nextGaussian();
      rows[r] = new double[] {2 * c + random.nextGaussian(), a, b, c};
    }
    assertThat(arcs(fit("gaussian-net", Settings.defaults(), Table.of(rows))))
        .containsExactlyInAnyOrder("x1->x3", "x2->x3", "x3->x0");
  }

  private static double logNormal(double x, double mean, double variance) {
    return -(Math.pow(x - mean, 2) / variance + Math.log(2 * Math.PI * variance)) / 2;
  }

  private static NetworkBuilder binary(String... names) {
    NetworkBuilder builder = Network.builder();
    Stream.of(names).forEach(name -> builder.variable(name, "0", "1"));
    return builder;
  }

  private static List<String> arcs(FittedModel model) {
    return ((Directed) model.model())
        .arcs().stream().map(arc -> arc.parent() + "->" + arc.child()).toList();
  }

  private static Set<String> edges(Network network) {
    return network.factors().stream()
        .filter(factor -> factor.arity() == 2)
        .map(factor -> Arrays.toString(factor.scope()))
        .collect(Collectors.toSet());
  }

  private FittedModel fit(String family, Settings settings, Table rows) {
    return neboa.fit(family, FitOptions.of(settings).withoutPercentiles(), rows);
  }
}
