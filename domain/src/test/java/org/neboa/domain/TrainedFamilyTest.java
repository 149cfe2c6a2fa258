package org.neboa.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.neboa.api.Column;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.families.flow.Flow;
import org.neboa.domain.internal.families.latenttree.LatentTree;
import org.neboa.domain.testing.BitTables;
import org.neboa.domain.testing.ContractSuite;

/** A family that supplies only its parameters, its loss and its model. */
class TrainedFamilyTest {
  private static final Table DATA = BitTables.chain(200, 3, 0.8, 1);
  private static final Settings SETTINGS =
      Settings.of("epochs", 200).with("learning-rate", 0.1).with("batch", 200);

  private final Engine engine = ReferenceBackend.engine();
  private final FitContext context = new FitContext(engine, 0).withValidation(DATA);

  /** Independent bits. Its one constant is the seed of its first fit. */
  private static final class Coins extends TrainedFamily {
    private static final Objective LOSS =
        (p, v, draws) -> Bernoulli.logMass(p.get("b"), v).sum(1).negate();

    @Override
    public String name() {
      return "coins";
    }

    @Override
    public String summary() {
      return "Independent bits";
    }

    @Override
    protected List<Setting<?>> ownSettings() {
      return List.of();
    }

    @Override
    protected Named<Array> constants(Settings settings, Table rows, Table train, long seed) {
      return Named.of("seed", Array.vector((double) seed));
    }

    @Override
    protected List<Parameter> parameters(Snapshot snapshot) {
      return List.of(Parameter.zeros("b", snapshot.schema().width()));
    }

    @Override
    protected Objective loss(Snapshot snapshot, Split data) {
      return LOSS;
    }

    @Override
    protected Model model(Snapshot snapshot) {
      return new TrainedModel(
          snapshot, parameters(snapshot), snapshot.arrays().only("seed"::equals)) {
        @Override
        public Objective objective() {
          return LOSS;
        }

        @Override
        public Scores score(Table rows, Engine engine) {
          double[] logs = new double[rows.rows()];
          Arrays.setAll(
              logs,
              r ->
                  IntStream.range(0, rows.width())
                      .mapToDouble(i -> Math.log(rows.get(r, i) == 1 ? rate(i) : 1 - rate(i)))
                      .sum());
          return new Scores(logs, Kind.EXACT);
        }

        @Override
        public Table sample(int count, long seed, Engine engine) {
          double[][] rows = new double[count][];
          for (int r = 0; r < count; r++) {
            double[] u = Randomness.of(seed).branch(r).uniforms(schema().width());
            rows[r] =
                IntStream.range(0, u.length).mapToDouble(i -> u[i] < rate(i) ? 1 : 0).toArray();
          }
          return Table.of(schema(), rows);
        }

        private double rate(int column) {
          return 1 / (1 + Math.exp(-parameters().get("b").get(column)));
        }
      };
    }
  }

  @TestFactory
  Stream<DynamicTest> keepsTheContract() {
    return new ContractSuite(
            new Coins(),
            SETTINGS.with("epochs", 3),
            DATA,
            List.of(engine),
            UnaryOperator.identity())
        .checks();
  }

  @Test
  void learnsEachColumnsShareOfOnes() {
    Array logits = new Coins().estimator(SETTINGS).fit(DATA, context).snapshot().arrays().get("b");
    for (int i = 0; i < DATA.width(); i++) {
      assertThat(logits.get(i))
          .isCloseTo(Bernoulli.logit(DATA.known(i).average().orElseThrow()), within(0.02));
    }
  }

  @Test
  void goesOnFromAModelsParametersAndKeepsItsConstants() {
    Snapshot first = new Coins().estimator(SETTINGS).fit(DATA, context).snapshot();
    Named<Array> next =
        new Coins()
            .estimator(SETTINGS.with("epochs", 1).with("learning-rate", 1e-6))
            .fit(DATA, new FitContext(engine, 7).withStart(first))
            .snapshot()
            .arrays();
    assertThat(next.get("seed").get(0)).isZero();
    assertThat(next.get("b").toDoubles())
        .containsExactly(first.arrays().get("b").toDoubles(), within(1e-4));
  }

  @Test
  void refusesBlanksThatTheFamilyDoesNotDeclare() {
    Table blank = Table.of(DATA.schema(), new double[][] {{0, 1, 0}, {1, Double.NaN, 0}});
    Estimator estimator = new Coins().estimator(SETTINGS);
    assertThatThrownBy(() -> estimator.fit(blank, context))
        .hasMessage("row 2 is blank in column 'x1', but coins is fitted on complete rows");
    assertThatThrownBy(() -> estimator.fit(DATA, context.withValidation(blank)))
        .hasMessage("row 2 is blank in column 'x1', but coins is validated on complete rows");
  }

  @Test
  void refusesASnapshotOfOtherColumns() {
    Column labels = Column.categorical("kind", List.of("a", "b", "c"));
    BiFunction<Family, Column, Model> restore =
        (family, column) ->
            family.restore(
                new Snapshot(family.name(), Settings.defaults(), Schema.of(column), Named.none()));
    assertThatThrownBy(() -> restore.apply(new Coins(), labels))
        .isInstanceOf(InputException.class)
        .hasMessage("the column 'kind' is categorical, not binary");
    assertThatThrownBy(() -> restore.apply(new Flow(), labels))
        .isInstanceOf(InputException.class)
        .hasMessage("the column 'kind' is categorical, not real");
    assertThatThrownBy(() -> restore.apply(new LatentTree(), Column.integer("n")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("'n'");
  }
}
