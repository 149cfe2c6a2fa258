package org.neboa.internal.spark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;
import org.neboa.api.Column;
import org.neboa.api.FileLayout;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.TimeFormat;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Matching;
import org.neboa.datasets.internal.tables.TableReader;

/**
 * Reads a DataFrame's rows under a model's columns. Numbers and times are taken as they are, and
 * the rest goes through the reader of files, so that a label matches as it would there.
 */
final class RowReader {
  private final Schema model;
  private final SparkValues values;
  private final int[] sources;
  private final int[] textual;
  private final TableReader reader;

  /** The DataFrame may lack the column {@code optional}, which is then blank. */
  RowReader(StructType frame, Schema model, String optional, SparkValues values) {
    this.model = model;
    this.values = values;
    this.sources = locate(frame, model, optional);
    IntStream present = IntStream.range(0, sources.length).filter(i -> sources[i] >= 0);
    this.textual = present.filter(i -> !isDirect(i, frame.apply(sources[i]).dataType())).toArray();
    List<Column> columns = Arrays.stream(textual).mapToObj(model.columns()::get).toList();
    FileLayout layout = model.layout().withColumns(List.of(), List.of(), List.of());
    FileLayout plain = layout.withSpellings(layout.spellings(), false);
    TableReader any = new TableReader(TableFormat.DETECTED, note -> {});
    this.reader = columns.isEmpty() ? any : any.forModel(new Schema(columns, true, plain));
  }

  /** For each of the model's columns, its index in the DataFrame, or -1. */
  static int[] locate(StructType frame, Schema model, String optional) {
    int absent = optional.isEmpty() ? Matching.ABSENT : model.indexOf(optional);
    int[] sources = Matching.locate(model, List.of(frame.fieldNames()), absent);
    IntStream present = Arrays.stream(sources).filter(source -> source >= 0);
    present.forEach(source -> SparkValues.requireFlat(frame.fields()[source]));
    return sources;
  }

  int source(int column) {
    return sources[column];
  }

  /**
   * Reads the rows from number {@code first}, counted from 0, under the model's columns, widened to
   * hold any label or number that it has no place for. What such a cell means is for it to say.
   */
  Table read(List<Row> rows, long first) {
    double[][] cells = new double[model.width()][];
    List<Column> columns = new ArrayList<>(model.columns());
    if (textual.length > 0) {
      int[] from = Arrays.stream(textual).map(i -> sources[i]).toArray();
      List<String> names = Arrays.stream(textual).mapToObj(i -> columns.get(i).name()).toList();
      Table text = new FrameSource(names, from, rows, row -> first + row, values).readBy(reader);
      for (int at = 0; at < textual.length; at++) {
        columns.set(textual[at], text.schema().columns().get(at));
        cells[textual[at]] = text.column(at);
      }
    }
    for (int i = 0; i < cells.length; i++) {
      if (cells[i] == null) {
        cells[i] = new double[rows.size()];
        columns.set(i, readDirectly(i, rows, first, cells[i]));
      }
    }
    return Table.computed(model.withColumns(columns), rows.size(), (row, i) -> cells[i][row]);
  }

  private boolean isDirect(int index, DataType type) {
    Column column = model.columns().get(index);
    boolean hasCodes =
        model.layout().marks(column.name()).filter(own -> !own.blanks().isEmpty()).isPresent();
    boolean isPlain = column.isNumeric() && model.layout().threshold().isEmpty() && !hasCodes;
    boolean isTime = column.notation().time().isPresent();
    return isTime ? SparkValues.isTime(type) : isPlain && type instanceof NumericType;
  }

  private Column readDirectly(int index, List<Row> rows, long first, double[] cells) {
    Column column = model.columns().get(index);
    TimeFormat time = column.notation().time().orElse(null);
    for (int row = 0; row < rows.size(); row++) {
      Object value = sources[index] < 0 ? null : rows.get(row).get(sources[index]);
      double cell = time == null ? SparkValues.number(value) : values.ticks(value, time);
      if (Double.isInfinite(cell)) {
        throw new InputException(
            "row %s, column %s: %s is not a finite number; correct it or make it null"
                .formatted(first + row + 1, Messages.quoted(column.name()), cell));
      }
      if (!column.holds(cell)) {
        Column.Type wider = Column.Type.holding(DoubleStream.of(cell));
        column = new Column(column.name(), wider, List.of(), column.notation());
      }
      cells[row] = cell;
    }
    return column;
  }
}
