package org.neboa.internal.verbs;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import org.neboa.api.Column;
import org.neboa.api.Kind;
import org.neboa.api.Schema;
import org.neboa.datasets.internal.tables.cells.Cell;

/**
 * What a verb says of a batch of rows, in typed columns. As in a table, a value is a number or a
 * label's index, and NaN is a blank.
 */
public final class Results {
  private static final List<Kind> KINDS = List.of(Kind.values());

  /** Its type turns a value into what a writer takes. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
  private record Typed(double[] values, DoubleFunction<Object> type) {
    Object cell(int row) {
      return Double.isNaN(values[row]) ? "" : type.apply(values[row]);
    }
  }

  private final int rows;
  private final Map<String, Typed> columns = new LinkedHashMap<>();

  public Results(int rows) {
    this.rows = rows;
  }

  public List<String> names() {
    return List.copyOf(columns.keySet());
  }

  public double value(String name, int row) {
    return requireNonNull(columns.get(name)).values[row];
  }

  public Object cell(String name, int row) {
    return requireNonNull(columns.get(name)).cell(row);
  }

  public List<Object> row(int row) {
    List<Object> cells = new ArrayList<>(columns.size());
    columns.values().forEach(column -> cells.add(column.cell(row)));
    return cells;
  }

  public Results add(String name, IntToDoubleFunction value, DoubleFunction<Object> type) {
    double[] values = new double[rows];
    Arrays.setAll(values, value);
    columns.put(name, new Typed(values, type));
    return this;
  }

  public Results numbers(String name, IntToDoubleFunction value) {
    return add(name, value, number -> number);
  }

  Results labels(String name, IntToDoubleFunction index, List<?> labels) {
    return add(name, index, label -> labels.get((int) label));
  }

  Results kinds(IntFunction<Kind> kind) {
    return labels("kind", row -> KINDS.indexOf(kind.apply(row)), KINDS);
  }

  /** The type of a column's estimates: its labels or times, or numbers with all their digits. */
  static DoubleFunction<Object> estimates(Schema model, int index) {
    Column column = model.columns().get(index);
    boolean isNumber = !column.hasStates() && column.notation().time().isEmpty();
    return value -> isNumber ? (Object) value : Cell.of(model, index, Math.rint(value));
  }
}
