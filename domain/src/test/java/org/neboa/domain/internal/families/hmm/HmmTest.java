package org.neboa.domain.internal.families.hmm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.hipparchus.util.MathArrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Column;
import org.neboa.api.Fingerprints;
import org.neboa.api.FitContext;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.StatePaths;
import org.neboa.api.Table;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.inference.networks.ExactInference;
import org.neboa.domain.internal.inference.networks.JunctionTree.Propagation;
import org.neboa.domain.internal.math.Vectors;

/**
 * Against the junction tree on the unrolled network, and the plain recursions on long sequences.
 */
class HmmTest {
  private static final Engine ENGINE = ReferenceBackend.engine();
  private static final int K = 3;
  private static final double[] START = {0.5, 0.3, 0.2};
  private static final double[] STICKY = {0.8, 0.15, 0.05, 0.1, 0.6, 0.3, 0.25, 0.05, 0.7};
  private static final double[] EMISSIONS = {0.7, 0.2, 0.1, 0.15, 0.5, 0.35, 0.05, 0.35, 0.6};
  private static final Column SYMBOL = Column.categorical("x", List.of("a", "b", "c"));

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.4})
  void scoresAndSmoothedStatesAreTheJunctionTrees(double blankShare) {
    double[] x = symbols(7, blankShare);
    StatePaths model = model(STICKY);
    double[] scores = model.score(sequence(x), ENGINE).logDensities();
    for (int t = 1; t <= x.length; t++) {
      assertThat(Arrays.stream(scores, 0, t).sum())
          .isCloseTo(exact(Arrays.copyOf(x, t)).logTotal(), within(1e-12));
    }
    double[][] marginals = Arrays.copyOfRange(exact(x).marginals(), x.length, 2 * x.length);
    assertThat(model.features(sequence(x), ENGINE).toDoubles())
        .containsExactly(Doubles.concat(marginals), within(1e-12));
  }

  @Test
  void thePathIsTheLikeliestOfAll() {
    double[] x = symbols(7, 0.2);
    List<Integer> best =
        Collections.max(
            Lists.cartesianProduct(Collections.nCopies(x.length, List.of(0, 1, 2))),
            Comparator.comparingDouble(path -> joint(x, path)));
    assertThat(model(STICKY).likeliestStates(sequence(x), ENGINE))
        .containsExactly(Ints.toArray(best));
  }

  @Test
  void aFillIsGivenTheLaterRowsToo() {
    double[] x = {0, Double.NaN, 2, 2};
    int draws = 3000;
    Table copies =
        sequence(x)
            .selectRows(Vectors.ints(4 * draws, r -> r % 4))
            .with(Fingerprints.NONE.withKeys("key", r -> "k" + r / 4));
    Table filled = model(STICKY).draw(copies, 1, ENGINE);
    double[] shares =
        Vectors.of(
            3,
            symbol ->
                Vectors.sum(draws, s -> filled.get(4 * s + 1, 0) == symbol ? 1.0 / draws : 0));
    assertThat(shares).containsExactly(exact(x).marginals()[1], within(0.035));
  }

  /** The second chain hardly ever forgets, so each lane depends on all those before it. */
  @ParameterizedTest
  @ValueSource(doubles = {1, 1e-200})
  void aSequenceOverSeveralLanesHasThePlainRecursionsAnswers(double moving) {
    double[] A =
        Vectors.of(K * K, at -> moving * STICKY[at] + (at % (K + 1) == 0 ? 1 - moving : 0));
    double[] x = symbols(1100, moving < 1 ? 0.98 : 0.1);
    double[][] alpha = new double[x.length][];
    double[][] gamma = new double[x.length][];
    double[] logs = new double[x.length];
    for (int t = 0; t < x.length; t++) {
      double cell = x[t];
      double[] last = t == 0 ? null : alpha[t - 1];
      double[] joint =
          Vectors.of(
              K,
              k ->
                  emission(k, cell)
                      * (last == null ? START[k] : Vectors.sum(K, j -> last[j] * A[j * K + k])));
      logs[t] = Math.log(Arrays.stream(joint).sum());
      alpha[t] = MathArrays.normalizeArray(joint, 1);
    }
    double[] beta = {1, 1, 1};
    for (int t = x.length - 1; t >= 0; t--) {
      double cell = x[t];
      double[] later = beta;
      gamma[t] = MathArrays.normalizeArray(MathArrays.ebeMultiply(alpha[t], beta), 1);
      beta =
          MathArrays.normalizeArray(
              Vectors.of(K, j -> Vectors.sum(K, k -> A[j * K + k] * emission(k, cell) * later[k])),
              1);
    }
    assertThat(model(A).score(sequence(x), ENGINE).logDensities())
        .containsExactly(logs, within(1e-10));
    assertThat(model(A).features(sequence(x), ENGINE).toDoubles())
        .containsExactly(Doubles.concat(gamma), within(1e-10));
  }

  @Test
  void validationFindsTheStatesOfNormalReadings() {
    Random random = new Random(1);
    Table.Builder rows = new Table.Builder(Schema.of(Column.integer("key"), Column.real("x")));
    for (int r = 0, state = 0; r < 600; r++) {
      state = random.nextDouble() < 0.9 ? state : 1 - state;
      rows.add(
          new double[] {
            Math.floor(r / 30.0), r % 11 == 0 ? Double.NaN : 5 * state + random.nextGaussian()
          });
    }
    Named<Array> found =
        new Hmm()
            .estimator(Settings.of("restarts", 1).with("epochs", 15))
            .fit(rows.build().inSequences("key"), new FitContext(ENGINE, 1))
            .snapshot()
            .arrays();
    assertThat(found.get("transitions").toDoubles())
        .containsExactly(new double[] {0.9, 0.1, 0.1, 0.9}, within(0.05));
    assertThat(Arrays.stream(found.get("emissions").toDoubles()).sorted().toArray())
        .containsExactly(new double[] {0, 1, 1, 5}, within(0.2));
  }

  private static StatePaths model(double[] transitions) {
    Named<Array> arrays =
        Named.of("start", Array.vector(START))
            .with("transitions", Array.of(Shape.of(K, K), transitions))
            .with("emissions", Array.of(Shape.of(K, 3), EMISSIONS));
    return (StatePaths)
        new Hmm()
            .restore(
                new Snapshot(
                    "hmm", Settings.of("states", K), sequence(new double[1]).schema(), arrays));
  }

  private static double[] symbols(int length, double blankShare) {
    Random random = new Random(3);
    return Vectors.of(
        length, t -> random.nextDouble() < blankShare ? Double.NaN : random.nextInt(3));
  }

  private static Table sequence(double[] x) {
    return Table.computed(
            Schema.of(Column.integer("key"), SYMBOL), x.length, (t, i) -> i == 0 ? 0 : x[t])
        .inSequences("key");
  }

  private static double emission(int state, double cell) {
    return Double.isNaN(cell) ? 1 : EMISSIONS[3 * state + (int) cell];
  }

  private static double joint(double[] x, List<Integer> path) {
    return Vectors.sum(
        x.length,
        t ->
            Math.log(
                emission(path.get(t), x[t])
                    * (t == 0 ? START[path.get(0)] : STICKY[path.get(t - 1) * K + path.get(t)])));
  }

  /** The network's variables are the symbols, and then the states. */
  private static Propagation exact(double[] x) {
    int T = x.length;
    List<Factor> tables =
        Vectors.list(
            2 * T,
            v ->
                v < T
                    ? Factor.of(new int[] {T + v, v}, EMISSIONS)
                    : v == T
                        ? Factor.of(new int[] {v}, START)
                        : Factor.of(new int[] {v - 1, v}, STICKY));
    Schema variables =
        Schema.of(
            Vectors.list(2 * T, v -> Column.categorical("v" + v, SYMBOL.labels()))
                .toArray(Column[]::new));
    return new ExactInference(new Network(variables, tables, true), 64)
        .sum(Doubles.concat(x, Vectors.filled(T, Double.NaN)));
  }
}
