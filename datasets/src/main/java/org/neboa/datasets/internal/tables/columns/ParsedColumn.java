package org.neboa.datasets.internal.tables.columns;

import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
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
    Optional<Times> times) {
  /**
   * How a column of times is copied out.
   *
   * @param writer writes a value as this file would
   * @param exact a cell's time in full, which may be finer than the column's tick
   */
  public record Times(DoubleFunction<String> writer, Function<DistinctCell, Cell> exact) {}

  ParsedColumn(TextColumn text, Column column, TextColumn.Values values, Optional<Times> times) {
    this(text, column, values, '.', "", Percentages.AS_WRITTEN, times);
  }

  /** A column of labels, all of which are listed. */
  static ParsedColumn ofLabels(
      TextColumn text, Column column, ToDoubleFunction<DistinctCell> index) {
    return new ParsedColumn(text, column, text.values(index), Optional.empty());
  }

  /** A cell's number on the model's scale, before any threshold. */
  public double number(DistinctCell cell) {
    return percentages.read(cell.number.value(decimal));
  }
}
