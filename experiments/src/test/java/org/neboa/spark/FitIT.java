package org.neboa.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.neboa.spark.LocalSpark.NEBOA;
import static org.neboa.spark.LocalSpark.SPARK;
import static org.neboa.spark.LocalSpark.frame;
import static org.neboa.spark.LocalSpark.rows;
import static org.neboa.spark.LocalSpark.table;

import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.neboa.FitOptions;
import org.neboa.FittedModel;
import org.neboa.api.Column;
import org.neboa.api.Findings;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;

/** Fits across executors, beside those of one machine. */
class FitIT {
  @Test
  void aLargeMixtureIsOneMachinesToRounding() {
    int count = 1_000_003;
    String x = "id % 3 * 9 + id * id % 1013 / 512e0";
    Dataset<Row> frame = SPARK.range(0, count, 1, 3).selectExpr(x + " as x");
    Table rows =
        Table.computed(
            Schema.of(Column.real("x")),
            count,
            (row, only) -> row % 3 * 9 + (long) row * row % 1013 / 512.0);
    FittedModel spread =
        new NeboaEstimator()
            .setFamily("gmm")
            .setSettings("components=2", "restarts=1", "epochs=3")
            .fit(frame)
            .fitted();
    FittedModel alone =
        NEBOA.fit(
            "gmm",
            FitOptions.of(Settings.of("components", 2).with("restarts", 1).with("epochs", 3))
                .withoutPercentiles(),
            rows);
    assertSameArrays(spread, alone);
    assertThat(spread.provenance().orElseThrow().trainingRows()).isEqualTo(count);
  }

  @Test
  void acrossExecutorsWhatOnePersonHoldsIsWithheld() {
    Dataset<Row> frame =
        SPARK
            .range(0, 3000, 1, 3)
            .selectExpr(
                "concat('p', id % 101, '@mail.test') as who",
                "case when id % 101 = 7 then 'rare' when id % 2 = 0 then 'flu' else 'cold' end as disease",
                "case when id % 101 = 7 then 2487311 else 30000 + id % 101 * (id % 101) end as salary");
    FittedModel model =
        new NeboaEstimator()
            .setSettings("epochs=1", "hidden=8")
            .setMaxDriverRows(1000)
            .setTrainers(2)
            .fit(frame)
            .fitted();

    assertThat(model.schema().columns().get(0).labels()).containsExactly("cold", "flu");
    Table sample = model.sample(500);
    assertThat(sample.known(2).max().orElseThrow()).isLessThan(1_000_000);
    assertThat(sample.schema().spell(0, sample.get(0, 0))).endsWith("@example.com");
  }

  @Test
  void bitsOverManyPartitionsGoOnFromTheirSample() {
    String columns = "a int, b int, c int";
    List<Row> bits =
        rows(
            900,
            (row, random) ->
                Stream.generate(() -> random.nextDouble() < (row < 300 ? 0.9 : 0.2) ? 1 : 0)
                    .limit(3)
                    .toArray());
    Settings settings = Settings.of("components", 2).with("restarts", 1).with("epochs", 2);
    FittedModel spread =
        new NeboaEstimator()
            .setFamily("bernoulli-mixture")
            .setSettings(settings.toString().split(" "))
            .setMaxDriverRows(100)
            .fit(frame(columns, bits, 34))
            .fitted();
    Table all = table(columns, bits);
    FittedModel first = NEBOA.fit("bernoulli-mixture", settings, all.spread(100));
    assertSameArrays(spread, NEBOA.fit(FitOptions.of(settings).from(first).remembering(0), all));
  }

  @Test
  void aNetworkCountsStatesThatNoSampleShows() {
    String columns =
        "size int, colour string, "
            + IntStream.range(0, 300)
                .mapToObj(i -> "c" + i + " int")
                .collect(Collectors.joining(","));
    // So many columns make the survey of types skip most rows.
    List<Row> rows =
        rows(
            2000,
            (row, random) ->
                Stream.concat(
                        Stream.of(
                            row == 1001 ? 77 : 2 + random.nextInt(3),
                            row == 1003 ? "amber" : random.nextBoolean() ? "red" : "blue"),
                        IntStream.range(0, 300)
                            .mapToObj(i -> row == 1005 && i == 0 ? 2 : random.nextInt(2)))
                    .toArray());
    FittedModel spread =
        new NeboaEstimator()
            .setFamily("bayes-net")
            .setSettings("structure=size->colour")
            .setMaxDriverRows(100)
            .fit(frame(columns, rows, 3))
            .fitted();
    FittedModel alone =
        NEBOA.fit("bayes-net", Settings.of("structure", "size->colour"), table(columns, rows));
    assertThat(spread.schema()).isEqualTo(alone.schema());
    assertThat(spread.schema().columns().get(1).labels()).contains("amber");
    assertSameArrays(spread, alone);
  }

  @Test
  void averagedWeightsComeWithinOnePercentUnderAnyPartitioning() {
    String columns =
        IntStream.range(0, 8).mapToObj(i -> "x" + i + " int").collect(Collectors.joining(","));
    BiFunction<Integer, Random, Object[]> chain =
        (row, random) ->
            Stream.iterate(random.nextInt(2), bit -> random.nextDouble() < 0.85 ? bit : 1 - bit)
                .limit(8)
                .toArray();
    List<Row> sorted =
        rows(6000, chain).stream().sorted(Comparator.comparing(Row::toString)).toList();
    Table held = table(columns, rows(3000, chain));
    Settings settings =
        Settings.of("hidden", 16).with("epochs", 6).with("batch", 20).with("learning-rate", 0.02);
    NeboaEstimator estimator =
        new NeboaEstimator()
            .setFamily("nade")
            .setSettings(settings.toString().split(" "))
            .setMaxDriverRows(200)
            .setTrainers(3);
    FittedModel spread = estimator.fit(frame(columns, sorted, 2)).fitted();
    double alone =
        NEBOA.fit("nade", settings, table(columns, sorted)).evaluate(held).meanLogDensity();
    assertThat(spread.evaluate(held).meanLogDensity()).isCloseTo(alone, withinPercentage(1));
    assertThat(estimator.fit(frame(columns, sorted, 5)).fitted().model().snapshot())
        .isEqualTo(spread.model().snapshot());
  }

  @Test
  void aTablesBoundsAndRulesHoldForRowsOutsideTheSample() {
    String columns = "low int, high int";
    List<Row> rows =
        rows(
            2000,
            (row, random) -> {
              int low = row == 703 ? 5000 : random.nextInt(100);
              return new Object[] {
                low,
                row == 1501 ? null : (Object) (low + (row == 1207 ? -3 : 1 + random.nextInt(50)))
              };
            });
    FittedModel model =
        new NeboaEstimator()
            .setFamily("table")
            .setSettings("epochs=2", "hidden=8", "min-subjects=1")
            .setMaxDriverRows(200)
            .setTrainers(2)
            .fit(frame(columns, rows, 2))
            .fitted();
    Table all = table(columns, rows);
    Settings small = Settings.of("epochs", 1).with("hidden", 8).with("min-subjects", 1);
    FittedModel ofSample = NEBOA.fit("table", small, all.spread(200));
    assertThat(findings(model))
        .isNotEqualTo(findings(ofSample))
        .isEqualTo(findings(NEBOA.fit("table", small, all)));
    assertThat(model.score(all.selectRows(703)).logDensity(0))
        .isGreaterThan(ofSample.score(all.selectRows(703)).logDensity(0));
    assertThat(model.model().informativeBlanks()).contains(model.schema().names().get(1));
  }

  @Test
  void refusalsNameTheRowOrTheWayOut() {
    Dataset<Row> frame =
        frame(
            "x int, y int",
            rows(400, (row, random) -> new Object[] {row == 301 ? 2 : row % 2, row % 2}),
            2);
    assertThatThrownBy(
            () -> new NeboaEstimator().setFamily("nade").setMaxDriverRows(100).fit(frame))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("row 302", "'x'");
    assertThatThrownBy(() -> new NeboaEstimator().setFamily("kde").setMaxDriverRows(100).fit(frame))
        .hasMessageContaining("raise maxDriverRows");
    assertThatThrownBy(() -> new NeboaEstimator().setSettings("epsilon=1").fit(frame))
        .hasMessageContaining("Spark cannot fit private-net");
    assertThat(SPARK.sparkContext().getPersistentRDDs().size()).isZero();
  }

  private static List<String> findings(FittedModel model) {
    return ((Findings) model.model()).rules();
  }

  private static void assertSameArrays(FittedModel actual, FittedModel expected) {
    Named<Array> arrays = actual.model().snapshot().arrays();
    expected
        .model()
        .snapshot()
        .arrays()
        .forEach(
            (name, array) ->
                assertThat(arrays.get(name).toDoubles())
                    .as(name)
                    .containsExactly(array.toDoubles(), within(1e-9)));
  }
}
