package org.neboa.domain.internal.families.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.neboa.api.Column;
import org.neboa.api.FitContext;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.TrainedModel;
import org.neboa.domain.internal.families.table.columns.Support;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.testing.NumberTables;

/** What is found in the rows before any training. */
class TableCodecTest {
  private static final Schema ORDERS =
      Schema.of(
          Column.real("net"),
          Column.real("tax"),
          Column.real("total"),
          Column.integer("used"),
          Column.integer("quota"),
          Column.categorical("city", List.of("a", "b", "c", "d")),
          Column.categorical("country", List.of("x", "y", "z")));

  @Test
  void findsEachKindOfRuleAndNoOther() {
    assertThat(rules(orders(400), column -> true))
        .containsExactlyInAnyOrder(
            "total = net + tax",
            "net < total",
            "tax < total",
            "used <= quota",
            "city determines country");
  }

  @Test
  void aSmallTableInventsNoRules() {
    for (int seed = 0; seed < 50; seed++) {
      Random random = new Random(seed);
      double[][] cells = new double[12][8];
      Arrays.stream(cells).forEach(row -> Arrays.setAll(row, i -> random.nextInt(2 + i * i)));

      assertThat(rules(Table.of(cells), column -> true)).isEmpty();
    }
  }

  @Test
  void aColumnCanBeKeptOutOfTheRules() {
    assertThat(rules(orders(400), column -> column != 2 && column != 5))
        .containsExactly("used <= quota");
  }

  /** The loss is written in tensors and the scores on the heap, so each checks the other. */
  @Test
  void trainingAndScoringGiveTheSameConditionals() {
    Table rows = NumberTables.mixed(300, 1);
    Engine engine = ReferenceBackend.engine();
    Settings settings =
        Settings.of("epochs", 2)
            .with("hidden", 4)
            .with("layers", 1)
            .with("components", 2)
            .with("unseen", false)
            .with("rules", false)
            .with("min-subjects", 1);
    TrainedModel model =
        (TrainedModel)
            new TableFamily()
                .estimator(settings)
                .fit(rows, new FitContext(engine, 0).withValidation(rows));
    TableLoss loss = (TableLoss) model.objective();
    Tensor encoded = Tensor.constant(loss.encode(rows, Vectors.range(20), FLOAT64));
    IntFunction<Tensor> prefix =
        k ->
            Tensor.filled(FLOAT64, Shape.of(20, 3), 1)
                .cumsum(1, false)
                .negate()
                .plus(k + 1)
                .greaterThan(encoded.scalar(0));
    Step step =
        (p, in) ->
            Step.Result.of(
                "sums",
                IntStream.range(0, 3)
                    .mapToObj(
                        k ->
                            loss.logMasses(p, encoded, prefix.apply(k), Optional.empty())
                                .slice(1, k, k + 1))
                    .reduce(Tensor::plus)
                    .orElseThrow()
                    .plus(
                        TableCodec.restore(model.snapshot())
                            .columns
                            .get(2)
                            .rounding()
                            .logJacobian()));

    assertThat(engine.run(model.parameters(), step, Named.none()).get("sums").toDoubles())
        .containsExactly(model.score(rows.head(20), engine).logDensities(), within(1e-8));
  }

  private static List<String> rules(Table rows, IntPredicate ruled) {
    return TableCodec.of(rows.schema(), rows, rows, ruled, new Support(true, 3, Map.of()))
        .spelledRules();
  }

  private static Table orders(int count) {
    Random random = new Random(1);
    Table.Builder rows = new Table.Builder(ORDERS);
    for (int r = 0; r < count; r++) {
      int net = 1 + random.nextInt(5000);
      int tax = 1 + random.nextInt(3000);
      int quota = 1000 + random.nextInt(100);
      int city = random.nextInt(4);
      rows.add(
          new double[] {
            net / 100.0,
            tax / 100.0,
            (net + tax) / 100.0,
            1000 + random.nextInt(quota - 999),
            quota,
            city,
            Math.min(2, city)
          });
    }
    return rows.build();
  }
}
