package org.neboa.internal.spark;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.internal.verbs.ModelContext;
import org.neboa.internal.verbs.PredictVerb;
import org.neboa.internal.verbs.ResultColumn;
import org.neboa.internal.verbs.Results;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The verbs' results for one block of rows, as Spark's values. Each verb runs once, when first
 * needed.
 */
final class AddedColumns {
  private final Transformation asked;
  private final Schema model;
  private final SparkValues values;
  private final Supplier<Results> scores;
  private final Supplier<Results> predictions;

  AddedColumns(Transformation asked, ModelContext model, Table rows, SparkValues values) {
    this.asked = asked;
    this.model = model.schema();
    this.values = values;
    this.scores = Suppliers.memoize(() -> asked.scoring().answer(model, rows));
    this.predictions =
        Suppliers.memoize(
            () ->
                new PredictVerb(model.schema(), asked.target(), asked.interval())
                    .answer(model, rows));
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
  IntFunction<@Nullable Object> of(Transformation.Answer answer, DataType type) {
    return switch (answer) {
      case SCORE -> scores.get().column("log_density")::cell;
      case KIND -> texts(scores.get().column("kind"));
      case ANOMALY -> anomalies(scores.get());
      case PREDICTION -> estimates("prediction", type);
      case UNCERTAINTY -> uncertainties(((StructType) type).apply("low").dataType());
    };
  }

  private static IntFunction<@Nullable Object> anomalies(Results found) {
    List<IntFunction<@Nullable Object>> fields =
        List.of(
            found.column("anomaly_score")::cell,
            found.column("p_value")::cell,
            found.column("flagged")::cell,
            texts(found.column("column")),
            texts(found.column("expected")));
    return row -> {
      @Nullable Object[] cells = new Object[fields.size()];
      Arrays.setAll(cells, i -> fields.get(i).apply(row));
      return RowFactory.create(cells);
    };
  }

  private static IntFunction<@Nullable Object> texts(ResultColumn column) {
    return row -> Strings.emptyToNull(column.cell(row).toString());
  }

  private IntFunction<@Nullable Object> estimates(String name, DataType type) {
    double[] cells = predictions.get().column(name).values();
    int target = model.indexOf(asked.target());
    return row -> values.value(model, target, cells[row], type);
  }

  private IntFunction<@Nullable Object> uncertainties(DataType type) {
    List<ResultColumn> columns = predictions.get().columns();
    IntFunction<@Nullable Object> kinds = texts(predictions.get().column("kind"));
    List<String> labels = model.columns().get(model.indexOf(asked.target())).stateNames();
    if (labels.isEmpty()) {
      IntFunction<@Nullable Object> low = estimates("low", type);
      IntFunction<@Nullable Object> high = estimates("high", type);
      return row -> RowFactory.create(null, low.apply(row), high.apply(row), kinds.apply(row));
    }
    return row -> {
      Map<String, Object> each = new LinkedHashMap<>();
      labels.forEach(label -> each.put(label, columns.get(1 + each.size()).cell(row)));
      return RowFactory.create(CollectionConverters.asScala(each), null, null, kinds.apply(row));
    };
  }
}
