package org.neboa.datasets.internal.tables.columns;

import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.neboa.api.Column;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextColumn.DistinctCell;

/** A column's text, its type, and the value of each distinct cell. */
public final class ParsedColumn {
  public final TextColumn text;
  public final Column column;

  /** The decimal mark, if the column is numeric. */
  public final char decimal;

  /** For a column of times, writes a value as this file would. */
  public final Optional<DoubleFunction<String>> timeWriter;

  /** For a column of times, a cell's time in full, which may be finer than the column's tick. */
  public final Optional<Function<DistinctCell, Cell>> exactTime;

  public final Percentages percentages;

  /** The decimal mark if the file shows one, or else the empty string. */
  final String shownMark;

  private final double[] values;

  /** A column of labels. */
  ParsedColumn(TextColumn text, Column column, ToDoubleFunction<DistinctCell> value) {
    this(text, column, '.', "", Percentages.AS_WRITTEN, value);
  }

  ParsedColumn(
      TextColumn text,
      Column column,
      char decimal,
      String shownMark,
      Percentages percentages,
      ToDoubleFunction<DistinctCell> value) {
    this(text, column, decimal, shownMark, percentages, value, Optional.empty(), Optional.empty());
  }

  ParsedColumn(
      TextColumn text,
      Column column,
      ToDoubleFunction<DistinctCell> ticks,
      DoubleFunction<String> timeWriter,
      Function<DistinctCell, Cell> exactTime) {
    this(
        text,
        column,
        '.',
        "",
        Percentages.AS_WRITTEN,
        ticks,
        Optional.of(timeWriter),
        Optional.of(exactTime));
  }

  private ParsedColumn(
      TextColumn text,
      Column column,
      char decimal,
      String shownMark,
      Percentages percentages,
      ToDoubleFunction<DistinctCell> value,
      Optional<DoubleFunction<String>> timeWriter,
      Optional<Function<DistinctCell, Cell>> exactTime) {
    this.exactTime = exactTime;
    this.timeWriter = timeWriter;
    this.text = text;
    this.column = column;
    this.decimal = decimal;
    this.shownMark = shownMark;
    this.percentages = percentages;
    this.values =
        text.distinct().stream()
            .mapToDouble(cell -> cell.isBlank() ? Double.NaN : value.applyAsDouble(cell))
            .toArray();
  }

  /** A cell's number on the model's scale, before any threshold. */
  public double number(DistinctCell cell) {
    return percentages.read(cell.number.value(decimal));
  }

  public double at(int row) {
    return values[text.indexAt(row)];
  }
}
