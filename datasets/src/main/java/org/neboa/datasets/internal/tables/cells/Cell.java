package org.neboa.datasets.internal.tables.cells;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.regex.Pattern;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Spelling;
import org.neboa.api.TimeFormat;
import org.neboa.api.internal.Messages;

/**
 * A cell on its way from or to a file that has types.
 *
 * @param plain the value in its type's plain spelling, or the empty string for a blank
 * @param text how CSV writes it, which may have a unit, or a date in the user's own order
 * @param currency the sign that a workbook's format shows beside a number, or the empty string
 */
public record Cell(StoredType type, String plain, String text, String currency) {
  public static final Cell BLANK = new Cell(StoredType.NONE, "");
  public static final Cell NESTED =
      new Cell(StoredType.UNREADABLE, "this column is nested, with lists or records; flatten it");

  private static final Pattern WHOLE = Pattern.compile("0|-?[1-9]\\d{0,17}");

  public Cell(StoredType type, String plain) {
    this(type, plain, plain);
  }

  public Cell(StoredType type, String plain, String text) {
    this(type, plain, text, "");
  }

  /** A result: a cell, a number, a truth value, or anything else as text. */
  public static Cell of(Object value) {
    if (value instanceof Cell cell) {
      return cell;
    }
    if (value instanceof Double number) {
      return real(number);
    }
    if (value instanceof Integer || value instanceof Long) {
      return new Cell(StoredType.INTEGER, value.toString());
    }
    String text = value.toString();
    StoredType type = value instanceof Boolean ? StoredType.BOOLEAN : StoredType.TEXT;
    return text.isEmpty() ? BLANK : new Cell(type, text);
  }

  /** A table's cell. Its text is that of {@link Schema#spell}. */
  public static Cell of(Schema schema, int index, double value) {
    Column column = schema.columns().get(index);
    String text = schema.spell(index, value);
    boolean isReal = column.type() == Column.Type.REAL && column.notation().time().isEmpty();
    Spelling kept = isReal ? schema.layout().keptSpelling(column.name()).orElse(null) : null;
    return of(column, kept == null ? value : kept.round(value), text);
  }

  /** A value of a column, which CSV writes as {@code text}. */
  public static Cell of(Column column, double value, String text) {
    if (Double.isNaN(value)) {
      // A code such as -999 is a number, which every format can keep.
      boolean isNumber = column.isNumeric() && column.notation().time().isEmpty();
      double code = isNumber ? ParsedNumber.of(text).value() : value;
      boolean isKept = column.holds(code) && !Double.isNaN(code);
      return isKept ? of(column, code, text) : new Cell(StoredType.NONE, "", text);
    }
    if (!column.isNumeric()) {
      return column.isBoolean()
          ? new Cell(StoredType.BOOLEAN, Boolean.toString(value == 1), text)
          : new Cell(StoredType.TEXT, column.spell(value), text);
    }
    if (column.notation().time().isPresent()) {
      TimeFormat format = column.notation().time().get();
      boolean hasClock = format.ticksPerDay() > 1;
      return time(format.timeAt(value), format.hasDate(), hasClock, format.offset()).spelled(text);
    }
    if (column.notation().standIns().isPresent()) {
      boolean isInteger = column.notation().standIns().get().writesIntegers();
      return new Cell(isInteger ? StoredType.INTEGER : StoredType.TEXT, text);
    }
    boolean isWhole = column.type() != Column.Type.REAL && column.holds(value);
    return (isWhole ? of((long) value) : real(value)).spelled(text);
  }

  /** Text from a file, without the spaces around it, as a cell of CSV is read. */
  public static Cell text(StoredType type, String text) {
    return text.length() > Line.MAX_CELL_LENGTH
        ? new Cell(
            StoredType.UNREADABLE,
            "a cell passes the limit of " + Line.MAX_CELL_LENGTH + " characters; shorten it")
        : new Cell(type, text.replace('\u00a0', ' ').strip());
  }

  /** NaN is a blank. The digits are the fewest that read back exactly. */
  public static Cell real(double value) {
    if (Double.isNaN(value)) {
      return new Cell(StoredType.REAL, "");
    }
    boolean isWhole = value == Math.rint(value) && Math.abs(value) <= 0x1p53;
    boolean isSimple = isWhole || Double.isInfinite(value);
    return new Cell(
        StoredType.REAL, isSimple ? Messages.number(value) : NumberOutput.toString(value, true));
  }

  /** A date, a time of day or both. An offset counts only with both. */
  public static Cell time(
      LocalDateTime time, boolean hasDate, boolean hasClock, Optional<ZoneOffset> offset) {
    if (hasDate && !hasClock) {
      return new Cell(StoredType.DATE, time.toLocalDate().toString());
    }
    String clock = time.toLocalTime().toString();
    String withSeconds = clock.length() == "09:30".length() ? clock + ":00" : clock;
    if (!hasDate) {
      return new Cell(StoredType.TIME, withSeconds);
    }
    String both = time.toLocalDate() + " " + withSeconds;
    return offset.isEmpty()
        ? new Cell(StoredType.TIMESTAMP, both)
        : new Cell(StoredType.INSTANT, both + offset.get().getId().replace("Z", "+00:00"));
  }

  /** Whether text is the plain spelling of an integer. */
  public static boolean isWhole(String text) {
    return WHOLE.matcher(text).matches();
  }

  public boolean isBlank() {
    return plain.isEmpty();
  }

  /** The same value, which CSV writes in another way. */
  public Cell spelled(String other) {
    return new Cell(type, plain, other);
  }

  /** The value of a number. */
  public double number() {
    return Double.parseDouble(plain.replace("inf", "Infinity"));
  }

  /** The value of a date or time. A time of day falls on the first day of 1970. */
  public OffsetDateTime moment() {
    String iso = plain.replace(' ', 'T');
    return switch (type) {
      case DATE -> LocalDate.parse(iso).atStartOfDay().atOffset(ZoneOffset.UTC);
      case TIME -> LocalTime.parse(iso).atDate(LocalDate.EPOCH).atOffset(ZoneOffset.UTC);
      case TIMESTAMP -> LocalDateTime.parse(iso).atOffset(ZoneOffset.UTC);
      default -> OffsetDateTime.parse(iso);
    };
  }

  @Override
  public String toString() {
    return text;
  }
}
