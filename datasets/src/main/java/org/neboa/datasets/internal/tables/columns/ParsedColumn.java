package org.neboa.datasets.internal.tables.columns;

import java.util.function.DoubleFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Column;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.TextColumn;

/**
 * A column's cells, its type, and each row's value.
 *
 * @param decimal the decimal mark, if the column is numeric
 * @param shownMark that mark if the file shows one, or else the empty string
 */
public record ParsedColumn(
    TextColumn text,
    Column column,
    TextColumn.Values values,
    char decimal,
    String shownMark,
    Percentages percentages,
    @Nullable Times times) {
  /**
   * Writes a time as this file would, and gives a cell's in full, which may be finer than a tick.
   */
  record Times(DoubleFunction<String> writer, Function<DistinctCell, Cell> exact) {}

  ParsedColumn(TextColumn text, Column column, TextColumn.Values values, @Nullable Times times) {
    this(text, column, values, '.', "", Percentages.AS_WRITTEN, times);
  }

  /** A cell's number on the model's scale, before any threshold. */
  double number(DistinctCell cell) {
    return percentages.read(cell.number.value(decimal));
  }

  /** Whether it holds numbers, and not labels or times. */
  boolean isNumber() {
    return column.isNumeric() && times == null;
  }
}
