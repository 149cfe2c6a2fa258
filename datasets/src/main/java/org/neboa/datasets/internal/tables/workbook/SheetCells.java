package org.neboa.datasets.internal.tables.workbook;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.CellType;
import org.jspecify.annotations.Nullable;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.StoredType;

/**
 * What a sheet's cells hold. Their text has no type, since people store numbers and dates as text.
 *
 * @param isFrom1904 whether days are counted as the first Macintosh versions did
 */
record SheetCells(boolean isFrom1904, boolean isCalculated, Map<String, Look> looks) {
  /** What a number's format shows. A date is only a number with such a format. */
  enum Look {
    NUMBER,
    DATE,
    CLOCK,
    BOTH
  }

  private static final Cell UNCALCULATED =
      new Cell(
          StoredType.UNREADABLE,
          "this formula has never been calculated; open the workbook in a spreadsheet and save it");

  /** The digits of a result that Excel shows. Those after them are rounding error. */
  private static final MathContext SHOWN = new MathContext(15);

  private static final Pattern LITERAL =
      Pattern.compile("\"[^\"]*+\"|[\\\\_*].|\\[[^]]*+]|(?i)general|am/pm|e[+-]");
  private static final Pattern ELAPSED = Pattern.compile("(?i)\\[(h+|m+|s+)]");
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
  private static final double MILLIS_PER_DAY = 86_400_000;

  /** 31 December 9999. */
  private static final double LAST_DAY = 2_958_465;

  /** Excel counts a 29 February 1900, which did not exist, as day 60. */
  private static final int FALSE_LEAP_DAY = 60;

  Cell of(org.dhatim.fastexcel.reader.@Nullable Cell cell) {
    if (cell == null) {
      return Cell.BLANK;
    }
    Object value = cell.getValue();
    boolean isFormula = cell.getType() == CellType.FORMULA && cell.getFormula() != null;
    // openpyxl leaves a formula's result empty, and XlsxWriter makes it 0.
    String raw = cell.getRawValue();
    if (isFormula && (raw == null || (!isCalculated && (raw.isEmpty() || raw.equals("0"))))) {
      return UNCALCULATED;
    }
    if (value instanceof BigDecimal number) {
      return number(
          (isFormula ? number.round(SHOWN) : number).doubleValue(),
          look(cell.getDataFormatId(), cell.getDataFormatString()));
    }
    if (value instanceof Boolean) {
      return Cell.of(value);
    }
    return value == null ? Cell.BLANK : Cell.text(StoredType.NONE, unescaped(value.toString()));
  }

  private Cell number(double value, Look look) {
    if (look == Look.NUMBER || value < 0 || value >= LAST_DAY + 1) {
      Cell real = Cell.real(value);
      return Cell.isWhole(real.plain()) ? new Cell(StoredType.INTEGER, real.plain()) : real;
    }
    LocalDate zero =
        isFrom1904
            ? LocalDate.of(1904, 1, 1)
            : LocalDate.of(1899, 12, value < FALSE_LEAP_DAY ? 31 : 30);
    LocalDateTime time =
        zero.atStartOfDay().plus(Math.round(value * MILLIS_PER_DAY), ChronoUnit.MILLIS);
    boolean hasClock = look != Look.DATE || !time.toLocalTime().equals(LocalTime.MIDNIGHT);
    return Cell.time(time, look != Look.CLOCK || value >= 1, hasClock, Optional.empty());
  }

  private Look look(@Nullable Integer id, @Nullable String format) {
    if (format != null) {
      return looks.computeIfAbsent(format, SheetCells::look);
    }
    // These built-in formats are the dates of East Asian versions, and the file does not spell
    // them.
    return id != null && ((id >= 27 && id <= 36) || (id >= 50 && id <= 58))
        ? Look.DATE
        : Look.NUMBER;
  }

  private static Look look(String format) {
    String letters = LITERAL.matcher(format).replaceAll("").toLowerCase(Locale.ROOT);
    boolean hasClock = letters.contains("h") || letters.contains("s");
    boolean hasDate =
        letters.contains("y") || letters.contains("d") || (letters.contains("m") && !hasClock);
    if (ELAPSED.matcher(format).find() || !(hasDate || hasClock)) {
      return Look.NUMBER;
    }
    return hasDate && hasClock ? Look.BOTH : hasDate ? Look.DATE : Look.CLOCK;
  }

  private static String unescaped(String text) {
    return text.contains("_x")
        ? ESCAPE
            .matcher(text)
            .replaceAll(
                code ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(code.group(1), 16))))
        : text;
  }
}
