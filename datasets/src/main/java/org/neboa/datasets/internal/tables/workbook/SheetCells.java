package org.neboa.datasets.internal.tables.workbook;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.jspecify.annotations.Nullable;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.StoredType;

/**
 * What a sheet's cells hold. Their text has no type, since people store numbers and dates as text.
 * Days count from 1904 in the workbooks of the first Macintosh versions.
 */
record SheetCells(boolean isFrom1904, boolean isCalculated, List<Style> styles) {
  /** How a number is shown, with the sign of its currency or the empty string. */
  record Style(Look look, String currency) {}

  /** What a number's format shows. A date is only a number with such a format. */
  enum Look {
    NUMBER,
    PERCENT,
    DATE,
    CLOCK,
    BOTH
  }

  static final Cell UNCALCULATED =
      new Cell(
          StoredType.UNREADABLE,
          "this formula has never been calculated; open the workbook in a spreadsheet and save it");

  /** The digits of a result that Excel shows. Those after them are rounding error. */
  private static final MathContext SHOWN = new MathContext(15);

  private static final Pattern LITERAL =
      Pattern.compile("\"[^\"]*+\"|[\\\\_*].|\\[[^]]*+]|(?i)general|am/pm|e[+-]");
  private static final Pattern ELAPSED = Pattern.compile("(?i)\\[(h+|m+|s+)]");
  private static final Pattern CURRENCY = Pattern.compile("(?<![\\[_])\\p{Sc}");
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
  private static final double MILLIS_PER_DAY = 86_400_000;

  /** 31 December 9999. */
  private static final double LAST_DAY = 2_958_465;

  /** Excel counts a 29 February 1900, which did not exist, as day 60. */
  private static final int FALSE_LEAP_DAY = 60;

  static SheetCells of(ReadableWorkbook workbook, boolean isCalculated) {
    List<Style> styles = new ArrayList<>();
    for (String id : workbook.getFormats()) {
      int number = Integer.parseInt(requireNonNullElse(id, "0"));
      styles.add(style(number, workbook.getNumFmtIdToFormat().get(id)));
    }
    return new SheetCells(workbook.isDate1904(), isCalculated, styles);
  }

  /** A cell, from its type's code in the file and the text of its value. */
  Cell of(String type, @Nullable String value, int style, boolean isFormula) {
    // openpyxl leaves a formula's result empty, and XlsxWriter makes it 0.
    if (isFormula && (value == null || (!isCalculated && (value.isEmpty() || value.equals("0"))))) {
      return UNCALCULATED;
    }
    if (value == null || value.isEmpty()) {
      return Cell.BLANK;
    }
    Look look = style < styles.size() ? styles.get(style).look : Look.NUMBER;
    Cell cell =
        switch (type) {
          case "n" -> number(value, look, isFormula);
          case "b" -> Cell.of(value.equals("1") || value.equals("true"));
          case "d" -> iso(value.replaceFirst("Z$", ""), look);
          default -> Cell.text(StoredType.NONE, unescaped(value));
        };
    return cell.type().isNumber() && style < styles.size()
        ? new Cell(cell.type(), cell.plain(), cell.text(), styles.get(style).currency)
        : cell;
  }

  private static Cell iso(String value, Look look) {
    try {
      if (!value.contains("-")) {
        return time(
            LocalTime.parse(value.replace("T", "")).atDate(LocalDate.EPOCH), Look.CLOCK, false);
      }
      LocalDateTime time = LocalDateTime.parse(value.contains("T") ? value : value + "T00:00");
      return time(time, value.contains("T") ? look : Look.DATE, time.getYear() >= 1900);
    } catch (DateTimeParseException other) {
      return Cell.text(StoredType.NONE, value);
    }
  }

  private Cell number(String text, Look look, boolean isFormula) {
    if (look == Look.NUMBER && !isFormula && Cell.isWhole(text)) {
      return new Cell(StoredType.INTEGER, text);
    }
    double value =
        new BigDecimal(text.strip(), isFormula ? SHOWN : MathContext.UNLIMITED).doubleValue();
    if (look == Look.PERCENT) {
      return new Cell(StoredType.PERCENT, Cell.real(value).plain());
    }
    if (look == Look.NUMBER || value < 0 || value >= LAST_DAY + 1) {
      Cell real = Cell.real(value);
      return Cell.isWhole(real.plain()) ? new Cell(StoredType.INTEGER, real.plain()) : real;
    }
    LocalDate usual = LocalDate.of(1899, 12, value < FALSE_LEAP_DAY ? 31 : 30);
    LocalDate zero = isFrom1904 ? LocalDate.of(1904, 1, 1) : usual;
    LocalDateTime time =
        zero.atStartOfDay().plus(Math.round(value * MILLIS_PER_DAY), ChronoUnit.MILLIS);
    return time(time, look, value >= 1);
  }

  /** A format may hide a part of a time, which is kept unless it is nil. */
  private static Cell time(LocalDateTime time, Look look, boolean isPastDayZero) {
    boolean hasClock = look != Look.DATE || !time.toLocalTime().equals(LocalTime.MIDNIGHT);
    return Cell.time(time, look != Look.CLOCK || isPastDayZero, hasClock, Optional.empty());
  }

  private static Style style(int id, @Nullable String format) {
    if (format == null) {
      // These are the dates of East Asian versions, whose formats the file does not spell.
      boolean isDate = (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
      return new Style(isDate ? Look.DATE : Look.NUMBER, "");
    }
    Matcher sign = CURRENCY.matcher(format);
    return new Style(look(format), sign.find() ? sign.group() : "");
  }

  private static Look look(String format) {
    String letters = LITERAL.matcher(format).replaceAll("").toLowerCase(Locale.ROOT);
    if (letters.contains("%")) {
      return Look.PERCENT;
    }
    boolean hasClock = letters.contains("h") || letters.contains("s");
    boolean hasDate =
        letters.contains("y") || letters.contains("d") || (letters.contains("m") && !hasClock);
    if (ELAPSED.matcher(format).find() || !(hasDate || hasClock)) {
      return Look.NUMBER;
    }
    return hasDate && hasClock ? Look.BOTH : hasDate ? Look.DATE : Look.CLOCK;
  }

  private static String unescaped(String text) {
    Function<MatchResult, String> character =
        code -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16)));
    return text.contains("_x") ? ESCAPE.matcher(text).replaceAll(character) : text;
  }
}
