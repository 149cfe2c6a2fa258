package org.neboa.internal.verbs;

import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.IntFunction;
import org.neboa.api.Column;
import org.neboa.api.Kind;
import org.neboa.api.Schema;
import org.neboa.datasets.internal.tables.cells.Cell;

/**
 * One column of a verb's results. As in a table, a value is a number or a label's index, and NaN is
 * a blank.
 *
 * @param cells turns a value into what a writer takes
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record ResultColumn(String name, Type type, double[] values, DoubleFunction<Object> cells) {
  private static final List<Kind> KINDS = List.of(Kind.values());

  /** What the values stand for. */
  public enum Type {
    NUMBER,
    FLAG,
    LABEL,
    /** A label or a time of one of the model's columns. */
    MODEL_CELL
  }

  static ResultColumn numbers(String name, double[] values) {
    return new ResultColumn(name, Type.NUMBER, values, value -> value);
  }

  static ResultColumn flags(String name, double[] values) {
    return new ResultColumn(name, Type.FLAG, values, value -> value == 1);
  }

  public static ResultColumn labels(String name, double[] values, List<?> labels) {
    return new ResultColumn(name, Type.LABEL, values, value -> labels.get((int) value));
  }

  static ResultColumn kinds(int rows, IntFunction<Kind> kind) {
    return labels("kind", Results.values(rows, row -> KINDS.indexOf(kind.apply(row))), KINDS);
  }

  /** Estimates of a model's column: its labels or times, or numbers with all their digits. */
  static ResultColumn estimates(String name, double[] values, Schema model, int index) {
    Column column = model.columns().get(index);
    return column.hasStates() || column.notation().time().isPresent()
        ? new ResultColumn(
            name, Type.MODEL_CELL, values, value -> Cell.of(model, index, Math.rint(value)))
        : numbers(name, values);
  }

  public Object cell(int row) {
    return Double.isNaN(values[row]) ? "" : cells.apply(values[row]);
  }

  /** Flags as 0 and 1, which a spreadsheet can add up. Any other column stays as it is. */
  public ResultColumn withFlagsAsNumbers() {
    return type == Type.FLAG
        ? new ResultColumn(name, Type.NUMBER, values, value -> (int) value)
        : this;
  }
}
