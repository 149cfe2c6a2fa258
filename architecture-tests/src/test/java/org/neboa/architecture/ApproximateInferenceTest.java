package org.neboa.architecture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.neboa.api.Figure;
import org.neboa.api.InputException;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.internal.Workers;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Network;
import org.neboa.api.network.NetworkBuilder;
import org.neboa.api.network.Networks;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Shape;
import org.neboa.api.testing.Numbers;
import org.neboa.domain.Metropolis;
import org.neboa.domain.internal.inference.networks.Inference;
import org.neboa.domain.testing.SmallNetworks;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ApproximateInferenceTest {
  private static final Map<Query.Method, Settings> BRIEF =
      Map.of(
          Query.Method.GIBBS, Settings.of("burn-in", 10).with("samples", 30).with("chains", 64),
          Query.Method.METROPOLIS,
              Settings.of("burn-in", 40).with("samples", 40).with("chains", 64),
          Query.Method.IMPORTANCE, Settings.of("samples", 2000).with("i-bound", 1),
          Query.Method.LOOPY, Settings.of("iterations", 20),
          Query.Method.AIS, Settings.of("ais-levels", 15).with("ais-chains", 1000),
          Query.Method.MEAN_FIELD, Settings.of("iterations", 10).with("restarts", 2));

  private final Engine engine = Engines.ND4J_FUSED.open(FLOAT32);

  @AfterAll
  void close() {
    engine.close();
  }

  /**
   * An honest error holds the truth 68% of the time within one of itself, and 99.7% within three.
   */
  @ParameterizedTest
  @EnumSource(names = {"GIBBS", "METROPOLIS", "IMPORTANCE", "AIS"})
  void errorsCoverTheTruthAtTheirStatedRate(Query.Method method) {
    List<Double> misses = new ArrayList<>();
    for (int seed = 0; seed < 30; seed++) {
      Network network =
          seed % 2 == 0 ? SmallNetworks.markov(seed, 0.8, 0) : SmallNetworks.bayesian(seed);
      Query query = Query.of(Query.Task.MAR).given("v0", "b");
      Answer truth = answer(network, query, seed, engine);
      Answer found = answer(network, query.by(method).with(BRIEF.get(method)), seed, engine);
      List.of("v1", "v2", "v3", "v4", "v6")
          .forEach(
              v ->
                  misses.add(
                      (found.marginals().get(v).get(0) - truth.marginals().get(v).get(0))
                          / found.stdErrors().get(v).get(0)));
      found
          .logZ()
          .filter(logZ -> logZ.stdError().orElseThrow() > 1e-9)
          .ifPresent(
              logZ ->
                  misses.add(
                      (logZ.value() - truth.logZ().orElseThrow().value())
                          / logZ.stdError().orElseThrow()));
    }
    assertThat(misses.stream().filter(miss -> Math.abs(miss) < 1).count() / (double) misses.size())
        .isBetween(0.58, 0.78);
    assertThat(misses.stream().filter(miss -> Math.abs(miss) < 3).count() / (double) misses.size())
        .isGreaterThan(0.98);
  }

  @ParameterizedTest
  @CsvSource({"1, 0", "2, 0.2", "690, 0.1"})
  void meanFieldStaysBelowLogZAndNoMethodGivesNaN(double spread, double shareOfZeros) {
    int informative = 0;
    for (int seed = 0; seed < 8; seed++) {
      Network network = SmallNetworks.markov(seed, spread, shareOfZeros);
      double logZ = SmallNetworks.logSum(network, state -> true);
      double bound = logZ(network, Query.Method.MEAN_FIELD).value();
      assertThat(bound).isLessThanOrEqualTo(logZ + 1e-9);
      informative += bound > logZ - 2 - spread ? 1 : 0;
      assertThat(
              List.of(
                  logZ(network, Query.Method.IMPORTANCE).value(),
                  logZ(network, Query.Method.AIS).value()))
          .allMatch(estimate -> estimate <= logZ + 1);
    }
    assertThat(informative).isGreaterThan(4);
  }

  @Test
  void meanFieldIsExactForIndependentVariablesAndWeightsRespectZeros() {
    Network apart =
        Network.builder()
            .variable("a", "0", "1", "2")
            .variable("b", "0", "1")
            .potential(List.of("a", "b"), 1, 3, 2, 6, 0, 0)
            .build();
    Answer answer = answer(apart, Query.of(Query.Task.MAR).by(Query.Method.MEAN_FIELD), 0, engine);
    assertThat(answer.logZ().orElseThrow().value()).isCloseTo(Math.log(12), within(1e-9));
    assertThat(answer.marginals().get("a").toDoubles())
        .containsExactly(new double[] {1 / 3.0, 2 / 3.0, 0}, within(1e-9));
    for (Query.Method method : List.of(Query.Method.IMPORTANCE, Query.Method.AIS)) {
      assertThat(logZ(apart, method).value()).isCloseTo(Math.log(12), within(0.06));
    }
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"EXACT", "MINI_BUCKET", "AUTO"})
  void backendsAgreeAndImpossibleEvidenceIsSaidPlainly(Query.Method method) {
    Query query = Query.of(Query.Task.MAR).by(method).with(BRIEF.get(method));
    try (Engine other = Engines.TENSORFLOW.open(FLOAT64)) {
      Numbers.assertClose(
          answer(SmallNetworks.markov(1, 1, 0.05), query, 0, other).marginals(),
          answer(SmallNetworks.markov(1, 1, 0.05), query, 0, engine).marginals(),
          1e-9);
    }
    Network never =
        Network.builder()
            .variable("a", "0", "1")
            .variable("b", "0", "1")
            .table("a", List.of(), 0.5, 0.5)
            .table("b", List.of("a"), 1, 0, 1, 0)
            .build();
    assertThatThrownBy(() -> answer(never, query.given("b", "1"), 0, engine))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("probability zero");
    if (method.answers(Query.Task.PR)) {
      assertThat(
              answer(
                      never,
                      Query.of(Query.Task.PR).by(method).with(BRIEF.get(method)).given("b", "1"),
                      0,
                      engine)
                  .logZ()
                  .orElseThrow()
                  .value())
          .isEqualTo(Double.NEGATIVE_INFINITY);
    }
  }

  @Test
  void chainsThatDisagreeOrMayBeTrappedAreWarnedOf() {
    Query query =
        Query.of(Query.Task.MAR).by(Query.Method.GIBBS).with(BRIEF.get(Query.Method.GIBBS));
    assertThat(answer(Networks.ising(3, 3, 3, 0), query, 0, engine).warnings())
        .singleElement()
        .asString()
        .contains("disagree");
    Network locked =
        Network.builder()
            .variable("a", "0", "1")
            .variable("b", "0", "1")
            .potential(List.of("a", "b"), 1, 0, 0, 1)
            .build();
    assertThat(answer(locked, query, 0, engine).warnings())
        .anyMatch(warning -> warning.contains("zeros"));
    assertThat(
            answer(Networks.ising(2, 2, 0.1, 0), query.with(Settings.of("samples", 200)), 0, engine)
                .warnings())
        .isEmpty();
  }

  @Test
  void chainsAndMeanFieldSearchForAPossibleStart() {
    // A long ring of equal variables, which local moves would leave in patches that disagree.
    NetworkBuilder builder = Network.builder();
    IntStream.range(0, 200).forEach(i -> builder.variable("v" + i, "0", "1"));
    IntStream.range(0, 200)
        .forEach(i -> builder.potential(List.of("v" + i, "v" + (i + 1) % 200), 1, 0, 0, 1));
    Network ring = builder.build();
    assertThat(logZ(ring, Query.Method.MEAN_FIELD).value()).isCloseTo(0, within(1e-9));
    Query query =
        Query.of(Query.Task.MAP).by(Query.Method.GIBBS).with(BRIEF.get(Query.Method.GIBBS));
    assertThat(Set.copyOf(answer(ring, query, 0, engine).assignment().values())).hasSize(1);
  }

  @Test
  void samplersGiveJointMarginals() {
    Network network = SmallNetworks.markov(2, 1, 0);
    Query query = Query.of(Query.Task.MAR).over(List.of("v3", "v0", "v1")).given("v0", "b");
    double[] truth = answer(network, query, 0, engine).joint().orElseThrow().toDoubles();
    for (Query.Method method :
        List.of(Query.Method.GIBBS, Query.Method.IMPORTANCE, Query.Method.AIS)) {
      assertThat(
              answer(network, query.by(method).with(BRIEF.get(method)), 0, engine)
                  .joint()
                  .orElseThrow()
                  .toDoubles())
          .containsExactly(truth, within(0.05));
    }
  }

  @Test
  void loopyPropagationIsExactOnATreeAndGivesBethesValueOnARing() {
    Network tree =
        Network.builder()
            .variable("a", "0", "1", "2")
            .variable("b", "0", "1")
            .variable("c", "0", "1")
            .variable("d", "0", "1")
            .potential(List.of("b", "a", "c"), 1, 2, 0, 4, 5, 0, 7, 0, 9, 1, 2, 3)
            .potential(List.of("c", "d"), 5, 1, 2, 3)
            .build();
    Query query = Query.of(Query.Task.MAR).given("d", "1");
    Query loopy = query.by(Query.Method.LOOPY).with(Settings.of("tolerance", 1e-12));
    Answer found = answer(tree, loopy, 0, engine);
    Numbers.assertClose(found.marginals(), answer(tree, query, 0, engine).marginals(), 1e-9);
    assertThat(found.logZ().orElseThrow().value())
        .isCloseTo(SmallNetworks.logSum(tree, x -> x[3] == 1), within(1e-9));
    assertThat(found.diagnostics().get("converged")).isEqualTo(1);
    // Bethe keeps only the transfer matrix's larger eigenvalue.
    assertThat(logZ(Networks.ising(2, 2, 0.7, 0), Query.Method.LOOPY).value())
        .isCloseTo(4 * Math.log(2 * Math.cosh(0.7)), within(1e-9));
    assertThat(answer(tree, loopy.with(Settings.of("iterations", 2)), 0, engine).warnings())
        .anyMatch(warning -> warning.contains("did not converge"));
  }

  @Test
  void chainsFindASmallNetworksMode() {
    Network network = SmallNetworks.markov(4, 2, 0);
    assertThat(
            answer(
                    network,
                    Query.of(Query.Task.MAP)
                        .by(Query.Method.GIBBS)
                        .with(BRIEF.get(Query.Method.GIBBS)),
                    0,
                    engine)
                .diagnostics()
                .get("log_potential"))
        .isCloseTo(
            answer(network, Query.of(Query.Task.MAP), 0, engine).diagnostics().get("log_potential"),
            within(1e-9));
  }

  /**
   * The energy {@code x - 2 log x} is a gamma distribution's, of mean and variance 3; below 0 it is
   * NaN.
   */
  @Test
  void metropolisTakesAContinuousEnergy() {
    Array starts =
        Array.of(Shape.of(50, 1), IntStream.rangeClosed(1, 50).asDoubleStream().toArray());
    Metropolis.Result result =
        new Metropolis(
                x -> x.minus(x.log().times(2)).sum(1),
                Settings.of("burn-in", 200).with("samples", 400).with("thinning", 2))
            .sample(starts, 1, engine);
    assertThat(result.draws().known(0).average().orElseThrow()).isCloseTo(3, within(0.1));
    assertThat(result.draws().known(0).map(x -> (x - 3) * (x - 3)).average().orElseThrow())
        .isCloseTo(3, within(0.3));
    assertThat(result.acceptance()).isBetween(0.2, 0.4);
    assertThat(result.warning()).isEmpty();
    Array twoWells = Array.vector(-5, 5).reshape(Shape.of(2, 1));
    assertThat(
            new Metropolis(
                    x -> x.times(x).plus(-25).times(x.times(x).plus(-25)).sum(1),
                    Settings.of("samples", 100).with("burn-in", 50))
                .sample(twoWells, 1, engine)
                .warning())
        .isPresent();
  }

  private Figure logZ(Network network, Query.Method method) {
    return answer(network, Query.of(Query.Task.PR).by(method).with(BRIEF.get(method)), 0, engine)
        .logZ()
        .orElseThrow();
  }

  private static Answer answer(Network network, Query query, long seed, Engine on) {
    return Inference.answer(network, query, seed, Workers.of(2), () -> on, Progress.SILENT);
  }
}
