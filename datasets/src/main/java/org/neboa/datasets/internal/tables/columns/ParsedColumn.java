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
import org.neboa.api.Spelling;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.ParsedNumber;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextColumn;

/**
 * A column's cells, its type, and each row's value. It copies the cells out with the types that
 * Parquet, JSON or a workbook gives them.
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
  /** A number that loses nothing as a float64 but its trailing zeros. */
  private static final Pattern REAL =
      Pattern.compile("-?(0|[1-9]\\d{0,14})\\.\\d++([eE][+-]?\\d\\d?)?");

  /** Writes a time as this file would, and gives a cell's exactly, which a tick may not. */
  record Times(DoubleFunction<String> writer, Function<DistinctCell, Cell> exact) {}

  ParsedColumn(TextColumn text, Column column, TextColumn.Values values, @Nullable Times times) {
    this(text, column, values, '.', "", Percentages.AS_WRITTEN, times);
  }

  ParsedColumn with(TextColumn.Values others) {
    return new ParsedColumn(text, column, others, decimal, shownMark, percentages, times);
  }

  /** A cell's number on the model's scale, before any threshold. */
  double number(DistinctCell cell) {
    return percentages.read(cell.number.value(decimal));
  }

  /** Whether it holds numbers, and not labels or times. */
  boolean isNumber() {
    return column.isNumeric() && times == null;
  }

  /** Each row's cell as written, except that numbers lose their commas. */
  public IntFunction<Cell> plain() {
    IntFunction<Cell> known = known();
    return row -> {
      Cell cell = known.apply(row);
      boolean hasComma = isNumber() && cell.text().contains(",") && !text.at(row).isBlank();
      return hasComma ? cell.spelled(Messages.number(number(text.at(row)))) : cell;
    };
  }

  /** Each row's cell, with each blank taken from a column of another table. */
  public IntFunction<Cell> filled(Table filled, int index, OptionalDouble threshold) {
    IntFunction<Cell> known = known();
    if (text.distinct().stream().noneMatch(DistinctCell::isBlank)) {
      return known;
    }
    Column source = filled.schema().columns().get(index);
    Spelling kept = filled.schema().layout().keptSpelling(source.name()).orElse(null);
    DoubleFunction<String> writer = writer(source, kept, threshold);
    StoredType around =
        text.distinct().stream().map(cell -> cell.type).reduce(StoredType.NONE, StoredType::and);
    return row -> {
      double value = filled.get(row, index);
      if (!text.at(row).isBlank() || Double.isNaN(value)) {
        return known.apply(row);
      }
      if (percentages != Percentages.AS_WRITTEN) {
        return percentages.cell(kept == null ? value : kept.round(value), decimal);
      }
      // A filled number has the value that its text shows, after any rounding or threshold.
      String fill = writer.apply(value);
      return source.isNumeric() && times == null
          ? among(around, cell(source, ParsedNumber.of(fill).value(decimal)).spelled(fill))
          : among(around, Cell.of(source, value, fill));
    };
  }

  /** With a kept spelling, a fill has its rounding, and its neighbours' unit and zeros. */
  private DoubleFunction<String> writer(
      Column source, @Nullable Spelling kept, OptionalDouble threshold) {
    if (times != null || !source.isNumeric()) {
      return times != null ? times.writer() : source::spell;
    }
    if (kept != null && !(source.hasStates() && threshold.isPresent())) {
      Spelling around = text.isEmpty() ? kept : Spellings.of(this, List.of());
      Spelling spelling =
          new Spelling(
              around.prefix(), around.suffix(), around.leastDecimals(), kept.mostDecimals(), "");
      return value -> spelling.spell(value).replace('.', decimal);
    }
    // If the file has grey levels, a bit is written as a level that reads back as that bit.
    double on = threshold.orElse(1);
    double off = on > 0 ? 0 : on - 1;
    return value ->
        Messages.number(source.hasStates() ? (value == 1 ? on : off) : value).replace('.', decimal);
  }

  /** Each row's cell, with numbers, times and labels as the model reads them. */
  private IntFunction<Cell> known() {
    if (percentages == Percentages.AS_WRITTEN) {
      return byRow(text, cell -> cell.isBlank() ? Cell.BLANK : known(cell));
    }
    return row -> {
      DistinctCell cell = text.at(row);
      Cell known = percentages.cell(cell.isBlank() ? Double.NaN : number(cell), decimal);
      return cell.isBlank() || !cell.type.isNumber() ? known.spelled(cell.text) : known;
    };
  }

  private Cell known(DistinctCell cell) {
    if (times != null) {
      return times.exact().apply(cell);
    }
    if (column.isNumeric()) {
      // A float64 would lose the last digits of a long whole number.
      boolean isLong = Cell.isWhole(cell.text) && Cells.isCode(cell.text);
      return isLong ? new Cell(StoredType.INTEGER, cell.text) : cell(column, number(cell));
    }
    return column.isBoolean() ? Cell.of(cell.number.value() == 1) : Cell.of(cell.label());
  }

  /** A column outside the model has numbers or truth values only if all its cells plainly are. */
  public static IntFunction<Cell> copied(TextColumn text) {
    text.requireReadable(", since it cannot be copied to the output");
    StoredType type =
        text.filled().map(ParsedColumn::plainType).reduce(StoredType.NONE, StoredType::and);
    if (type == StoredType.TEXT || NumberLikeCells.areVersions(text)) {
      return byRow(text, cell -> Cell.of(cell.label()));
    }
    Function<DistinctCell, Cell> plain =
        cell -> new Cell(plainType(cell), cell.text.toLowerCase(Locale.ROOT));
    return byRow(text, cell -> cell.isBlank() ? Cell.BLANK : plain.apply(cell));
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
    boolean takesReal = around != StoredType.INTEGER && REAL.matcher(fill.plain()).matches();
    boolean fits = takesReal || Cell.isWhole(fill.plain());
    return around.isNumber() && fits ? new Cell(around, fill.plain(), fill.text()) : fill;
  }

  /** A number of a column, which under a threshold need not be one of the column's values. */
  private static Cell cell(Column column, double value) {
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
        boolean isTyped = cell.type != StoredType.NONE;
        own = isTyped ? new Cell(cell.type, cell.text) : untyped.apply(cell).spelled(cell.text);
        if (cell.index >= 0) {
          known[cell.index] = own;
        }
      }
      return own;
    };
  }
}
