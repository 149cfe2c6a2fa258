package org.neboa.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.neboa.api.Ensemble;
import org.neboa.api.Evaluation;
import org.neboa.api.FitContext;
import org.neboa.api.Imputer;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.families.deepnade.DeepNade;
import org.neboa.domain.internal.families.nadek.NadeK;
import org.neboa.domain.internal.frameworks.orderless.AnyOrderBits;
import org.neboa.domain.internal.frameworks.orderless.OrderlessLoss;
import org.neboa.domain.internal.math.UnobservedWeights;
import org.neboa.domain.testing.BitTables;

class OrderlessTest {
  private static final Table DATA = BitTables.chain(60, 3, 0.9, 1);
  private static final Settings BRIEF =
      Settings.of("hidden", 5).with("epochs", 5).with("batch", 20).with("learning-rate", 0.1);
  private static final Table EVERY_ROW = BitTables.all(DATA.schema());

  private final Engine engine = ReferenceBackend.engine();

  static Stream<OrderlessFamily> families() {
    return Stream.of(new DeepNade(), new NadeK());
  }

  @Test
  void aMasksSizeIsUniformAndThenSoIsItsSubset() {
    int rows = 18_000;
    Step step =
        (state, in) ->
            Step.Result.of(
                "m",
                OrderlessLoss.mask(
                    Tensor.filled(FLOAT64, Shape.of(rows, 3), 0), new Draws(in.get("seed"))));
    double[] masks =
        engine
            .run(Named.none(), step, Named.of("seed", Randomness.of(1).seed()))
            .get("m")
            .toDoubles();
    double[] shares = new double[8];
    IntStream.range(0, rows)
        .forEach(
            row ->
                shares[BitTables.index(Arrays.copyOfRange(masks, 3 * row, 3 * row + 3))] +=
                    9.0 / rows);
    assertThat(shares).containsExactly(new double[] {3, 1, 1, 1, 1, 1, 1, 0}, within(0.1));
  }

  /**
   * The walk keeps running sums and one output; the whole network, run once a position, is the
   * check.
   */
  @ParameterizedTest
  @MethodSource("families")
  void anOrderingsScoreIsTheProductOfTheNetworksConditionals(OrderlessFamily family) {
    TrainedModel model =
        (TrainedModel) family.estimator(BRIEF).fit(DATA, new FitContext(engine, 4));
    int[] order = Randomness.of(4).branch("orderings").branch(0).permutation(3);
    assertThat(model.score(EVERY_ROW, engine).logDensities())
        .containsExactly(byDefinition(family, model, order), within(1e-12));
  }

  @ParameterizedTest
  @MethodSource("families")
  void theLossEstimatesTheMeanOverAllOrderingsWhateverTheFloor(OrderlessFamily family) {
    TrainedModel model =
        (TrainedModel)
            family
                .estimator(BRIEF.with("unobserved-floor", 1))
                .fit(DATA, new FitContext(engine, 4));
    double expected =
        Stream.of(new int[][] {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}})
            .mapToDouble(order -> -byDefinition(family, model, order)[5])
            .average()
            .orElseThrow();
    Tensor copies = Tensor.constant(EVERY_ROW.selectRows(5).selectRows(new int[4000]).toArray());
    Step step =
        (p, in) ->
            Step.Result.of(
                "loss",
                model
                    .objective()
                    .loss(p, copies, new Draws(Tensor.constant(Randomness.of(1).seed()))));
    Evaluation drawn =
        new Scores(
                engine.run(model.parameters(), step, Named.none()).get("loss").toDoubles(),
                Kind.EXACT)
            .evaluation();
    assertThat(drawn.meanLogDensity())
        .isCloseTo(expected, within(4 * drawn.stdError().orElseThrow()));
  }

  /** Every bit costs log 2, so a row's loss counts its unobserved cells, times their weight. */
  @ParameterizedTest
  @CsvSource({
    "0, false, 6, 6",
    "0.5, false, 2, 4",
    "0.5, true, 2, 4",
    "1, false, 1, 2",
    "1, true, 1, 2"
  })
  void aFloorLightensOnlyTheRowsThatAreObservedAlmostWhole(
      double floor, boolean hasBlanks, long withOne, long withTwo) {
    OrderlessFamily family = new DeepNade();
    Settings settings = BRIEF.validated(family.settings());
    Objective objective =
        new OrderlessLoss(
            new AnyOrderBits(family.network(settings)), hasBlanks, new UnobservedWeights(floor));
    Named<Array> zeros =
        Named.copyOf(
            family.parameters(settings, 6).stream()
                .collect(
                    Collectors.toMap(Parameter::name, each -> Array.zeros(FLOAT64, each.shape()))));
    Tensor rows = Tensor.filled(FLOAT64, Shape.of(200, 6), 1);
    Step step =
        (p, in) ->
            Step.Result.of(
                "losses",
                objective
                    .trainingLoss(
                        p,
                        new Objective.Batch(
                            rows, new Draws(in.get("seed")), Named.none(), rows.scalar(0)))
                    .perRow());

    double[] losses =
        engine
            .run(zeros, step, Named.of("seed", Randomness.of(1).seed()))
            .get("losses")
            .toDoubles();

    assertThat(Arrays.stream(losses).mapToLong(loss -> Math.round(loss / Math.log(2))))
        .contains(withOne, withTwo, 6L)
        .allMatch(cells -> cells == withOne || cells >= withTwo);
  }

  @ParameterizedTest
  @CsvSource({"0, 0, true", "0.3, 0.2, false", "0.3, 0.4, true", "1, 0.9, false"})
  void nadeKTrainsItsLastPassAloneAfterTheShareThatTakesThemAll(
      double share, double done, boolean alone) {
    OrderlessFamily family = new NadeK();
    TrainedModel model =
        (TrainedModel)
            family.estimator(BRIEF.with("all-passes", share)).fit(DATA, new FitContext(engine, 4));
    Orderless network = family.network(model.snapshot().settings());
    Tensor v = Tensor.constant(EVERY_ROW.toArray());
    Tensor m = Tensor.constant(Array.vector(1, 0, 0)).broadcastTo(v.shape());
    Step step =
        (p, in) ->
            Step.Result.of("trained", network.trainingLogMass(p, v, m, v.scalar(done)))
                .and("last", Bernoulli.logMass(network.logits(p, v, m), v));

    Named<Array> masses = engine.run(model.parameters(), step, Named.none());

    assertThat(masses.get("trained").equals(masses.get("last"))).isEqualTo(alone);
  }

  @Test
  void anEnsembleAveragesWholeRowProbabilitiesAndBlanksAreApproximate() {
    Ensemble model =
        (Ensemble)
            new DeepNade()
                .estimator(BRIEF.with("orderings", 4))
                .fit(DATA, new FitContext(engine, 4));
    Ensemble.Breakdown scores = model.scoreMembers(EVERY_ROW, engine, Progress.SILENT);
    assertThat(scores.members().stream().map(member -> member.logDensity(5)).distinct().count())
        .isGreaterThan(1);
    assertThat(Math.exp(scores.mixture().logDensity(5)))
        .isCloseTo(
            scores.members().stream()
                .mapToDouble(member -> Math.exp(member.logDensity(5)))
                .average()
                .orElseThrow(),
            within(1e-14));

    double blank = Double.NaN;
    Scores partial =
        model.score(
            Table.of(
                new double[][] {
                  {blank, 0, blank}, {blank, 1, blank}, {blank, blank, blank}, {1, 1, 1}
                }),
            engine);
    assertThat(Math.exp(partial.logDensity(0)) + Math.exp(partial.logDensity(1)))
        .isCloseTo(1, within(1e-12));
    assertThat(partial.logDensity(2)).isZero();
    assertThat(List.of(partial.kind(0), partial.kind(3), partial.kind()))
        .containsExactly(Kind.APPROXIMATE, Kind.EXACT, Kind.APPROXIMATE);
  }

  @Test
  void aDrawConditionsOnKnownCellsWhereverTheyLie() {
    TrainedModel model =
        (TrainedModel) new DeepNade().estimator(BRIEF).fit(DATA, new FitContext(engine, 4));
    Table row = Table.of(new double[][] {{1, Double.NaN, 1}});
    double expected =
        conditionals(
                new DeepNade(), model, Table.of(new double[][] {{1, 0, 1}}), new double[] {1, 0, 1})
            .get(1);
    Table filled = ((Imputer) model).draw(row.selectRows(new int[2000]), 1, engine);
    assertThat(Arrays.stream(filled.column(1)).average().orElseThrow())
        .isCloseTo(expected, within(0.035));
    assertThat(((Imputer) model).guess(row, 1, engine).get(0, 1)).isEqualTo(Math.rint(expected));
  }

  private double[] byDefinition(OrderlessFamily family, TrainedModel model, int[] order) {
    double[] logDensities = new double[EVERY_ROW.rows()];
    double[] mask = new double[order.length];
    for (int column : order) {
      Array on = conditionals(family, model, EVERY_ROW, mask);
      for (int row = 0; row < logDensities.length; row++) {
        double probability = on.get(row * order.length + column);
        logDensities[row] +=
            Math.log(EVERY_ROW.get(row, column) == 1 ? probability : 1 - probability);
      }
      mask[column] = 1;
    }
    return logDensities;
  }

  private Array conditionals(
      OrderlessFamily family, TrainedModel model, Table rows, double[] mask) {
    Tensor v = Tensor.constant(rows.toArray());
    Tensor m = Tensor.constant(Array.vector(mask)).broadcastTo(v.shape());
    Step step =
        (p, in) ->
            Step.Result.of(
                "on", family.network(model.snapshot().settings()).logits(p, v, m).sigmoid());
    return engine.run(model.parameters(), step, Named.none()).get("on");
  }
}
