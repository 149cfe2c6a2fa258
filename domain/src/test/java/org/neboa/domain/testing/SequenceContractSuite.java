package org.neboa.domain.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.hipparchus.util.MathArrays;
import org.junit.jupiter.api.DynamicTest;
import org.neboa.api.CellDistribution;
import org.neboa.api.Column;
import org.neboa.api.Conditioner;
import org.neboa.api.Family;
import org.neboa.api.Fingerprints;
import org.neboa.api.FitContext;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Sequential;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;
import org.neboa.domain.internal.verification.Grid;

/**
 * What every family of sequences must satisfy, by enumeration of short ones. Return {@link #checks}
 * from a JUnit test factory.
 */
public final class SequenceContractSuite {
  private static final long SEED = 11;
  private static final int SAMPLES = 6000;
  private static final int LENGTH = 3;

  private final Family family;
  private final Settings settings;
  private final Table data;
  private final List<Engine> engines;
  private final UnaryOperator<Snapshot> store;
  private final Engine engine;
  private final Sequential model;

  /** Every possible row, and every sequence of {@link #LENGTH} of them. */
  private final Grid grid;

  private final Table all;
  private final double[] scores;

  /**
   * Fits the model that the checks examine.
   *
   * @param data sequences of a few columns of bits or labels
   * @param engines float64 engines; the first does the work and the others must agree with it
   * @param store saves a snapshot and loads it again
   */
  public SequenceContractSuite(
      Family family,
      Settings settings,
      Table data,
      List<Engine> engines,
      UnaryOperator<Snapshot> store) {
    this.family = family;
    this.settings = settings;
    this.data = data;
    this.engines = engines;
    this.store = store;
    this.engine = engines.get(0);
    this.model = fit(engine);
    this.grid = Grids.around(Table.blank(model.schema(), 0));
    List<Integer> rows = Ints.asList(Vectors.range(grid.rows().rows()));
    this.all = sequences(Lists.cartesianProduct(Collections.nCopies(LENGTH, rows)));
    this.scores = scores(model, all, engine);
  }

  /**
   * Sequences of 2 to 9 rows of three bits. Each bit tends to copy its neighbour in the row before.
   */
  public static Table bits(int count, long seed) {
    Random random = new Random(seed);
    Table.Builder rows =
        new Table.Builder(
            Schema.of(
                Column.integer("key"), Column.binary("a"), Column.binary("b"), Column.binary("c")));
    for (int key = 0; key < count; key++) {
      double[] row = {key, 1, 0, 0};
      for (int t = 2 + random.nextInt(8); t > 0; t--) {
        double[] last = row.clone();
        for (int i = 1; i <= 3; i++) {
          row[i] = random.nextDouble() < 0.75 ? last[1 + i % 3] : random.nextInt(2);
        }
        rows.add(row.clone());
      }
    }
    return rows.build().inSequences("key");
  }

  public Stream<DynamicTest> checks() {
    Map<String, Runnable> checks = new LinkedHashMap<>();
    checks.put("the sequences of a length sum to 1", this::sequencesSumToOne);
    checks.put("a row's score reads earlier rows and no later one", this::scoresAreCausal);
    checks.put("sequences may be interleaved", this::orderOfKeysIsIrrelevant);
    checks.put("samples start and go on as the scores say", this::frequenciesMatch);
    checks.put("a cell's distribution follows by Bayes' rule", this::conditionalsMatch);
    checks.put("fills keep the known cells", this::blanksAreFilled);
    checks.put("a seed repeats, and a longer sample starts with a shorter", this::seedRepeats);
    checks.put("save and load change nothing", this::storageChangesNothing);
    checks.put("backends agree", this::backendsAgree);
    return checks.entrySet().stream()
        .map(check -> DynamicTest.dynamicTest(check.getKey(), check.getValue()::run));
  }

  private void sequencesSumToOne() {
    assertThat(
            Vectors.sum(
                all.rows() / LENGTH,
                s -> Math.exp(Vectors.sum(LENGTH, t -> scores[s * LENGTH + t]))))
        .isCloseTo(1, within(1e-9));
  }

  private void scoresAreCausal() {
    int[] early = Vectors.where(all.rows(), r -> r % LENGTH < LENGTH - 1);
    assertThat(scores(model, all.selectRows(early), engine))
        .containsExactly(Vectors.at(scores, early), within(1e-10));
    assertThat(after(0)).isNotEqualTo(after(1));
  }

  private void orderOfKeysIsIrrelevant() {
    int count = all.rows() / LENGTH;
    int[] byPosition = Vectors.ints(all.rows(), r -> r % count * LENGTH + r / count);
    assertThat(scores(model, all.selectRows(byPosition), engine))
        .containsExactly(Vectors.at(scores, byPosition), within(1e-10));
  }

  private void frequenciesMatch() {
    Table drawn = model.sample(4 * SAMPLES, SEED, engine);
    Table firsts = drawn.selectRows(Sequences.in(drawn).stream().mapToInt(own -> own[0]).toArray());
    Frequencies.assertMatch(firsts, grid, after(), Kind.EXACT);
    Table more =
        model.continued(
            sequences(Collections.nCopies(SAMPLES, List.of(1))), OptionalInt.of(2), SEED, engine);
    Frequencies.assertMatch(RowGroups.where(more, r -> r % 2 == 0), grid, after(1), Kind.EXACT);
    int likeliest = Vectors.argmax(after(1));
    Table thirds =
        RowGroups.where(
            more, r -> r % 2 == 1 && Arrays.equals(more.row(r - 1), grid.rows().row(likeliest)));
    Frequencies.assertMatch(thirds, grid, after(1, likeliest), Kind.EXACT);
  }

  /** The first column changes fastest in the grid. */
  private void conditionalsMatch() {
    int states = model.schema().columns().get(0).states();
    double[] joint = Arrays.copyOf(after(1), states);
    CellDistribution cell =
        ((Conditioner) model)
            .conditionals(sequences(List.of(List.of(1, 0))), 0, SEED, engine)
            .get(1);
    assertThat(cell.probabilities(states))
        .containsExactly(
            MathArrays.normalizeArray(joint, 1), within(cell.kind() == Kind.EXACT ? 1e-9 : 0.2));
  }

  private void blanksAreFilled() {
    Table some = all.head(60);
    Table given = NumberTables.blanked(some, 0.3, SEED).with(some.fingerprints());
    for (Table filled :
        List.of(model.draw(given, SEED, engine), model.guess(given, SEED, engine))) {
      assertThat(filled.hasBlanks()).isFalse();
      assertThat(NumberTables.blanked(filled, 0.3, SEED)).isEqualTo(given);
    }
  }

  private void seedRepeats() {
    assertThat(fit(engine).snapshot()).isEqualTo(model.snapshot());
    assertThat(model.sample(50, 1, engine)).isNotEqualTo(model.sample(50, 2, engine));
    assertThat(model.sample(50, 1, engine)).isEqualTo(model.sample(400, 1, engine).head(50));
  }

  private void storageChangesNothing() {
    Model loaded = family.restore(store.apply(model.snapshot()));
    assertThat(loaded.snapshot()).isEqualTo(model.snapshot());
    assertThat(scores(loaded, all, engine)).isEqualTo(scores);
    assertThat(loaded.sample(50, SEED, engine)).isEqualTo(model.sample(50, SEED, engine));
  }

  private void backendsAgree() {
    for (Engine other : engines.subList(1, engines.size())) {
      assertThat(scores(model, all, other)).containsExactly(scores, within(1e-9));
      assertThat(model.sample(50, SEED, other)).isEqualTo(model.sample(50, SEED, engine));
      assertThat(scores(fit(other), all, engine)).containsExactly(scores, within(1e-7));
    }
  }

  /** The probability of each row of the grid, after some others. */
  private double[] after(int... earlier) {
    int length = earlier.length + 1;
    Table tried =
        sequences(
            Vectors.list(
                grid.rows().rows(), row -> Ints.asList(Ints.concat(earlier, new int[] {row}))));
    double[] logs = scores(model, tried, engine);
    return Vectors.of(logs.length / length, row -> Math.exp(logs[row * length + earlier.length]));
  }

  /** From lists of one length, of indices in the grid. */
  private Table sequences(List<List<Integer>> each) {
    int length = each.get(0).size();
    Table rows =
        grid.rows().selectRows(each.stream().flatMap(List::stream).mapToInt(row -> row).toArray());
    String key = model.schema().layout().sequence().get(0);
    return rows.with(Fingerprints.NONE.withKeys(key, row -> Integer.toString(row / length)));
  }

  private Sequential fit(Engine on) {
    return (Sequential) family.estimator(settings).fit(data, new FitContext(on, SEED));
  }

  private static double[] scores(Model scored, Table rows, Engine on) {
    return scored.score(rows, on).logDensities();
  }
}
