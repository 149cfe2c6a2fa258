package org.neboa.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.neboa.spark.LocalSpark.NEBOA;
import static org.neboa.spark.LocalSpark.SPARK;
import static org.neboa.spark.LocalSpark.frame;
import static org.neboa.spark.LocalSpark.numbers;
import static org.neboa.spark.LocalSpark.rows;
import static org.neboa.spark.LocalSpark.table;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.feature.SQLTransformer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructType;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.FittedModel;
import org.neboa.Prediction;
import org.neboa.api.Anomaly;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;

/** Each answer in Spark, beside the library's on the same rows read from CSV. */
class TransformIT {
  private static final String COLUMNS =
      "id string, price decimal(6,2), seats int, plan string, paid boolean, day date";
  private static final Settings SMALL =
      Settings.of("epochs", 2).with("hidden", 8).with("orderings", 1);
  private static final List<Row> ORDERS =
      rows(
          700,
          (row, random) ->
              new Object[] {
                "A%04d".formatted(row),
                row % 7 == 0 ? null : BigDecimal.valueOf(random.nextInt(9000), 2),
                row % 5 == 0 ? null : random.nextInt(30),
                row % 11 == 0 ? null : List.of("free", "pro", "team").get(random.nextInt(3)),
                row % 13 == 0 ? null : random.nextBoolean(),
                row % 17 == 0
                    ? null
                    : java.sql.Date.valueOf(LocalDate.of(2024, 1, 1).plusDays(random.nextInt(200)))
              });
  private static final Table TABLE = table(COLUMNS, ORDERS);
  private static final FittedModel MODEL = NEBOA.fit("table", SMALL, TABLE);

  @Test
  void aPipelineFitsSavesAndScoresAsOneMachineDoes(@TempDir Path folder) throws IOException {
    Dataset<Row> orders =
        frame(COLUMNS, ORDERS, 3).withColumn("tags", functions.array(functions.lit(1)));
    NeboaEstimator estimator =
        new NeboaEstimator()
            .setFamily("table")
            .setSettings("epochs=2", "hidden=8", "orderings=1")
            .setInputCols(StructType.fromDDL(COLUMNS).fieldNames())
            .setScoreCol("score")
            .setKindCol("kind");
    PipelineStage after =
        new SQLTransformer().setStatement("select score, kind, tags from __THIS__");
    new Pipeline().setStages(new PipelineStage[] {estimator, after}).save(folder + "/plan");
    Pipeline.load(folder + "/plan").fit(orders).save(folder + "/fitted");
    PipelineModel loaded = PipelineModel.load(folder + "/fitted");

    Dataset<Row> scored = loaded.transform(orders);
    Scores expected = MODEL.score(TABLE);
    assertThat(numbers(scored, "score")).containsExactly(expected.logDensities(), within(1e-4));
    assertThat(scored.first().mkString(" ")).endsWith(expected.kind(0) + " ArraySeq(1)");
    Path file = folder.resolve("fitted/stages/0_" + estimator.uid() + "/model.neboa");
    assertThat(NEBOA.load(file).model().snapshot().arrays())
        .isEqualTo(MODEL.model().snapshot().arrays());
    assertThat(NeboaModel.open(file.toString()).fitted().schema()).isEqualTo(MODEL.schema());
  }

  @Test
  void anomaliesAreTheLibrarysAndNoNumberStopsThem() {
    String columns = COLUMNS.replace("seats int", "seats double");
    List<Row> some =
        Stream.of(3.0, 2.5, 90_000.0)
            .map(
                seats ->
                    RowFactory.create(
                        "B",
                        BigDecimal.TEN,
                        seats,
                        "pro",
                        true,
                        java.sql.Date.valueOf("2024-02-03")))
            .toList();
    List<Row> found =
        NeboaModel.of(MODEL)
            .setAnomalyCol("odd")
            .setFalseAlarmRate(0.05)
            .transform(frame(columns, some, 2))
            .select("odd.*", "log_density")
            .collectAsList();
    List<Anomaly> expected = MODEL.anomalies(table(columns, some), 0.05);
    for (int row = 0; row < some.size(); row++) {
      assertThat(found.get(row).getDouble(0)).isCloseTo(expected.get(row).score(), within(1e-4));
      assertThat(found.get(row).getDouble(1)).isEqualTo(expected.get(row).pValue());
    }
    assertThat(found.stream().map(row -> row.getString(3))).containsExactly(null, "seats", "seats");
    assertThat(found.get(0).getDouble(5)).isFinite();
    assertThat(found.get(1).getDouble(5)).isEqualTo(Double.NEGATIVE_INFINITY);
  }

  @Test
  void predictionsAreTheLibrarysWithTheTargetOrWithout() {
    Dataset<Row> orders = frame(COLUMNS, ORDERS.subList(0, 8), 2);
    NeboaModel stage = NeboaModel.of(MODEL).setUncertaintyCol("u").setInterval(0.5);
    List<Row> plans =
        stage
            .setTargetCol("plan")
            .transform(orders.drop("plan"))
            .select("prediction", "u.*")
            .collectAsList();
    List<Row> seats =
        stage.setTargetCol("seats").transform(orders).select("prediction", "u.*").collectAsList();
    for (int row = 0; row < plans.size(); row++) {
      Prediction plan = MODEL.predict(TABLE.selectRows(row), "plan").get(0);
      assertThat(plans.get(row).getString(0)).isEqualTo(plan.text());
      assertThat(plans.get(row).<String, Double>getJavaMap(1).get("pro"))
          .isCloseTo(plan.probabilities().get("pro"), within(1e-4));
      Prediction number = MODEL.predict(TABLE.selectRows(row), "seats", 0.5).get(0);
      assertThat(seats.get(row).getDouble(0)).isCloseTo(number.value(), within(1e-3));
      assertThat(seats.get(row).getDouble(3))
          .isCloseTo(number.interval().orElseThrow().high(), within(1e-3));
    }
  }

  @ParameterizedTest
  @EnumSource
  void fillsAreTheLibrarysUnderAnyPartitioning(FittedModel.Fill how) {
    NeboaModel stage =
        NeboaModel.of(MODEL)
            .setScoreCol("")
            .setSeed(5)
            .setFill(how.name().toLowerCase(Locale.ROOT));
    List<Row> some = ORDERS.subList(0, 40);
    List<Row> filled = stage.transform(frame(COLUMNS, some, 3)).collectAsList();
    assertThat(stage.transform(frame(COLUMNS, some, 1)).collectAsList()).isEqualTo(filled);
    assertThat(filled.get(1)).as("a complete row").isEqualTo(some.get(1));
    assertThat(table(COLUMNS, filled).alignedTo(MODEL.schema()))
        .isEqualTo(MODEL.impute(TABLE.head(40), how, 5));
    List<Row> seats = stage.setFillCols("seats").transform(frame(COLUMNS, some, 2)).collectAsList();
    assertThat(seats).noneMatch(row -> row.isNullAt(2)).anyMatch(row -> row.isNullAt(1));
    assertThat(table(COLUMNS, seats).alignedTo(MODEL.schema()))
        .isEqualTo(MODEL.impute(TABLE.head(40), how, 5, "seats"));
  }

  @Test
  void aSampleIsTheLibrarysUnderAnyPartitioning() {
    NeboaModel stage = NeboaModel.of(MODEL).setSeed(9);
    Dataset<Row> drawn = stage.sample(4200, 3);
    assertThat(drawn.schema().simpleString())
        .isEqualTo("struct<id:string,price:double,seats:bigint,plan:string,paid:boolean,day:date>");
    List<Row> all = drawn.collectAsList();
    assertThat(all.stream().map(row -> row.get(0))).doesNotHaveDuplicates().hasSize(4200);
    assertThat(table(COLUMNS, all).alignedTo(MODEL.schema()))
        .isEqualTo(MODEL.sample(4200, 9).alignedTo(MODEL.schema()));
    assertThat(stage.sample(30, "plan=pro", "seats>20").collectAsList())
        .hasSize(30)
        .allMatch(row -> row.getString(3).equals("pro") && row.getLong(2) > 20);
    assertThat(stage.sample(5_000_000_000L, 1).takeAsList(20)).isEqualTo(all.subList(0, 20));
  }

  @Test
  void textNumbersOtherCasesAndNewLabelsAreReadAsInAFile() {
    String columns = "DAY string, paid string, plan string, seats double, price string";
    List<Row> odd =
        List.of(
            RowFactory.create("2024-02-03", "TRUE", "Pro", 4.0, "12.50"),
            RowFactory.create("2024-02-04", "false", "gold", Double.NaN, null));
    String csv = "day,paid,plan,seats,price\n2024-02-03,true,pro,4,12.5\n2024-02-04,false,gold,,\n";
    Table same =
        NEBOA.read(new ByteArrayInputStream(csv.getBytes(UTF_8)), "rows", TableFormat.DETECTED);
    assertThat(numbers(NeboaModel.of(MODEL).transform(frame(columns, odd, 1)), "log_density"))
        .containsExactly(MODEL.score(same).logDensities(), within(1e-4));
  }

  @Test
  void timestampsKeepTheirMoments() {
    String columns = "at timestamp, local timestamp_ntz";
    Instant start = Instant.parse("2024-03-30T00:00:01Z");
    List<Row> times =
        rows(
            60,
            (row, random) ->
                new Object[] {
                  row == 0 ? null : Timestamp.from(start.plusSeconds(random.nextInt(200_000))),
                  LocalDateTime.of(2024, 1, 1, 9, 0, 1).plusSeconds(random.nextInt(3000))
                });
    SPARK.conf().set("spark.sql.session.timeZone", "Europe/Madrid");
    try {
      NeboaModel stage =
          new NeboaEstimator()
              .setFamily("gmm")
              .setSettings("components=1", "covariance=diagonal")
              .setFill("best")
              .fit(frame(columns, times, 2));
      double mean =
          times.stream()
              .skip(1)
              .mapToLong(row -> row.getTimestamp(0).getTime())
              .average()
              .orElseThrow();
      assertThat(
              (double) stage.transform(frame(columns, times, 2)).first().getTimestamp(0).getTime())
          .isCloseTo(mean, within(1000.0));
      assertThat(stage.sample(1).schema().simpleString())
          .isEqualTo("struct<at:timestamp,local:timestamp_ntz>");
    } finally {
      SPARK.conf().set("spark.sql.session.timeZone", "UTC");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "best"})
  void columnsKeepTheirMetadata(String fill) {
    Metadata nominal =
        Metadata.fromJson("{\"ml_attr\":{\"type\":\"nominal\",\"vals\":[\"a\",\"b\"]}}");
    Dataset<Row> marked = frame(COLUMNS, ORDERS.subList(0, 8), 2).withMetadata("plan", nominal);
    Dataset<Row> orders =
        marked.select(
            functions.col("*"),
            functions.lit(1.0).as("a.b", nominal),
            functions.lit(2).as("a.b"),
            functions.struct("plan").as("nested"),
            functions.array("seats").as("list"));

    Dataset<Row> scored = NeboaModel.of(MODEL).setFill(fill).transform(orders);

    assertThat(scored.schema().fields()).startsWith(orders.schema().fields());
    assertThat(scored.schema().apply("plan").metadata()).isEqualTo(nominal);
    assertThat(scored.first().getInt(7)).isEqualTo(2);
  }

  @Test
  void aStreamKeepsItsWatermark(@TempDir Path folder) throws Exception {
    Dataset<Row> orders =
        frame(COLUMNS, ORDERS.subList(0, 30), 1)
            .withColumn("at", functions.col("day").cast("timestamp"));
    orders.write().parquet(folder + "/in");
    Dataset<Row> stream =
        SPARK
            .readStream()
            .schema(orders.schema())
            .parquet(folder + "/in")
            .withWatermark("at", "1 day");

    // Spark appends a window's count only if its column has a watermark.
    StreamingQuery query =
        NeboaModel.of(MODEL)
            .transform(stream)
            .groupBy(functions.window(functions.col("at"), "7 days"))
            .count()
            .writeStream()
            .outputMode("append")
            .format("memory")
            .queryName("weeks")
            .option("checkpointLocation", folder + "/state")
            .start();
    query.processAllAvailable();
    query.stop();

    assertThat(SPARK.table("weeks").count()).isPositive();
  }

  @ParameterizedTest
  @CsvSource({"GMT+8:00,+08:00", "+5:30,+05:30", "EST,-05:00"})
  void anyZoneThatSparkTakesIsRead(String zone, String offset) {
    Instant start = Instant.parse("2024-01-10T00:00:01Z");
    List<Row> times =
        rows(
            30,
            (row, random) ->
                new Object[] {Timestamp.from(start.plusSeconds(random.nextInt(9000)))});
    SPARK.conf().set("spark.sql.session.timeZone", zone);
    try {
      Schema fitted =
          new NeboaEstimator()
              .setFamily("gmm")
              .setSettings("components=1")
              .fit(frame("at timestamp", times, 1))
              .fitted()
              .schema();
      assertThat(fitted.spell(0, 0)).endsWith(offset);
    } finally {
      SPARK.conf().set("spark.sql.session.timeZone", "UTC");
    }
  }

  @Test
  void theOrderInWhichAShuffleDeliversRowsChangesNothing() {
    Dataset<Row> orders =
        frame(COLUMNS, ORDERS.subList(0, 60), 3).repartition(2, functions.col("plan"));
    NeboaModel stage = NeboaModel.of(MODEL).setFill("draw");
    NeboaEstimator estimator =
        new NeboaEstimator().setFamily("table").setSettings("epochs=2", "hidden=8", "orderings=1");

    assertThat(stage.transform(inAnyOrder(orders)).collectAsList())
        .isEqualTo(stage.transform(orders).collectAsList());
    assertThat(estimator.fit(inAnyOrder(orders)).fitted().model().snapshot().arrays())
        .isEqualTo(estimator.fit(orders).fitted().model().snapshot().arrays());
    assertThat(stage.transform(orders.orderBy("id")).select("id").collectAsList())
        .isEqualTo(frame(COLUMNS, ORDERS.subList(0, 60), 1).select("id").collectAsList());
  }

  @Test
  void asManyOtherRowsAtASecondReadingAreRefused() {
    Dataset<Row> changing =
        SPARK.createDataFrame(
            SPARK
                .range(50)
                .javaRDD()
                .map(row -> RowFactory.create((double) row + TaskContext.get().taskAttemptId())),
            StructType.fromDDL("x double"));
    Dataset<Row> reordered = inAnyOrder(frame(COLUMNS, ORDERS, 1));

    for (Dataset<Row> rows : List.of(changing, reordered)) {
      assertThatThrownBy(() -> new NeboaEstimator().fit(rows))
          .isInstanceOf(InputException.class)
          .hasMessageContaining("when it was read again");
    }
  }

  /** Each partition comes in another order at each reading. */
  private static Dataset<Row> inAnyOrder(Dataset<Row> frame) {
    return SPARK.createDataFrame(
        frame
            .javaRDD()
            .mapPartitions(
                own -> {
                  List<Row> all = new ArrayList<>();
                  own.forEachRemaining(all::add);
                  Collections.shuffle(all, new Random(TaskContext.get().taskAttemptId()));
                  return all.iterator();
                }),
        frame.schema());
  }

  @Test
  void badInputIsNamedBeforeAnyJob(@TempDir Path folder) throws IOException {
    Dataset<Row> orders = frame(COLUMNS, ORDERS, 1);
    NeboaModel stage = NeboaModel.of(MODEL);
    Path text = Files.writeString(folder.resolve("notes.txt"), "no model");
    Map<String, ThrowingCallable> faults =
        Map.of(
            "needs the column 'seats'", () -> stage.transform(orders.drop("seats")),
            "already has a column 'log_density'", () -> stage.transform(stage.transform(orders)),
            "'seats' has the type array<int>",
                () ->
                    stage.transform(
                        orders.withColumn("seats", functions.array(orders.col("seats")))),
            "NAME=VALUE", () -> new NeboaEstimator().setSettings("hidden").fit(orders),
            "'hidden'",
                () -> new NeboaEstimator().setFamily("nade").setSettings("hiden=3").fit(orders),
            "has no rows", () -> new NeboaEstimator().fit(frame(COLUMNS, List.of(), 1)),
            "notes.txt", () -> NeboaModel.open(text.toString()));
    faults.forEach(
        (words, call) ->
            assertThatThrownBy(call)
                .isInstanceOf(InputException.class)
                .hasMessageContaining(words));
  }
}
