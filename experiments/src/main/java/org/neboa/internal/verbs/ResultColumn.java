package org.neboa.internal.verbs;

import java.util.List;
import java.util.function.IntFunction;
import org.neboa.api.Column;
import org.neboa.api.Kind;
import org.neboa.api.Schema;
import org.neboa.datasets.internal.tables.cells.Cell;

/**
 * One column of a verb's results. As in a table, a value is a number or a label's index, and NaN is
 * a blank.
 *
 * @param types with {@code index}, the column whose type and spelling the values have
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record ResultColumn(String name, double[] values, Schema types, int index) {
  private static final Schema NUMBER = Schema.of(Column.real("number"));
  private static final Schema FLAG =
      Schema.of(new Column("flag", Column.Type.BINARY, List.of("false", "true")));
  private static final List<Kind> KINDS = List.of(Kind.values());
  private static final Schema KIND = labelled(KINDS.stream().map(Kind::toString).toList());

  static ResultColumn numbers(String name, double[] values) {
    return new ResultColumn(name, values, NUMBER, 0);
  }

  /** The values are 0 and 1. */
  static ResultColumn flags(String name, double[] values) {
    return new ResultColumn(name, values, FLAG, 0);
  }

  static ResultColumn kinds(int rows, IntFunction<Kind> kind) {
    return new ResultColumn(
        "kind", Results.values(rows, row -> KINDS.indexOf(kind.apply(row))), KIND, 0);
  }

  public static ResultColumn labels(String name, double[] values, List<String> labels) {
    return new ResultColumn(name, values, labelled(labels), 0);
  }

  /** Estimates of a model's column: its labels or times, or numbers with all their digits. */
  static ResultColumn estimates(String name, double[] values, Schema model, int index) {
    Column column = model.columns().get(index);
    return column.hasStates() || column.notation().time().isPresent()
        ? new ResultColumn(name, values, model, index)
        : numbers(name, values);
  }

  /** One value, as a writer takes it. */
  public Object cell(int row) {
    double value = values[row];
    Column type = types.columns().get(index);
    if (Double.isNaN(value)) {
      return "";
    }
    if (type.type() == Column.Type.REAL && type.notation().time().isEmpty()) {
      return value;
    }
    return type.isNumeric() || type.isBoolean()
        ? Cell.of(types, index, Math.rint(value))
        : type.spell(value);
  }

  /** One value of the column {@code kind}. */
  public Kind kind(int row) {
    return KINDS.get((int) values[row]);
  }

  /** Flags as 0 and 1, which a spreadsheet can add up. Any other column stays as it is. */
  public ResultColumn withFlagsAsNumbers() {
    return types.equals(FLAG) ? new ResultColumn(name, values, Schema.binary(1), 0) : this;
  }

  private static Schema labelled(List<String> labels) {
    return Schema.of(Column.categorical("label", labels));
  }
}
