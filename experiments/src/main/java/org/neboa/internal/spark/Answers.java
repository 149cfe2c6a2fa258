package org.neboa.internal.spark;

import com.google.common.base.Suppliers;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.neboa.FittedModel;
import org.neboa.Prediction;
import org.neboa.api.Anomaly;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.internal.monitoring.AnyValues;
import scala.jdk.javaapi.CollectionConverters;

/**
 * A model's answers about one block of rows. Each question is put to it once, when first needed.
 */
final class Answers {
  private final Transformation asked;
  private final FittedModel model;
  private final Table rows;
  private final SparkValues values;
  private final Supplier<Scores> scores = Suppliers.memoize(this::score);
  private final Supplier<List<Prediction>> predictions = Suppliers.memoize(this::predict);

  Answers(Transformation asked, FittedModel model, Table rows, SparkValues values) {
    this.asked = asked;
    this.model = model;
    this.rows = rows;
    this.values = values;
  }

  /** The type of an answer's column, if a prediction has the type {@code predicted}. */
  static DataType typeOf(Transformation.Answer answer, Supplier<DataType> predicted) {
    return switch (answer) {
      case SCORE -> DataTypes.DoubleType;
      case KIND -> DataTypes.StringType;
      case ANOMALY ->
          StructType.fromDDL(
              "score double, p_value double, flagged boolean, column string, expected string");
      case PREDICTION -> predicted.get();
      case UNCERTAINTY ->
          StructType.fromDDL("probabilities map<string, double>")
              .add("low", predicted.get())
              .add("high", predicted.get())
              .add("kind", DataTypes.StringType);
    };
  }

  /** Each row's value, in a column of the type that {@link #typeOf} gave. */
  List<@Nullable Object> of(Transformation.Answer answer, DataType type) {
    Stream<?> column =
        switch (answer) {
          case SCORE -> Arrays.stream(scores.get().logDensities()).boxed();
          case KIND ->
              IntStream.range(0, rows.rows()).mapToObj(row -> scores.get().kind(row).toString());
          case ANOMALY -> model.anomalies(rows, asked.falseAlarmRate()).stream().map(Answers::row);
          case PREDICTION -> predictions.get().stream().map(each -> predicted(each.value(), type));
          case UNCERTAINTY ->
              predictions.get().stream()
                  .map(each -> row(each, ((StructType) type).apply("low").dataType()));
        };
    return Arrays.asList(column.toArray());
  }

  /**
   * Beside anomalies, a number that its column cannot hold has probability 0, and stops nothing.
   */
  private Scores score() {
    if (!asked.columns().containsKey(Transformation.Answer.ANOMALY)) {
      return model.score(rows);
    }
    Table held = AnyValues.blanked(model.schema(), rows);
    int[] possible =
        IntStream.range(0, rows.rows())
            .filter(row -> Arrays.equals(rows.row(row), held.row(row)))
            .toArray();
    Scores some = model.score(rows.selectRows(possible));
    double[] all = new double[rows.rows()];
    Kind[] kinds = new Kind[all.length];
    Arrays.fill(all, Double.NEGATIVE_INFINITY);
    Arrays.fill(kinds, Kind.EXACT);
    for (int i = 0; i < possible.length; i++) {
      all[possible[i]] = some.logDensity(i);
      kinds[possible[i]] = some.kind(i);
    }
    return new Scores(all, row -> kinds[row], some.error());
  }

  private List<Prediction> predict() {
    return model.predict(rows, asked.target(), asked.interval());
  }

  private @Nullable Object predicted(double cell, DataType type) {
    return values.value(model.schema(), model.schema().indexOf(asked.target()), cell, type);
  }

  private static Row row(Anomaly found) {
    return RowFactory.create(
        found.score(),
        found.pValue(),
        found.flagged(),
        found.column().orElse(null),
        found.expected().orElse(null));
  }

  private Row row(Prediction prediction, DataType type) {
    Optional<Interval> interval = prediction.interval();
    return RowFactory.create(
        interval.isPresent() ? null : CollectionConverters.asScala(prediction.probabilities()),
        interval.map(own -> predicted(own.low(), type)).orElse(null),
        interval.map(own -> predicted(own.high(), type)).orElse(null),
        prediction.kind().toString());
  }
}
