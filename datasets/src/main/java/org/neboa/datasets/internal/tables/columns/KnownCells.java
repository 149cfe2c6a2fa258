package org.neboa.datasets.internal.tables.columns;

import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.layout.Spelling;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.ParsedNumber;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextColumn;

/** Copies an input's cells out, with the types that Parquet, JSON or a workbook gives them. */
public final class KnownCells {
  /** A number that loses nothing as a float64 but its trailing zeros. */
  private static final Pattern REAL =
      Pattern.compile("-?(0|[1-9]\\d{0,14})\\.\\d++([eE][+-]?\\d\\d?)?");

  private KnownCells() {}

  /** A column of the model, as written, except that its numbers lose their commas. */
  public static IntFunction<Cell> plain(ParsedColumn parsed) {
    IntFunction<Cell> known = of(parsed);
    return row -> {
      Cell cell = known.apply(row);
      boolean hasComma =
          parsed.isNumber() && cell.text().contains(",") && !parsed.text().at(row).isBlank();
      return hasComma ? cell.spelled(Messages.number(parsed.number(parsed.text().at(row)))) : cell;
    };
  }

  /** A column of the model, with each blank taken from a column of another table. */
  public static IntFunction<Cell> filled(
      ParsedColumn own, Table filled, int index, OptionalDouble threshold) {
    IntFunction<Cell> known = of(own);
    if (own.text().distinct().stream().noneMatch(DistinctCell::isBlank)) {
      return known;
    }
    Column column = filled.schema().columns().get(index);
    Spelling kept = filled.schema().layout().keptSpelling(column.name()).orElse(null);
    DoubleFunction<String> writer = writer(own, column, kept, threshold);
    StoredType around =
        own.text().distinct().stream()
            .map(cell -> cell.type)
            .reduce(StoredType.NONE, StoredType::and);
    return row -> {
      if (!own.text().at(row).isBlank()) {
        return known.apply(row);
      }
      double value = filled.get(row, index);
      if (own.percentages() != Percentages.AS_WRITTEN) {
        return own.percentages().cell(kept == null ? value : kept.round(value), own.decimal());
      }
      // A filled number has the value that its text shows, after any rounding or threshold.
      String text = writer.apply(value);
      return column.isNumeric() && own.times() == null
          ? among(around, number(column, ParsedNumber.of(text).value(own.decimal())).spelled(text))
          : among(around, Cell.of(column, value, text));
    };
  }

  /**
   * With a kept spelling, a fill has its rounding, and the unit and zeros of the cells around it.
   */
  private static DoubleFunction<String> writer(
      ParsedColumn own, Column column, @Nullable Spelling kept, OptionalDouble threshold) {
    if (own.times() != null || !column.isNumeric()) {
      return own.times() != null ? own.times().writer() : column::spell;
    }
    if (kept != null && !(column.hasStates() && threshold.isPresent())) {
      Spelling around = own.text().isEmpty() ? kept : Spellings.of(own, List.of());
      Spelling spelling =
          new Spelling(
              around.prefix(), around.suffix(), around.leastDecimals(), kept.mostDecimals(), "");
      return value -> spelling.spell(value).replace('.', own.decimal());
    }
    // If the file has grey levels, a bit is written as a level that reads back as that bit.
    double on = threshold.orElse(1);
    double off = on > 0 ? 0 : on - 1;
    return value ->
        Messages.number(column.hasStates() ? (value == 1 ? on : off) : value)
            .replace('.', own.decimal());
  }

  /** Its numbers, times and labels are as the model reads them. */
  private static IntFunction<Cell> of(ParsedColumn parsed) {
    if (parsed.percentages() == Percentages.AS_WRITTEN) {
      return byRow(parsed.text(), cell -> cell.isBlank() ? Cell.BLANK : of(parsed, cell));
    }
    return row -> {
      DistinctCell cell = parsed.text().at(row);
      double value = cell.isBlank() ? Double.NaN : parsed.number(cell);
      Cell known = parsed.percentages().cell(value, parsed.decimal());
      return cell.isBlank() || !cell.type.isNumber() ? known.spelled(cell.text) : known;
    };
  }

  private static Cell of(ParsedColumn parsed, DistinctCell cell) {
    if (parsed.times() != null) {
      return parsed.times().exact().apply(cell);
    }
    if (parsed.column().isNumeric()) {
      // A float64 would lose the last digits of a long whole number.
      boolean isLong = Cell.isWhole(cell.text) && Cells.isCode(cell.text);
      return isLong
          ? new Cell(StoredType.INTEGER, cell.text)
          : number(parsed.column(), parsed.number(cell));
    }
    return parsed.column().isBoolean() ? Cell.of(cell.number.value() == 1) : Cell.of(cell.label());
  }

  /** Any other column. It has numbers or truth values only if all its cells plainly are so. */
  public static IntFunction<Cell> of(TextColumn text) {
    text.requireReadable(", since it cannot be copied to the output");
    boolean isText =
        text.filled().map(KnownCells::plainType).reduce(StoredType::and).orElse(StoredType.NONE)
                == StoredType.TEXT
            || NumberLikeCells.areVersions(text);
    if (isText) {
      return byRow(text, cell -> Cell.of(cell.label()));
    }
    return byRow(
        text,
        cell ->
            cell.isBlank()
                ? Cell.BLANK
                : new Cell(plainType(cell), cell.text.toLowerCase(Locale.ROOT)));
  }

  /** The value that fills a blank, in the type that the file gives the cells around it. */
  private static Cell among(StoredType around, Cell fill) {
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
  }

  /** A number of a column, which under a threshold need not be one of the column's values. */
  private static Cell number(Column column, double value) {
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
  private static IntFunction<Cell> byRow(TextColumn text, Function<DistinctCell, Cell> untyped) {
    Cell[] known = new Cell[text.distinct().size()];
    return row -> {
      DistinctCell cell = text.at(row);
      Cell own = cell.index < 0 ? null : known[cell.index];
      if (own == null) {
        own =
            cell.type == StoredType.NONE
                ? untyped.apply(cell).spelled(cell.text)
                : new Cell(cell.type, cell.text);
        if (cell.index >= 0) {
          known[cell.index] = own;
        }
      }
      return own;
    };
  }
}
