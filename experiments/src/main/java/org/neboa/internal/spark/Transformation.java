package org.neboa.internal.spark;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.collect.Iterators;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Matching;
import org.neboa.api.internal.binding.RowSubset;
import org.neboa.internal.verbs.ImputeVerb;
import org.neboa.internal.verbs.ModelContext;
import org.neboa.internal.verbs.PredictVerb;
import org.neboa.internal.verbs.Results;
import org.neboa.internal.verbs.RowVerb;
import org.neboa.internal.verbs.ScoreVerb;
import scala.jdk.javaapi.CollectionConverters;

/**
 * What {@code transform} adds to a DataFrame, and the fills that it makes there.
 *
 * @param columns the name of each column to add
 * @param fill {@code none}, {@code best} or {@code draw}
 * @param filled the columns to fill; with none, all
 * @param target the column to predict, or nothing
 */
public record Transformation(
    Map<Answer, String> columns,
    String fill,
    List<String> filled,
    String target,
    double falseAlarmRate,
    double interval,
    long seed)
    implements Serializable {
  /** A column that can be added. */
  public enum Answer {
    SCORE,
    KIND,
    ANOMALY,
    PREDICTION,
    UNCERTAINTY
  }

  private static final int BLOCK_CELLS = 100_000;

  /** The DataFrame's columns and then the added ones. Before a fit there is no model to check. */
  public StructType schema(StructType input, Optional<ModelFile> file) {
    Optional<Schema> model = file.map(own -> own.model().schema());
    model.ifPresent(own -> RowReader.locate(input, own, target));
    StructType output = input;
    for (Map.Entry<Answer, String> added : columns.entrySet()) {
      if (Stream.of(output.fieldNames()).anyMatch(added.getValue()::equalsIgnoreCase)) {
        throw new InputException(
            "the DataFrame already has a column %s; drop it, or give the new one another name"
                .formatted(Messages.quoted(added.getValue())));
      }
      output = output.add(added.getValue(), typeOf(added.getKey(), input, model));
    }
    return output;
  }

  private DataType typeOf(Answer answer, StructType input, Optional<Schema> model) {
    return switch (answer) {
      case SCORE -> DataTypes.DoubleType;
      case KIND -> DataTypes.StringType;
      case ANOMALY ->
          StructType.fromDDL(
              "score double, p_value double, flagged boolean, column string, expected string");
      case PREDICTION -> predictedType(input, model);
      case UNCERTAINTY ->
          StructType.fromDDL("probabilities map<string, double>")
              .add("low", predictedType(input, model))
              .add("high", predictedType(input, model))
              .add("kind", DataTypes.StringType);
    };
  }

  /** That of the target's column, except that a mean of any numbers is a double. */
  private DataType predictedType(StructType input, Optional<Schema> model) {
    List<String> names = List.of(input.fieldNames());
    int at =
        model.isPresent()
            ? RowReader.locate(input, model.get(), target)[model.get().indexOf(target)]
            : Matching.byName(List.of(target), names)[0];
    if (at == Matching.ABSENT && model.isEmpty()) {
      throw new InputException(Messages.unknown("column", target, names));
    }
    DataType type =
        at == Matching.ABSENT
            ? SparkValues.typeOf(model.orElseThrow(), model.orElseThrow().indexOf(target))
            : input.fields()[at].dataType();
    return type instanceof NumericType ? DataTypes.DoubleType : type;
  }

  public Dataset<Row> apply(Dataset<Row> frame, ModelFile file) {
    SparkSession spark = frame.sparkSession();
    StructType output = schema(frame.schema(), Optional.of(file));
    // What every task would refuse is refused here, at once.
    Table none = Table.blank(file.model().schema(), 0);
    if (columns.containsKey(Answer.ANOMALY)) {
      requireNonNull(file.model().anomalies(none, falseAlarmRate));
    }
    if (fills()) {
      requireNonNull(verb().fill(file.model().context(), none, 0));
    }
    Broadcast<ModelFile> sent = file.broadcast(spark.sparkContext());
    Task task = new Task(this, sent, frame.schema(), output, SparkValues.of(spark));
    if (!fills() || frame.isStreaming()) {
      MapPartitionsFunction<Row, Row> work = rows -> task.run(rows, 0);
      return withMetadata(
          frame.mapPartitions(work, Encoders.row(NumberedRows.byPosition(output))), output);
    }
    // Random draws go by a row's number.
    return spark.createDataFrame(new NumberedRows(frame).map(task::run), output);
  }

  /** An encoder drops the metadata in which Spark keeps ML attributes and watermarks. */
  private static Dataset<Row> withMetadata(Dataset<Row> plain, StructType type) {
    Column[] columns = new Column[type.size()];
    for (int i = 0; i < columns.length; i++) {
      StructField field = type.fields()[i];
      columns[i] = plain.col("c" + i).cast(field.dataType()).as(field.name(), field.metadata());
    }
    return plain.select(columns);
  }

  private boolean fills() {
    return !fill.equals("none");
  }

  private ImputeVerb verb() {
    return new ImputeVerb(fill.equals("draw"), seed, filled);
  }

  /** The work on one partition, which holds one block of rows at a time. */
  private record Task(
      Transformation asked,
      Broadcast<ModelFile> file,
      StructType input,
      StructType output,
      SparkValues values)
      implements Serializable {
    Iterator<Row> run(Iterator<Row> rows, long rowsBefore) {
      Schema model = file.value().model().schema();
      boolean takesAnyNumber = asked.columns.containsKey(Answer.ANOMALY) || !asked.target.isEmpty();
      Schema readAs = takesAnyNumber ? Binding.anyNumbers(model) : model;
      RowReader reader = new RowReader(input, readAs, asked.target, values);
      AtomicLong next = new AtomicLong(rowsBefore);
      int size = Math.max(256, Math.min(4096, Integer.highestOneBit(BLOCK_CELLS / input.size())));
      return Iterators.concat(
          Iterators.transform(
              Iterators.partition(rows, size),
              block -> answer(block, next.getAndAdd(block.size()), reader).iterator()));
    }

    private List<Row> answer(List<Row> block, long first, RowReader reader) {
      Table table = reader.read(block, first);
      ModelContext model = file.value().model().context();
      Schema schema = model.schema();
      Set<Answer> added = asked.columns.keySet();
      boolean density = added.contains(Answer.SCORE) || added.contains(Answer.KIND);
      RowVerb scoring =
          new ScoreVerb(density, false, 0, added.contains(Answer.ANOMALY), asked.falseAlarmRate);
      Supplier<RowVerb> predicting = () -> new PredictVerb(schema, asked.target, asked.interval);
      // Each verb runs once, when it is first needed.
      Supplier<Results> scores = located(first, () -> scoring.answer(model, table));
      Supplier<Results> predictions = located(first, () -> predicting.get().answer(model, table));
      Supplier<Table> filled = located(first, () -> asked.verb().fill(model, table, first));
      int target = asked.target.isEmpty() ? Matching.ABSENT : schema.indexOf(asked.target);
      List<Row> answered = new ArrayList<>();
      for (int row = 0; row < block.size(); row++) {
        List<@Nullable Object> cells =
            new ArrayList<>(CollectionConverters.asJava(block.get(row).toSeq()));
        for (Answer answer : added) {
          DataType type = output.fields()[cells.size()].dataType();
          cells.add(
              switch (answer) {
                case SCORE -> scores.get().cell("log_density", row);
                case KIND -> scores.get().cell("kind", row).toString();
                case ANOMALY -> anomaly(scores.get(), row);
                case PREDICTION ->
                    values.value(schema, target, predictions.get().value("prediction", row), type);
                case UNCERTAINTY ->
                    uncertainty(predictions.get(), row, schema, target, (StructType) type);
              });
        }
        for (int i = 0; asked.fills() && i < table.width(); i++) {
          int source = reader.source(i);
          boolean isBlank = source != Matching.ABSENT && Double.isNaN(table.get(row, i));
          if (isBlank && !Double.isNaN(filled.get().get(row, i))) {
            DataType type = input.fields()[source].dataType();
            cells.set(
                source, values.value(filled.get().schema(), i, filled.get().get(row, i), type));
          }
        }
        answered.add(RowFactory.create(cells.toArray()));
      }
      return answered;
    }

    private static <T> Supplier<T> located(long first, Supplier<T> work) {
      return Suppliers.memoize(() -> RowSubset.located(row -> first + row, work));
    }

    private static Row anomaly(Results found, int row) {
      return RowFactory.create(
          found.cell("anomaly_score", row),
          found.cell("p_value", row),
          found.cell("flagged", row),
          Strings.emptyToNull((String) found.cell("column", row)),
          Strings.emptyToNull((String) found.cell("expected", row)));
    }

    private Row uncertainty(Results found, int row, Schema model, int target, StructType type) {
      String kind = found.cell("kind", row).toString();
      List<String> labels = model.columns().get(target).stateNames();
      if (labels.isEmpty()) {
        DataType ends = type.apply("low").dataType();
        Object low = values.value(model, target, found.value("low", row), ends);
        Object high = values.value(model, target, found.value("high", row), ends);
        return RowFactory.create(null, low, high, kind);
      }
      List<Object> cells = found.row(row);
      Map<String, Object> each = new LinkedHashMap<>();
      labels.forEach(label -> each.put(label, cells.get(1 + each.size())));
      return RowFactory.create(CollectionConverters.asScala(each), null, null, kind);
    }
  }
}
