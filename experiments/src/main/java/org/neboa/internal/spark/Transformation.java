package org.neboa.internal.spark;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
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
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.neboa.FittedModel;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Matching;
import org.neboa.api.internal.binding.RowSubset;
import org.neboa.internal.verbs.AnomalyVerb;
import org.neboa.internal.verbs.ImputeVerb;
import org.neboa.internal.verbs.RowVerb;
import org.neboa.internal.verbs.ScoreVerb;

/**
 * What {@code transform} adds to a DataFrame, and the fills that it makes there.
 *
 * @param columns the name of each column to add
 * @param fill {@code none}, {@code best} or {@code draw}
 * @param target the column to predict, or nothing
 */
public record Transformation(
    Map<Answer, String> columns,
    String fill,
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
    file.ifPresent(model -> RowReader.locate(input, model.model().schema(), target));
    StructType output = input;
    for (Map.Entry<Answer, String> added : columns.entrySet()) {
      if (Stream.of(output.fieldNames()).anyMatch(added.getValue()::equalsIgnoreCase)) {
        throw new InputException(
            "the DataFrame already has a column %s; drop it, or give the new one another name"
                .formatted(Messages.quoted(added.getValue())));
      }
      output =
          output.add(
              added.getValue(),
              AddedColumns.typeOf(added.getKey(), () -> predictedType(input, file)));
    }
    return output;
  }

  /** That of the target's column, except that a mean of any numbers is a double. */
  private DataType predictedType(StructType input, Optional<ModelFile> file) {
    Optional<Schema> model = file.map(own -> own.model().schema());
    int at =
        model
            .map(own -> RowReader.locate(input, own, target)[own.indexOf(target)])
            .orElseGet(() -> Matching.byName(List.of(target), List.of(input.fieldNames()))[0]);
    DataType type =
        at >= 0
            ? input.fields()[at].dataType()
            : model
                .map(own -> SparkValues.typeOf(own, own.indexOf(target)))
                .orElseThrow(
                    () ->
                        new InputException(
                            Messages.unknown("column", target, List.of(input.fieldNames()))));
    return type instanceof NumericType ? DataTypes.DoubleType : type;
  }

  public Dataset<Row> apply(Dataset<Row> frame, ModelFile file) {
    SparkSession spark = frame.sparkSession();
    StructType output = schema(frame.schema(), Optional.of(file));
    // What every task would refuse is refused here, at once.
    if (columns.containsKey(Answer.ANOMALY)) {
      requireNonNull(file.model().anomalies(Table.blank(file.model().schema(), 0), falseAlarmRate));
    }
    if (fills()) {
      requireNonNull(
          file.model().impute(Table.blank(file.model().schema(), 0), FittedModel.Fill.DRAW));
    }
    Task task =
        new Task(
            this,
            file.broadcast(spark.sparkContext()),
            frame.schema(),
            output,
            SparkValues.of(spark));
    if (!fills() || frame.isStreaming()) {
      Dataset<Row> answered =
          frame.mapPartitions(
              (MapPartitionsFunction<Row, Row>) rows -> task.run(rows, 0),
              Encoders.row(NumberedRows.byPosition(output)));
      return withMetadata(answered, output);
    }
    // Random draws go by a row's number.
    return spark.createDataFrame(new NumberedRows(frame).map(task::run), output);
  }

  /** An encoder drops the metadata in which Spark keeps ML attributes and watermarks. */
  private static Dataset<Row> withMetadata(Dataset<Row> plain, StructType type) {
    Column[] columns = new Column[type.size()];
    Arrays.setAll(
        columns,
        i ->
            plain
                .col(plain.columns()[i])
                .cast(type.fields()[i].dataType())
                .as(type.fields()[i].name(), type.fields()[i].metadata()));
    return plain.select(columns);
  }

  /** The verb that gives the scores, the anomalies or both. */
  RowVerb scoring() {
    return columns.containsKey(Answer.SCORE) || columns.containsKey(Answer.KIND)
        ? new ScoreVerb(columns.containsKey(Answer.ANOMALY), false, 0, falseAlarmRate)
        : new AnomalyVerb(falseAlarmRate);
  }

  private boolean fills() {
    return !fill.equals("none");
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
      RowReader reader =
          new RowReader(
              input, takesAnyNumber ? Binding.anyNumbers(model) : model, asked.target, values);
      AtomicLong next = new AtomicLong(rowsBefore);
      int size = Math.max(256, Math.min(4096, Integer.highestOneBit(BLOCK_CELLS / input.size())));
      return Iterators.concat(
          Iterators.transform(
              Iterators.partition(rows, size),
              block -> answer(block, next.getAndAdd(block.size()), reader).iterator()));
    }

    private List<Row> answer(List<Row> block, long first, RowReader reader) {
      Table table = reader.read(block, first);
      AddedColumns answers = new AddedColumns(asked, file.value().model().context(), table, values);
      List<IntFunction<@Nullable Object>> added = new ArrayList<>();
      for (Answer answer : asked.columns.keySet()) {
        DataType type = output.fields()[input.size() + added.size()].dataType();
        added.add(RowSubset.located(row -> first + row, () -> answers.of(answer, type)));
      }
      @Nullable Object[][] cells = new Object[block.size()][output.size()];
      for (int row = 0; row < cells.length; row++) {
        for (int i = 0; i < cells[row].length; i++) {
          cells[row][i] =
              i < input.size() ? block.get(row).get(i) : added.get(i - input.size()).apply(row);
        }
      }
      if (asked.fills() && table.hasBlanks()) {
        fill(cells, table, first, reader);
      }
      return Stream.of(cells).map(RowFactory::create).toList();
    }

    private void fill(@Nullable Object[][] cells, Table table, long first, RowReader reader) {
      ImputeVerb verb = new ImputeVerb(asked.fill.equals("draw"), asked.seed);
      Table filled =
          RowSubset.located(
              row -> first + row, () -> verb.fill(file.value().model().context(), table, first));
      for (int i = 0; i < table.width(); i++) {
        int source = reader.source(i);
        for (int row = 0; source >= 0 && row < cells.length; row++) {
          if (Double.isNaN(table.get(row, i))) {
            cells[row][source] =
                values.value(
                    filled.schema(), i, filled.get(row, i), input.fields()[source].dataType());
          }
        }
      }
    }
  }
}
