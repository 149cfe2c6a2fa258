package org.neboa.domain.internal.families.latenttree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.CellDistribution;
import org.neboa.api.Column;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.LatentFeatures;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.families.latenttree.LatentTree.LatentTreeModel;
import org.neboa.domain.internal.inference.networks.ExactInference;
import org.neboa.domain.internal.inference.networks.JunctionTree.Propagation;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.testing.BitTables;
import org.neboa.domain.testing.NumberTables;

/** Against the junction tree, on the Bayesian network that has the same hidden variables. */
class LatentTreeTest {
  private static final Engine ENGINE = ReferenceBackend.engine();
  private static final int H = 3;
  private static final int D = 7;
  private static final int[] ORDER = {4, 0, 6, 2, 1, 5, 3};
  private static final int[] PARENTS = {-1, 0, 0, 0, 1, 3, 5};
  private static final Schema SCHEMA =
      Schema.of(
          IntStream.range(0, D).mapToObj(i -> labels("x" + i, 2 + i % 3)).toArray(Column[]::new));

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.3, 0.7, 1})
  void everyAnswerIsTheJunctionTrees(double blankShare) {
    Snapshot snapshot = random(1);
    LatentTreeModel model = (LatentTreeModel) new LatentTree().restore(snapshot);
    Table rows = NumberTables.blanked(model.sample(12, 1, ENGINE), blankShare, 2);

    assertThat(model.score(rows, ENGINE).logDensities())
        .containsExactly(
            IntStream.range(0, 12)
                .mapToDouble(r -> exact(snapshot, rows.row(r)).logTotal())
                .toArray(),
            within(1e-10));
    Table guessed = model.guess(rows, 0, ENGINE);
    Array surprises = model.surprises(rows, ENGINE);
    for (int column = 0; column < D; column++) {
      List<CellDistribution> each = model.conditionals(rows, column, 0, ENGINE);
      for (int r = 0; r < rows.rows(); r++) {
        double[] rest = rows.row(r);
        double cell = rest[column];
        rest[column] = Double.NaN;
        double[] p = exact(snapshot, rest).marginals()[column];
        int mode = Vectors.argmax(p);

        assertThat(each.get(r).probabilities(p.length)).containsExactly(p, within(1e-10));
        assertThat(guessed.get(r, column)).isEqualTo(Double.isNaN(cell) ? mode : cell);
        assertThat(surprises.get(r * D + column))
            .isCloseTo(Double.isNaN(cell) ? 0 : Math.log(p[mode] / p[(int) cell]), within(1e-9));
      }
    }
  }

  @Test
  void featuresAndFiltersAreTheJunctionTreesMarginals() {
    Snapshot snapshot = random(3);
    LatentFeatures model = (LatentFeatures) new LatentTree().restore(snapshot);
    Table rows = NumberTables.blanked(model.sample(5, 1, ENGINE), 0.3, 2);
    Array features = model.features(rows, ENGINE);
    Array filters = model.filters(ENGINE);

    assertThat(features.shape()).isEqualTo(Shape.of(5, D * H));
    assertThat(filters.shape()).isEqualTo(Shape.of(H, D));
    for (int cell = 0; cell < D * H; cell++) {
      int node = cell / H;
      int z = cell % H;
      for (int r = 0; r < rows.rows(); r++) {
        assertThat(features.get((r * D + ORDER[node]) * H + z))
            .isCloseTo(exact(snapshot, rows.row(r)).marginals()[D + 1 + node][z], within(1e-10));
      }
      double[] onlyRoot = Vectors.filled(D + 2, Double.NaN);
      onlyRoot[D + 1] = z;
      double[] p = exact(snapshot, onlyRoot).marginals()[ORDER[node]];
      assertThat(filters.get(z * D + ORDER[node]))
          .isCloseTo(IntStream.range(0, p.length).mapToDouble(x -> x * p[x]).sum(), within(1e-10));
    }
  }

  /** The known cells are leaves, so their evidence must pass up the tree and down again. */
  @Test
  void blanksAreDrawnJointlyGivenTheKnownCells() {
    Snapshot snapshot = random(2);
    double[] given = {Double.NaN, 1, 2, 0, Double.NaN, Double.NaN, 1};
    int draws = 4000;
    Table drawn =
        ((LatentTreeModel) new LatentTree().restore(snapshot))
            .draw(Table.of(SCHEMA, new double[][] {given}).selectRows(new int[draws]), 3, ENGINE);

    for (int cell = 0; cell < 2 * 3 * 4; cell++) {
      double[] row = {cell % 2, 1, 2, 0, cell / 2 % 3, Math.floor(cell / 6.0), 1};
      double p = Math.exp(exact(snapshot, row).logTotal() - exact(snapshot, given).logTotal());
      double count =
          IntStream.range(0, draws).filter(r -> Arrays.equals(drawn.row(r), row)).count();
      assertThat(count).isCloseTo(draws * p, within(1 + 4 * Math.sqrt(draws * p * (1 - p))));
    }
  }

  @Test
  void aChainIsFoundAndRootedAtItsMiddle() {
    Table chain = BitTables.chain(600, 5, 0.9, 1);
    Model model =
        new LatentTree()
            .estimator(Settings.of("epochs", 5))
            .fit(chain.selectColumns(3, 0, 4, 2, 1), new FitContext(ENGINE, 1));
    double[] order = model.snapshot().arrays().get("order").toDoubles();
    double entropy = entropy(0.3) + 4 * entropy(0.9);

    assertThat(order[0]).isEqualTo(3);
    assertThat(Arrays.copyOfRange(order, 1, 3)).containsExactlyInAnyOrder(0, 4);
    assertThat(model.snapshot().arrays().get("parents")).isEqualTo(Array.indices(-1, 0, 0, 1, 2));
    assertThat(
            model
                .score(BitTables.chain(4000, 5, 0.9, 2).selectColumns(3, 0, 4, 2, 1), ENGINE)
                .evaluation()
                .meanLogDensity())
        .isCloseTo(-entropy, within(0.1));
  }

  @Test
  void oneColumnIsATree() {
    Model model =
        new LatentTree()
            .estimator(Settings.defaults())
            .fit(BitTables.chain(600, 1, 0.9, 1), new FitContext(ENGINE, 1));

    assertThat(Math.exp(model.score(BitTables.all(model.schema()), ENGINE).logDensity(1)))
        .isCloseTo(0.3, within(0.07));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0 0 0 0 1 3 5",
        "-1 -1 0 0 1 3 5",
        "-1 0 1 0 1 3 5",
        "-1 0 0 3 3 3 5",
        "-1 0 0 0.5 1 3 5"
      })
  void parentsThatAreNoTreeAreRefused(String parents) {
    Snapshot good = random(1);
    Array bad =
        Array.vector(Arrays.stream(parents.split(" ")).mapToDouble(Double::parseDouble).toArray());

    assertThatThrownBy(
            () -> new LatentTree().restore(good.withArrays(good.arrays().with("parents", bad))))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("breadth-first");
  }

  private static double entropy(double p) {
    return -p * Math.log(p) - (1 - p) * Math.log(1 - p);
  }

  private static Column labels(String name, int states) {
    return Column.categorical(name, IntStream.range(0, states).mapToObj(k -> "s" + k).toList());
  }

  private static Snapshot random(long seed) {
    Random random = new Random(seed);
    int states = SCHEMA.columns().stream().mapToInt(Column::states).sum();
    Named<Array> logits =
        Named.of("prior", Shape.of(H))
            .with("transitions", Shape.of(D, H, H))
            .with("emissions", Shape.of(states, H))
            .map(shape -> Array.of(shape, random.doubles(shape.size(), -3, 3).toArray()));
    return new Snapshot(
        "latent-tree",
        Settings.of("states", H),
        SCHEMA,
        logits.with("order", Array.indices(ORDER)).with("parents", Array.indices(PARENTS)));
  }

  /** The network's variables are the columns, then the top one, then one for each node. */
  private static Propagation exact(Snapshot snapshot, double[] row) {
    List<Column> variables = new ArrayList<>(SCHEMA.columns());
    IntStream.rangeClosed(0, D).forEach(i -> variables.add(labels("z" + i, H)));
    Factor[] tables = new Factor[variables.size()];
    tables[D] = Factor.of(new int[] {D}, softmax(snapshot.arrays().get("prior").toDoubles(), H));
    double[] A = softmax(snapshot.arrays().get("transitions").toDoubles(), H);
    Array B = snapshot.arrays().get("emissions");
    int statesBefore = 0;
    for (int node = 0; node < D; node++) {
      int z = D + 1 + node;
      int states = variables.get(ORDER[node]).states();
      int first = statesBefore;
      double[] logits = new double[H * states];
      Arrays.setAll(logits, at -> B.get((first + at % states) * H + at / states));
      tables[ORDER[node]] = Factor.of(new int[] {z, ORDER[node]}, softmax(logits, states));
      tables[z] =
          Factor.of(
              new int[] {D + 1 + PARENTS[node], z},
              Arrays.copyOfRange(A, node * H * H, (node + 1) * H * H));
      statesBefore += states;
    }
    double[] evidence = Vectors.filled(tables.length, Double.NaN);
    System.arraycopy(row, 0, evidence, 0, row.length);
    Network network =
        new Network(Schema.of(variables.toArray(Column[]::new)), List.of(tables), true);
    return new ExactInference(network, 64).sum(evidence);
  }

  private static double[] softmax(double[] logits, int length) {
    return IntStream.range(0, logits.length)
        .mapToDouble(
            at ->
                Math.exp(logits[at])
                    / Arrays.stream(logits)
                        .skip(at - at % length)
                        .limit(length)
                        .map(Math::exp)
                        .sum())
        .toArray();
  }
}
