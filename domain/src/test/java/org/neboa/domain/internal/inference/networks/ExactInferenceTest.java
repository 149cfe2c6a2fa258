package org.neboa.domain.internal.inference.networks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.hipparchus.util.CombinatoricsUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.InputException;
import org.neboa.api.Progress;
import org.neboa.api.internal.Workers;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Network;
import org.neboa.api.network.NetworkBuilder;
import org.neboa.api.network.Networks;
import org.neboa.api.network.Query;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.testing.SmallNetworks;

class ExactInferenceTest {
  @ParameterizedTest
  @CsvSource({"2, 0", "2, 0.25", "690, 0.1", "0, 0"})
  void everyTaskEqualsEnumeration(double spread, double shareOfZeros) {
    for (int seed = 0; seed < 25; seed++) {
      Network network = network(seed, spread, shareOfZeros);
      int observed = seed % 5;
      Predicate<double[]> agrees = state -> state[observed] == 1;
      Function<Query.Task, Answer> ask =
          task -> answer(network, Query.of(task).given("v" + observed, "b"));
      double logZ = SmallNetworks.logSum(network, agrees);
      assertThat(ask.apply(Query.Task.PR).logZ().orElseThrow().value())
          .isCloseTo(logZ, within(1e-9));
      if (Double.isInfinite(logZ)) {
        assertThatThrownBy(() -> ask.apply(Query.Task.MAR))
            .hasMessageContaining("probability zero");
        continue;
      }
      Answer marginals = ask.apply(Query.Task.MAR);
      for (int i = 0; i < network.size(); i++) {
        int variable = i;
        assertThat(marginals.marginals().get("v" + i).toDoubles())
            .containsExactly(
                IntStream.range(0, network.states(i))
                    .mapToDouble(
                        s ->
                            Math.exp(
                                SmallNetworks.logSum(
                                        network, agrees.and(state -> state[variable] == s))
                                    - logZ))
                    .toArray(),
                within(1e-10));
      }
      double[] mode =
          ask.apply(Query.Task.MAP).assignment().values().stream()
              .mapToDouble("abc"::indexOf)
              .toArray();
      assertThat(SmallNetworks.logPotential(network, mode))
          .isCloseTo(
              SmallNetworks.states(network)
                  .filter(agrees)
                  .mapToDouble(state -> SmallNetworks.logPotential(network, state))
                  .max()
                  .orElseThrow(),
              within(1e-9));
      assertThat(mode[observed]).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @CsvSource({"2, 0", "2, 0.1", "0, 0"})
  void marginalMapAndJointMarginalsEqualEnumeration(double spread, double shareOfZeros) {
    for (int seed = 0; seed < 25; seed++) {
      Network network = network(seed, spread, shareOfZeros);
      // On some seeds the observed variable is also one of those asked about.
      int observed = seed % 5;
      Predicate<double[]> agrees = state -> state[observed] == 1;
      double logZ = SmallNetworks.logSum(network, agrees);
      if (Double.isInfinite(logZ)) {
        continue;
      }
      int across = network.states(1);
      double[] logs =
          IntStream.range(0, network.states(4) * across)
              .mapToDouble(
                  k ->
                      SmallNetworks.logSum(
                          network, agrees.and(x -> (int) x[4] * across + (int) x[1] == k)))
              .toArray();
      Function<Query.Task, Answer> ask =
          task ->
              answer(network, Query.of(task).over(List.of("v4", "v1")).given("v" + observed, "b"));
      assertThat(ask.apply(Query.Task.MAR).joint().orElseThrow().toDoubles())
          .containsExactly(
              Arrays.stream(logs).map(log -> Math.exp(log - logZ)).toArray(), within(1e-10));
      Answer mode = ask.apply(Query.Task.MMAP);
      int chosen =
          "abc".indexOf(mode.assignment().get("v4")) * across
              + "abc".indexOf(mode.assignment().get("v1"));
      double best = Arrays.stream(logs).max().orElseThrow();
      assertThat(mode.assignment().names()).containsExactly("v4", "v1");
      assertThat(logs[chosen]).isCloseTo(best, within(1e-9));
      assertThat(mode.diagnostics().get("log_potential")).isCloseTo(best, within(1e-9));
    }
  }

  @Test
  void anInterventionDropsOneTableAndALikelihoodAddsOne() {
    for (int seed = 0; seed < 10; seed++) {
      Network network = SmallNetworks.bayesian(seed);
      double[] weights = Arrays.copyOf(new double[] {0.9, 0.2, 0.5}, network.states(0));
      Network own = new Network(network.variables(), List.of(network.factors().get(2)), false);
      double[] masses = new double[network.states(6)];
      SmallNetworks.states(network)
          .filter(x -> x[2] == 1)
          .forEach(
              x ->
                  masses[(int) x[6]] +=
                      weights[(int) x[0]]
                          * Math.exp(
                              SmallNetworks.logPotential(network, x)
                                  - SmallNetworks.logPotential(own, x)));
      double total = Arrays.stream(masses).sum();
      Answer found =
          answer(
              network.intervened("v2", "b").withLikelihood("v0", weights),
              Query.of(Query.Task.MAR));
      assertThat(found.marginals().get("v6").toDoubles())
          .containsExactly(
              Arrays.stream(masses).map(mass -> mass / total).toArray(), within(1e-12));
      assertThat(found.logZ().orElseThrow().value()).isCloseTo(Math.log(total), within(1e-12));
    }
  }

  /** Its cliques span several chunks. By symmetry, log Z sums over the number of ones. */
  @Test
  void aLargeCliqueEqualsItsClosedForm() {
    int n = 15;
    double[][] weights = new double[n][n];
    Arrays.stream(weights).forEach(row -> Arrays.fill(row, 0.2));
    Answer answer =
        answer(
            Networks.boltzmann(DoubleStream.generate(() -> -1).limit(n).toArray(), weights),
            Query.of(Query.Task.MAR));
    IntToDoubleFunction mass =
        k -> CombinatoricsUtils.binomialCoefficientDouble(n, k) * Math.exp(0.1 * k * (k - 1) - k);
    double Z = IntStream.rangeClosed(0, n).mapToDouble(mass).sum();
    double on =
        IntStream.rangeClosed(0, n).mapToDouble(k -> k * mass.applyAsDouble(k)).sum() / n / Z;
    assertThat(answer.logZ().orElseThrow().value()).isCloseTo(Math.log(Z), within(1e-10));
    assertThat(answer.marginals().values())
        .allSatisfy(marginal -> assertThat(marginal.get(1)).isCloseTo(on, within(1e-10)));
  }

  @Test
  void chainsOfSpinsHaveTheirClosedForms() {
    assertThat(
            answer(Networks.ising(1, 3000, 0.7, 0), Query.of(Query.Task.PR))
                .logZ()
                .orElseThrow()
                .value())
        .isCloseTo(Math.log(2) + 2999 * Math.log(2 * Math.cosh(0.7)), within(1e-8));
    assertThat(
            answer(Networks.potts(5, 1, 3, 0.7), Query.of(Query.Task.PR))
                .logZ()
                .orElseThrow()
                .value())
        .isCloseTo(Math.log(3) + 4 * Math.log(Math.exp(0.7) + 2), within(1e-12));
    assertThat(
            answer(Networks.ising(1, 1, 0, 0.5), Query.of(Query.Task.MAR))
                .marginals()
                .get("0_0")
                .get(1))
        .isCloseTo(1 / (1 + Math.exp(-1)), within(1e-12));
  }

  @Test
  void aLoopIsNotTreatedAsATree() {
    NetworkBuilder builder = Network.builder();
    List.of("A", "B", "C", "D").forEach(name -> builder.variable(name, "0", "1"));
    builder
        .table("A", List.of(), 0.5, 0.5)
        .table("B", List.of("A"), 1, 0, 0, 1)
        .table("C", List.of("A"), 1, 0, 0, 1)
        .table("D", List.of("B", "C"), 1, 0, 0, 1, 0, 1, 1, 0);
    assertThat(answer(builder.build(), Query.of(Query.Task.MAR)).marginals().get("D").toDoubles())
        .containsExactly(1, 0);
  }

  @Test
  void theJointModeIsNotEachVariablesOwn() {
    Network network =
        Network.builder()
            .variable("a", "0", "1")
            .variable("b", "0", "1")
            .potential(List.of("a", "b"), 0.4, 0, 0.3, 0.3)
            .build();
    assertThat(answer(network, Query.of(Query.Task.MAP)).assignment().values())
        .containsExactly("0", "0");
  }

  @Test
  void pastItsMemoryItNamesTheOtherMethods() {
    assertThatThrownBy(() -> answer(Networks.ising(40, 40, 0.3, 0), Query.of(Query.Task.PR)))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("limit", "the method auto", "mean-field, importance, ais");
  }

  /** A spread of 0 stands for a Bayesian network. */
  private static Network network(int seed, double spread, double shareOfZeros) {
    return spread == 0
        ? SmallNetworks.bayesian(seed)
        : SmallNetworks.markov(seed, spread, shareOfZeros);
  }

  private static Answer answer(Network network, Query query) {
    return Inference.answer(
        network, query, 0, Workers.of(1), ReferenceBackend::engine, Progress.SILENT);
  }
}
