package org.neboa.api.internal.binding;

import static org.neboa.api.internal.binding.Matching.ABSENT;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Table;

/**
 * Rows under a model's columns, in its order and with its labels' indices. A column is widened for
 * the cells that the model has no place for: unseen labels follow the model's own, and a number
 * makes its column real. So a cell's {@link Mark} is read from its value.
 */
public final class Binding {
  /** What a cell is to the model. */
  public enum Mark {
    KNOWN,
    BLANK,
    /** The rows lack its column. */
    ABSENT,
    /** A label that the model lacks. */
    UNSEEN,
    /** A number that its column cannot hold, such as 2 among bits, or {@link #UNREADABLE}. */
    INVALID
  }

  /** Stands for a cell that is no number or time, in rows that were read to be checked. */
  public static final double UNREADABLE = -Double.MAX_VALUE;

  private final Schema model;
  private final Table all;
  private final int absent;

  /** The only columns whose cells can be unseen or invalid. */
  private final int[] widened;

  private Binding(Schema model, Table all, int absent) {
    this(model, all, absent, column -> false);
  }

  private Binding(Schema model, Table all, int absent, IntPredicate mayBeUnreadable) {
    this.model = model;
    this.all = all;
    this.absent = absent;
    IntPredicate isWidened = i -> !all.schema().columns().get(i).equals(model.columns().get(i));
    this.widened =
        IntStream.range(0, model.width()).filter(isWidened.or(mayBeUnreadable)).toArray();
  }

  /** For rows that may have {@link #UNREADABLE} cells. */
  public static Binding ofAnyCells(Schema model, Table rows) {
    Table all = of(model, rows).all;
    return new Binding(model, all, ABSENT, i -> all.known(i).anyMatch(x -> x == UNREADABLE));
  }

  public static Binding of(Schema model, Table rows) {
    return of(model, rows, ABSENT);
  }

  /** The rows may lack a classifier's label. */
  public static Binding of(Model model, Table rows) {
    return of(model.schema(), rows, Classifier.labelOf(model).orElse(ABSENT));
  }

  /** The rows may lack the column at the index {@code optional}. */
  public static Binding of(Schema model, Table rows, int optional) {
    return rows.schema().equals(model)
        ? new Binding(model, rows.alignedTo(model), ABSENT)
        : of(model, rows, Matching.locate(model, rows.schema(), optional));
  }

  private static Binding of(Schema model, Table rows, int[] sources) {
    List<Column> columns = new ArrayList<>(model.columns());
    int absent = ABSENT;
    for (int i = 0; i < sources.length; i++) {
      if (sources[i] == ABSENT) {
        absent = i;
      } else {
        columns.set(i, widened(columns.get(i), rows.schema().columns().get(sources[i])));
      }
    }
    Schema wide = model.withColumns(columns);
    Table all =
        absent == ABSENT
            ? rows.alignedTo(wide)
            : Tables.map(rows, wide, Recoding.of(rows, wide, sources, rows.isLarge()));
    return new Binding(model, all, absent);
  }

  /** One column counts as absent, whether the rows have it or not. */
  public static Binding ignoring(Schema model, Table rows, int column) {
    int[] sources = Matching.locate(model, rows.schema(), column);
    sources[column] = ABSENT;
    return of(model, rows, sources);
  }

  /** A model's columns, as a reader must be given them so that it refuses no number. */
  public static Schema anyNumbers(Schema model) {
    boolean binarized = model.layout().threshold().isPresent();
    return model.map(
        own -> own.isNumeric() && !(binarized && own.hasStates()) ? own.asReal() : own);
  }

  private static Column widened(Column own, Column theirs) {
    if (own.isNumeric()) {
      return theirs.isNumeric() && theirs.type().compareTo(own.type()) > 0 ? own.asReal() : own;
    }
    if (!theirs.hasStates() || theirs.labels().equals(own.labels())) {
      return own;
    }
    Set<String> labels = new LinkedHashSet<>(own.labels());
    return labels.addAll(theirs.stateNames())
        ? new Column(own.name(), Column.Type.CATEGORICAL, List.copyOf(labels), own.notation())
        : own;
  }

  /** The model's own schema. */
  public Schema schema() {
    return model;
  }

  public int rows() {
    return all.rows();
  }

  /** The index of the column that the rows lack, or {@link Matching#ABSENT}. */
  public int absent() {
    return absent;
  }

  /** Every cell, under the widened columns. */
  public Table all() {
    return all;
  }

  /** Under the model's own schema, with a blank for each cell that is unseen or invalid. */
  public Table known() {
    Table.Cells cells = (row, i) -> mark(row, i) == Mark.KNOWN ? all.get(row, i) : Double.NaN;
    return widened.length == 0 ? all : Tables.map(all, model, cells);
  }

  /** These rows with a blank for each invalid cell. */
  public Binding valid() {
    if (Arrays.stream(widened).noneMatch(i -> model.columns().get(i).isNumeric())) {
      return this;
    }
    Table.Cells cells = (row, i) -> mark(row, i) == Mark.INVALID ? Double.NaN : all.get(row, i);
    return new Binding(model, Tables.map(all, withOwnNumbers(), cells), absent);
  }

  /** These rows, with numbers under the model's types. Throws at the first invalid cell. */
  public Binding requireValid() {
    return widened.length == 0 ? this : new Binding(model, all.alignedTo(withOwnNumbers()), absent);
  }

  /** The rows at these indices, in that order. */
  public Binding select(int... rows) {
    return with(all.selectRows(rows));
  }

  /** Other rows under the same widened columns. */
  public Binding with(Table rows) {
    return new Binding(model, rows, absent, i -> Arrays.binarySearch(widened, i) >= 0);
  }

  public Mark mark(int row, int column) {
    double value = all.get(row, column);
    if (Double.isNaN(value)) {
      return column == absent ? Mark.ABSENT : Mark.BLANK;
    }
    Column own = model.columns().get(column);
    return own.holds(value) && (value != UNREADABLE || Arrays.binarySearch(widened, column) < 0)
        ? Mark.KNOWN
        : own.isNumeric() ? Mark.INVALID : Mark.UNSEEN;
  }

  /** How many of a row's cells are {@link Mark#UNSEEN}, or how many are {@link Mark#INVALID}. */
  public int count(int row, Mark mark) {
    int count = 0;
    for (int column : widened) {
      count += mark(row, column) == mark ? 1 : 0;
    }
    return count;
  }

  /** Whether any row has such a cell. */
  public boolean has(Mark mark) {
    return widened.length > 0 && IntStream.range(0, rows()).anyMatch(row -> count(row, mark) > 0);
  }

  private Schema withOwnNumbers() {
    List<Column> columns = new ArrayList<>(all.schema().columns());
    for (int i : widened) {
      if (columns.get(i).isNumeric()) {
        columns.set(i, model.columns().get(i));
      }
    }
    return model.withColumns(columns);
  }
}
