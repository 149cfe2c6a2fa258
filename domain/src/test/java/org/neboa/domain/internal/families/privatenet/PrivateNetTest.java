package org.neboa.domain.internal.families.privatenet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import org.hipparchus.util.MathArrays;
import org.junit.jupiter.api.Test;
import org.neboa.api.CellDistribution;
import org.neboa.api.Column;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Engine;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.inference.networks.Triangulation;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.privacy.Budget;
import org.neboa.domain.internal.privacy.PrivateFamily;
import org.neboa.domain.internal.privacy.Vault;
import org.neboa.domain.testing.SmallNetworks;

/** With seeded noise, on rows whose truth is known. */
class PrivateNetTest {
  private static final Engine ENGINE = ReferenceBackend.engine();
  private static final int ROWS = 6000;

  /**
   * A kind; a year, far from 0; and a fee in cents, which is 0 for one kind, blank for another, and
   * follows the year for the third.
   */
  private static final Table DATA = data();

  private static final BinnedNetwork MODEL = (BinnedNetwork) fit(Map.of(), Map.of()).model();

  private static Table data() {
    Random random = new Random(1);
    Table.Builder rows =
        new Table.Builder(
            Schema.of(
                Column.categorical("kind", List.of("a", "b", "c", "lone")),
                Column.real("year"),
                Column.real("fee")));
    for (int r = 0; r < ROWS; r++) {
      int kind = r == 0 ? 3 : random.nextInt(3);
      int year = random.nextInt(6);
      rows.add(
          new double[] {
            kind,
            r == 0 ? 1e9 : 2015 + year,
            kind == 0 ? 0 : kind == 1 ? Double.NaN : (100 + 50 * year + random.nextInt(50)) / 100.0
          });
    }
    return rows.build();
  }

  private static PrivateFamily.Fitted fit(
      Map<Integer, List<String>> labels, Map<Integer, List<Double>> bounds) {
    Vault vault = new Vault(DATA, OptionalInt.empty(), Budget.of(3, 1e-6), new Random(1)::nextLong);
    PrivateFamily.Fitted fitted =
        new PrivateNet()
            .fit(
                Settings.of("epsilon", 3),
                new PrivateFamily.Known(DATA.schema(), labels, bounds),
                vault,
                Progress.SILENT);
    assertThat(vault.left().rho()).as("what is left unspent").isLessThan(1e-6);
    return fitted;
  }

  @Test
  void rangesRoundingCommonValuesAndBlanksAreFoundButNotOneRowsOwn() {
    Table drawn = MODEL.sample(ROWS, 1, ENGINE);
    assertThat(MODEL.schema().columns())
        .containsExactly(
            Column.categorical("kind", List.of("a", "b", "c")),
            Column.integer("year"),
            Column.real("fee"));
    assertThat(drawn.known(1).distinct().sorted().toArray())
        .containsExactly(2015, 2016, 2017, 2018, 2019, 2020);
    assertThat(drawn.known(2).boxed())
        .allMatch(fee -> Math.rint(100 * fee) / 100 == fee && fee < 4);
    double right =
        Vectors.sum(
            ROWS,
            r -> {
              double[] row = drawn.row(r);
              return (row[0] == 0
                      ? row[2] == 0
                      : row[0] == 1
                          ? Double.isNaN(row[2])
                          : Math.abs(row[2] - 1.25 - (row[1] - 2015) / 2) < 0.6)
                  ? 1
                  : 0;
            });
    assertThat(right / ROWS).isGreaterThan(0.95);
  }

  @Test
  void noiseLeavesNoHolesInAnEvenColumn() {
    Table even = Table.computed(Schema.of(Column.real("x")), 64 * 22, (r, i) -> 64 + r % 64);
    int holes = 0;
    for (int seed = 0; seed < 10; seed++) {
      Vault vault =
          new Vault(even, OptionalInt.empty(), Budget.of(2, 1e-6), new Random(seed)::nextLong);
      PrivateFamily.Known known = new PrivateFamily.Known(even.schema(), Map.of(), Map.of());
      NumberSearch search = new NumberSearch(vault, known, 0, 0.018);
      search.refine();
      search.refine();
      Bins bins = search.found(4).orElseThrow().bins();
      holes += Vectors.where(56, i -> bins.logDensity(68 + i) < Math.log(0.005)).length;
    }
    assertThat(holes).isLessThan(5);
  }

  @Test
  void aValueBeyondTheRangeIsUnlikelyButPossible() {
    Scores scores =
        MODEL.score(
            Table.of(MODEL.schema(), new double[][] {{0, 1e9, 0}, {0, 2021, 0}, {0, 2020, 0}}),
            ENGINE);
    assertThat(scores.logDensities()).isSorted().doesNotContain(Double.NEGATIVE_INFINITY);
    assertThat(scores.kind(1)).isEqualTo(Kind.APPROXIMATE);
  }

  @Test
  void aPairThatNoRowHasIsNotRuledOut() {
    Table never =
        Table.of(MODEL.schema(), new double[][] {{0, Double.NaN, 3.5}, {2, Double.NaN, 0}});

    assertThat(Arrays.stream(MODEL.score(never, ENGINE).logDensities()).boxed())
        .allMatch(log -> log > Math.log(0.001 / ROWS));
  }

  @Test
  void whatIsDeclaredIsKeptEvenIfNoRowHasIt() {
    Model model =
        fit(Map.of(0, List.of("a", "b", "c", "d")), Map.of(1, List.of(2017.0, 2030.0))).model();
    assertThat(model.schema().columns().get(0).labels()).containsExactly("a", "b", "c", "d");
    assertThat(model.sample(ROWS, 1, ENGINE).known(1).min().orElseThrow()).isEqualTo(2017);
  }

  /** Scores are of cents, so their density is a hundred times their probability. */
  @Test
  void scoresSamplesPredictionsAndFillsAreOfOneDistribution() {
    Table all =
        Table.computed(
            MODEL.schema(),
            3 * 6 * 400,
            (r, i) -> i == 0 ? r / 2400 % 3 : i == 1 ? 2015 + r / 400 % 6 : r % 400 / 100.0);
    Scores scores = MODEL.score(all, ENGINE);
    double[] masses =
        Vectors.of(
            all.rows(),
            r -> scores.kind(r) == Kind.EXACT ? Math.exp(scores.logDensity(r)) / 100 : 0);
    Table drawn = MODEL.sample(40_000, 1, ENGINE);
    assertThat(Arrays.stream(masses).sum())
        .isCloseTo((double) drawn.known(2).count() / drawn.rows(), within(0.01));

    Table asked = Table.of(MODEL.schema(), new double[][] {{2, 2016, Double.NaN}});
    double[] given = MathArrays.normalizeArray(Arrays.copyOfRange(masses, 5200, 5600), 1);
    double middle = Arrays.stream(given, 157, 178).sum();
    CellDistribution fee = MODEL.conditionals(asked, 2, 0, ENGINE).get(0);
    assertThat(fee.probability(1.57, 1.77)).isCloseTo(middle, within(1e-12));
    assertThat(fee.mean())
        .isCloseTo(Vectors.sum(400, cents -> given[cents] * cents / 100), within(1e-12));
    assertThat(MODEL.guess(asked, 0, ENGINE).get(0, 2)).isCloseTo(fee.mean(), within(0.005));
    assertThat(Vectors.of(50, i -> fee.draw(1.571, 1.6, i / 50.0))).containsOnly(1.58, 1.59, 1.6);
    Table filled = MODEL.draw(asked.selectRows(new int[4000]), 1, ENGINE);
    assertThat(filled.known(2).filter(own -> own >= 1.57 && own <= 1.77).count() / 4000.0)
        .isCloseTo(middle, within(0.03));
  }

  @Test
  void aTriangulatedFieldIsTheSameAsABayesianNetwork() {
    Network markov = SmallNetworks.markov(3, 2, 0);
    Network directed =
        Triangulation.of(
                Vectors.ints(markov.size(), markov::states),
                markov.factors().stream().map(Factor::scope).toList())
            .directed(markov, 0, 64);
    double logZ = SmallNetworks.logSum(markov, state -> true);
    SmallNetworks.states(markov)
        .forEach(
            state ->
                assertThat(SmallNetworks.logPotential(directed, state))
                    .isCloseTo(SmallNetworks.logPotential(markov, state) - logZ, within(1e-10)));
  }
}
