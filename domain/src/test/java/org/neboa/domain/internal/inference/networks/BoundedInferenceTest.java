package org.neboa.domain.internal.inference.networks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.internal.Workers;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Network;
import org.neboa.api.network.Networks;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.testing.Numbers;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.testing.SmallNetworks;

/** Mini-buckets and what builds on them, kept too small to be exact, against the junction tree. */
class BoundedInferenceTest {
  private static final Settings CRAMPED = Settings.of("memory", 0).with("seconds", 1);

  @ParameterizedTest
  @CsvSource({"2, 0", "2, 0.2", "690, 0.1"})
  void miniBucketsBoundEveryTaskAndAreExactWhenWhole(double spread, double shareOfZeros) {
    int loose = 0;
    for (int seed = 0; seed < 25; seed++) {
      Network network = SmallNetworks.markov(seed, spread, shareOfZeros);
      double logZ = SmallNetworks.logSum(network, state -> true);
      if (Double.isInfinite(logZ)) {
        continue;
      }
      Query sum = Query.of(Query.Task.MAR).by(Query.Method.MINI_BUCKET);
      Answer split = answer(network, sum.with(Settings.of("i-bound", 1)), 0);
      assertThat(logZ(split)).isGreaterThanOrEqualTo(logZ - 1e-11);
      assertThat(Arrays.stream(split.marginals().get("v0").toDoubles()).sum())
          .isCloseTo(1, within(1e-9));
      loose += logZ(split) > logZ + 1e-6 ? 1 : 0;
      Answer whole = answer(network, sum, 0);
      assertThat(logZ(whole)).isCloseTo(logZ, within(1e-9));
      Numbers.assertClose(
          whole.marginals(), answer(network, Query.of(Query.Task.MAR), 0).marginals(), 1e-9);
      Query mode = Query.of(Query.Task.MMAP).over(List.of("v0", "v3", "v4"));
      Answer guess =
          answer(network, mode.by(Query.Method.MINI_BUCKET).with(Settings.of("i-bound", 1)), 0);
      assertThat(value(answer(network, mode, 0)))
          .isBetween(value(guess) - 1e-9, guess.diagnostics().get("upper_bound") + 1e-11);
    }
    assertThat(loose).as("networks whose bound is not exact").isPositive();
  }

  @Test
  void passesTightenTheBound() {
    Query query =
        Query.of(Query.Task.PR).by(Query.Method.MINI_BUCKET).with(Settings.of("i-bound", 2));
    assertThat(logZ(answer(glass(0), query, 0)))
        .isLessThan(logZ(answer(glass(0), query.with(Settings.of("iterations", 1)), 0)) - 0.1);
  }

  @Test
  void importanceIntervalsHoldEvenWithFewSamples() {
    for (int seed = 0; seed < 20; seed++) {
      Query query =
          Query.of(Query.Task.PR)
              .by(Query.Method.IMPORTANCE)
              .with(Settings.of("i-bound", 2).with("samples", 2 << seed % 10));
      Interval interval =
          answer(glass(seed), query, seed).logZ().orElseThrow().interval().orElseThrow();
      assertThat(logZ(answer(glass(seed), Query.of(Query.Task.PR), 0)))
          .isBetween(interval.low(), interval.high());
    }
  }

  @Test
  void autoIsExactWhereThatFits() {
    Answer answer = answer(glass(0), Query.of(Query.Task.PR).by(Query.Method.AUTO), 0);
    assertThat(answer.kind()).isEqualTo(Kind.EXACT);
    assertThat(answer.method()).contains(Query.Method.EXACT);
  }

  @Test
  void pastItsMemoryAutoEstimatesBetweenItsBounds() {
    for (int seed = 0; seed < 4; seed++) {
      Answer truth = answer(glass(seed), Query.of(Query.Task.MAR), 0);
      Answer found =
          answer(glass(seed), Query.of(Query.Task.MAR).by(Query.Method.AUTO).with(CRAMPED), seed);
      Interval interval = found.logZ().orElseThrow().interval().orElseThrow();
      assertThat(found.kind()).isEqualTo(Kind.ESTIMATE);
      assertThat(logZ(truth))
          .isCloseTo(logZ(found), within(0.2))
          .isBetween(interval.low() - 1e-9, interval.high())
          .isBetween(
              found.diagnostics().get("lower_bound") - 1e-9,
              found.diagnostics().get("upper_bound"));
      truth
          .marginals()
          .forEach(
              (name, p) ->
                  assertThat(found.marginals().get(name).get(0)).isCloseTo(p.get(0), within(0.1)));
    }
  }

  @Test
  void aLongChainsWeightsAverageToZ() {
    Network network = SmallNetworks.markov(3, 1.5, 0.1);
    LongChain chain = new LongChain(network, FactorGraph.of(network));
    double[] logs =
        IntStream.range(0, 3000)
            .mapToDouble(i -> chain.anneal(20, Randomness.of(i)).logWeight())
            .toArray();
    assertThat(LogSpace.mean(logs))
        .isCloseTo(SmallNetworks.logSum(network, state -> true), within(0.06));
  }

  @Test
  void searchFindsTheModesThatEliminationDoes() {
    for (int seed = 0; seed < 3; seed++) {
      Network network = glass(seed);
      List<String> half = IntStream.range(0, 14).mapToObj(i -> "x" + 2 * i).toList();
      for (Query query : List.of(Query.of(Query.Task.MAP), Query.of(Query.Task.MMAP).over(half))) {
        Answer found =
            answer(network, query.by(Query.Method.AUTO).with(CRAMPED.with("seconds", 0.15)), seed);
        Query given = Query.of(Query.Task.PR);
        for (String name : found.assignment().names()) {
          given = given.given(name, found.assignment().get(name));
        }
        assertThat(found.method()).contains(Query.Method.MINI_BUCKET);
        assertThat(value(found))
            .isCloseTo(logZ(answer(network, given, 0)), within(1e-9))
            .isCloseTo(value(answer(network, query, 0)), within(1e-9));
      }
    }
  }

  /** 28 bits, each coupled to about seven others with either sign. */
  private static Network glass(long seed) {
    Random random = new Random(seed);
    double[][] weights = new double[28][28];
    for (int j = 0; j < weights.length; j++) {
      for (int i = 0; i < j; i++) {
        weights[i][j] = random.nextInt(4) == 0 ? 1.5 * random.nextGaussian() : 0;
      }
    }
    return Networks.boltzmann(random.doubles(weights.length, -1, 1).toArray(), weights);
  }

  private static double logZ(Answer answer) {
    return answer.logZ().orElseThrow().value();
  }

  private static double value(Answer answer) {
    return answer.diagnostics().get("log_potential");
  }

  /** The clock moves only when it is read, so that no result depends on the machine's speed. */
  private static Answer answer(Network network, Query query, long seed) {
    AtomicLong readings = new AtomicLong();
    Workers workers = new Workers(1, () -> (double) readings.incrementAndGet() / 1000);
    return Inference.answer(
        network, query, seed, workers, ReferenceBackend::engine, Progress.SILENT);
  }
}
