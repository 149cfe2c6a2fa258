package org.neboa.datasets.internal.tables.columns;

import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.neboa.api.Column;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextColumn;

/** Gives an input's cells the types with which they are written to Parquet, JSON or a workbook. */
public final class KnownCells {
  /** A number that loses nothing as a float64 but its trailing zeros. */
  private static final Pattern REAL =
      Pattern.compile("-?(0|[1-9]\\d{0,14})\\.\\d++([eE][+-]?\\d\\d?)?");

  private KnownCells() {}

  /** A column of the model. Its numbers, times and labels are as the model reads them. */
  public static IntFunction<Cell> of(ParsedColumn parsed) {
    if (parsed.percentages() != Percentages.AS_WRITTEN) {
      return row -> {
        DistinctCell cell = parsed.text().at(row);
        Cell known =
            parsed
                .percentages()
                .cell(cell.isBlank() ? Double.NaN : parsed.number(cell), parsed.decimal());
        return cell.isBlank() || !cell.type.isNumber() ? known.spelled(cell.text) : known;
      };
    }
    return byRow(
        parsed.text(),
        (row, cell) -> {
          if (cell.isBlank()) {
            return Cell.BLANK;
          }
          if (parsed.times().isPresent()) {
            return parsed.times().get().exact().apply(cell);
          }
          if (parsed.column().isNumeric()) {
            // A float64 would lose the last digits of a long whole number.
            return Cell.isWhole(cell.text) && Cells.isCode(cell.text)
                ? new Cell(StoredType.INTEGER, cell.text)
                : number(parsed.column(), parsed.number(cell));
          }
          double[] index = new double[1];
          parsed.values().accept(index, row);
          Cell label = Cell.of(parsed.column(), index[0], cell.text);
          return label.type() == StoredType.TEXT ? Cell.of(cell.label()) : label;
        });
  }

  /** Any other column. It has numbers or truth values only if all its cells plainly are so. */
  public static IntFunction<Cell> of(TextColumn text) {
    text.requireReadable(", since it cannot be copied to the output");
    boolean isText =
        text.filled().map(KnownCells::plainType).reduce(StoredType::and).orElse(StoredType.NONE)
                == StoredType.TEXT
            || NumberLikeCells.areVersions(text);
    return byRow(
        text,
        (row, cell) -> {
          if (isText || cell.isBlank()) {
            return isText ? Cell.of(cell.label()) : Cell.BLANK;
          }
          return new Cell(plainType(cell), cell.text.toLowerCase(Locale.ROOT));
        });
  }

  /** The value that fills a blank, in the type that the file gives the cells around it. */
  public static Function<Cell, Cell> fills(TextColumn text) {
    StoredType around =
        text.distinct().stream().map(cell -> cell.type).reduce(StoredType.NONE, StoredType::and);
    return fill -> {
      if (around.isTime() && fill.type().isTime() && fill.type() != StoredType.TIME) {
        OffsetDateTime moment = fill.moment();
        Optional<ZoneOffset> offset =
            Optional.of(moment.getOffset()).filter(any -> around == StoredType.INSTANT);
        boolean hasClock = around != StoredType.DATE || fill.type() != StoredType.DATE;
        return Cell.time(moment.toLocalDateTime(), true, hasClock, offset).spelled(fill.text());
      }
      if (fill.type().isTime() && (around == StoredType.TEXT || around.isNumber())) {
        return new Cell(Cell.isWhole(fill.text()) ? around : StoredType.TEXT, fill.text());
      }
      boolean fits =
          Cell.isWhole(fill.plain())
              || (around != StoredType.INTEGER && REAL.matcher(fill.plain()).matches());
      return around.isNumber() && fits ? new Cell(around, fill.plain(), fill.text()) : fill;
    };
  }

  /** A number of a column, which under a threshold need not be one of the column's values. */
  public static Cell number(Column column, double value) {
    boolean isWhole = column.type() != Column.Type.REAL && value == (double) (long) value;
    return isWhole ? Cell.of((long) value) : Cell.real(value);
  }

  private static StoredType plainType(DistinctCell cell) {
    if (cell.type != StoredType.NONE) {
      return cell.type;
    }
    if (cell.text.equalsIgnoreCase("true") || cell.text.equalsIgnoreCase("false")) {
      return StoredType.BOOLEAN;
    }
    if (Cell.isWhole(cell.text)) {
      return Cells.isCode(cell.text) ? StoredType.TEXT : StoredType.INTEGER;
    }
    return REAL.matcher(cell.text).matches() ? StoredType.REAL : StoredType.TEXT;
  }

  /** A cell keeps the file's own type, if it has one. Each listed cell is worked out once. */
  private static IntFunction<Cell> byRow(
      TextColumn text, BiFunction<Integer, DistinctCell, Cell> untyped) {
    Cell[] known = new Cell[text.distinct().size()];
    return row -> {
      DistinctCell cell = text.at(row);
      Cell own = cell.index < 0 ? null : known[cell.index];
      if (own == null) {
        own =
            cell.type == StoredType.NONE
                ? untyped.apply(row, cell).spelled(cell.text)
                : new Cell(cell.type, cell.text);
        if (cell.index >= 0) {
          known[cell.index] = own;
        }
      }
      return own;
    };
  }
}
