package org.neboa.datasets.internal.tables.cells;

import static java.util.Objects.requireNonNull;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.neboa.api.TableFormat.DateOrder;
import org.neboa.api.TimeFormat;

/**
 * A cell that has the shape of a date, a time of day or both. It may still name no real moment, and
 * the order of a date's numbers may be open.
 */
@SuppressWarnings("EnumOrdinal") // Arrays by ordinal keep each of a million parsed cells small.
public final class ParsedTime {
  private static final int MAX_LENGTH = 64;
  private static final int FIELDS = Field.values().length;
  private static final List<String> MONTHS =
      List.of("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec");

  /** The pieces that a cell may have. In {@link #SHAPES}, each is written as its name in braces. */
  public enum Field {
    WEEKDAY("(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"),
    YEAR("\\d{4}|\\d\\d"),
    MONTH("\\d\\d?"),
    NAME(
        "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"),
    DAY("\\d\\d?"),
    ORDINAL("st|nd|rd|th"),
    /** The first two numbers of a date such as 01/02/2024, whose meaning depends on the order. */
    FIRST("\\d\\d?"),
    SECOND("\\d\\d?"),
    HOUR("\\d\\d?"),
    MINUTES("\\d\\d"),
    SECONDS("\\d\\d"),
    FRACTION("\\d{1,9}"),
    HALF("[ap]m|[ap]\\.m\\."),
    ZONE("z|utc|gmt|(?:utc|gmt)?[+-]\\d\\d(?::?\\d\\d)?");

    private final String regex;

    Field(String regex) {
      this.regex = regex;
    }
  }

  private static final String CLOCK =
      "{HOUR}(?::{MINUTES}(?::{SECONDS}(?:[.,]{FRACTION})?)?|(?= ?[ap]\\.?m))(?: ?{HALF})?(?: ?{ZONE})?";
  private static final String THEN_CLOCK = "(?:(?:[t_]|,? {1,2}| at | - )" + CLOCK + ")?";
  private static final String WEEKDAY = "(?:{WEEKDAY}\\.?,? )?";
  private static final String LONG_YEAR = "(?=\\d{4}){YEAR}";
  private static final String RECENT_YEAR = "(?=(?:1[89]|2[01])\\d\\d){YEAR}";

  private static final List<Shape> SHAPES =
      Stream.of(
              LONG_YEAR + "[-/. ]{MONTH}[-/. ]{DAY}" + THEN_CLOCK,
              WEEKDAY + "{FIRST}(?:[-/. ]|\\. ){SECOND}(?:[-/. ]|\\. ){YEAR}" + THEN_CLOCK,
              CLOCK,
              RECENT_YEAR + "[-/](?=\\d\\d){MONTH}",
              "{MONTH}[-/]" + RECENT_YEAR,
              WEEKDAY + "{DAY}{ORDINAL}?\\.?[-/ ]?{NAME}\\.?,?[-/ ]?{YEAR}" + THEN_CLOCK,
              WEEKDAY + "{NAME}\\.?[-/ ] ?{DAY}{ORDINAL}?(?:,? |[-/,]){YEAR}" + THEN_CLOCK,
              LONG_YEAR + "[-/. ]{NAME}(?:[-/. ]{DAY}" + THEN_CLOCK + ")?",
              "{NAME}\\.?,?[-/ ]" + LONG_YEAR,
              WEEKDAY + "{NAME}  ?{DAY} " + CLOCK + " " + LONG_YEAR,
              "(?=\\d{8}t\\d{4})"
                  + LONG_YEAR
                  + "{MONTH}{DAY}t{HOUR}{MINUTES}(?:{SECONDS}(?:[.,]{FRACTION})?)?{ZONE}?",
              "(?=(?:\\d{6}|\\d{8}|\\d{12}|\\d{14})(?:\\.0)?$)"
                  + LONG_YEAR
                  + "{MONTH}(?:{DAY}(?:{HOUR}{MINUTES}{SECONDS}?)?)?(?:\\.0)?",
              "{NAME}[-/ ]{YEAR}")
          .map(Shape::of)
          .toList();

  /** The last shapes are also numbers or labels, so they count only in a column known for times. */
  private static final int ONLY_IF_DECLARED = 2;

  /** A regular expression whose groups are these fields, in order. */
  private record Shape(Pattern pattern, List<Field> fields) {
    static Shape of(String template) {
      List<Field> fields = new ArrayList<>();
      Matcher names = Pattern.compile("\\{([A-Z]+)}").matcher(template);
      names.results().forEach(name -> fields.add(Field.valueOf(name.group(1))));
      UnaryOperator<String> group = name -> "(" + Field.valueOf(name).regex + ")";
      String regex = names.replaceAll(name -> Matcher.quoteReplacement(group.apply(name.group(1))));
      return new Shape(Pattern.compile(regex, Pattern.CASE_INSENSITIVE), fields);
    }
  }

  private final char[] text;
  private final List<Field> fields;
  private final int firstYear;

  // Where each field starts and ends, by its ordinal. One that the cell lacks is empty.
  private final byte[] starts;
  private final byte[] ends;

  // The month that has a name, from 1; and the hours that a time after noon adds.
  private final int namedMonth;
  private final int afternoon;

  private ParsedTime(char[] text, List<Field> fields, byte[] starts, byte[] ends, int firstYear) {
    this.text = text;
    this.fields = fields;
    this.starts = starts;
    this.ends = ends;
    this.firstYear = firstYear;
    String name = get(Field.NAME).toLowerCase(Locale.ROOT);
    namedMonth = name.isEmpty() ? 0 : MONTHS.indexOf(name.substring(0, 3)) + 1;
    afternoon = has(Field.HALF) && get(Field.HALF).regionMatches(true, 0, "p", 0, 1) ? 12 : 0;
  }

  /** Parses a cell. If {@code declared}, its column is known to hold times. */
  public static Optional<ParsedTime> of(String cell, boolean declared) {
    if (cell.length() > MAX_LENGTH || cell.chars().noneMatch(TextForm::isDigit)) {
      return Optional.empty();
    }
    String text = cell.replace('\u202f', ' ');
    for (Shape shape : SHAPES.subList(0, SHAPES.size() - (declared ? 0 : ONLY_IF_DECLARED))) {
      Matcher match = shape.pattern.matcher(text);
      if (match.matches()) {
        byte[] starts = new byte[FIELDS];
        byte[] ends = new byte[FIELDS];
        for (int i = 0; i < shape.fields.size(); i++) {
          starts[shape.fields.get(i).ordinal()] = (byte) Math.max(0, match.start(i + 1));
          ends[shape.fields.get(i).ordinal()] = (byte) Math.max(0, match.end(i + 1));
        }
        int year = TimeFormat.USUAL_FIRST_YEAR;
        return Optional.of(new ParsedTime(text.toCharArray(), shape.fields, starts, ends, year));
      }
    }
    return Optional.empty();
  }

  /** The same cell, with a two-digit year in the hundred years from this one. */
  public ParsedTime from(int year) {
    return year == firstYear ? this : new ParsedTime(text, fields, starts, ends, year);
  }

  /** Becomes another cell of its own form, which needs no pattern to be matched again. */
  public ParsedTime overwritten(Form form, long digits) {
    ((TextForm) form).spell(digits, text);
    return this;
  }

  /** Whether its least and greatest digits are its earliest and latest time, on one clock. */
  boolean isPlainIso() {
    boolean isYearFirst = starts[Field.YEAR.ordinal()] == 0 && !has(Field.NAME);
    return (!has(Field.YEAR) || isYearFirst) && !has(Field.ZONE) && !has(Field.HALF);
  }

  /** Notes the parts from which a column's order, century and format follow. True for a new one. */
  boolean addPartsTo(BitSet seen) {
    int hour = has(Field.HALF) ? number(Field.HOUR, 0) : 0;
    return isNew(seen, 0, 100 * number(Field.FIRST, 0) + number(Field.SECOND, 0))
        || isNew(seen, 1, number(Field.YEAR, 0))
        || isNew(seen, 2, number(Field.FRACTION, 0) > 0 ? hour + 100 : hour)
        || isNew(seen, isBehindUtc() ? 3 : 4, number(Field.ZONE, 0));
  }

  private static boolean isNew(BitSet seen, int part, int value) {
    boolean isNew = !seen.get(10_000 * part + value);
    seen.set(10_000 * part + value);
    return isNew;
  }

  public boolean has(Field field) {
    return ends[field.ordinal()] > 0;
  }

  public boolean hasDay() {
    return has(Field.DAY) || has(Field.FIRST);
  }

  /** A field as it is written, or the empty string. */
  public String get(Field field) {
    return new String(text, starts[field.ordinal()], length(field));
  }

  /** The cell with each field, and each piece of text between two, replaced. */
  public String rewritten(Function<Field, String> field, UnaryOperator<String> between) {
    StringBuilder result = new StringBuilder();
    int end = 0;
    for (Field each : fields) {
      if (has(each)) {
        result.append(between.apply(new String(text, end, starts[each.ordinal()] - end)));
        result.append(field.apply(each));
        end = ends[each.ordinal()];
      }
    }
    return result.toString();
  }

  /** The field of this cell that holds its year, month or day, if its numbers are in this order. */
  public Field holding(Field wanted, DateOrder order) {
    if (!has(Field.FIRST)) {
      return wanted;
    }
    Field first =
        order == DateOrder.DMY ? Field.DAY : order == DateOrder.MDY ? Field.MONTH : Field.YEAR;
    Field second = order == DateOrder.MDY ? Field.DAY : Field.MONTH;
    return wanted == first ? Field.FIRST : wanted == second ? Field.SECOND : Field.YEAR;
  }

  /** The time on the cell's own clock, if there is such a time. With no date, it is in 1970. */
  public Optional<LocalDateTime> time(DateOrder order) {
    int hour = number(Field.HOUR, 0);
    if (has(Field.HALF) && hour > 12) {
      return Optional.empty();
    }
    int nanos = number(Field.FRACTION, 0) * (int) Form.TENS[9 - length(Field.FRACTION)];
    int minutes = number(Field.MINUTES, 0);
    int seconds = number(Field.SECONDS, 0);
    try {
      requireNonNull(offset());
      LocalDate date = has(Field.YEAR) ? date(order) : LocalDate.EPOCH;
      // ISO 8601 lets a day end at 24:00.
      if (hour == 24 && minutes + seconds + nanos == 0) {
        return Optional.of(date.plusDays(1).atStartOfDay());
      }
      return Optional.of(
          date.atTime(has(Field.HALF) ? hour % 12 + afternoon : hour, minutes, seconds, nanos));
    } catch (DateTimeException impossible) {
      return Optional.empty();
    }
  }

  public Optional<ZoneOffset> offset() {
    if (!has(Field.ZONE)) {
      return Optional.empty();
    }
    int digits = number(Field.ZONE, 0);
    int end = ends[Field.ZONE.ordinal()];
    boolean hasMinutes =
        length(Field.ZONE) > 3 && (text[end - 3] == ':' || TextForm.isDigit(text[end - 3]));
    int both = (isBehindUtc() ? -1 : 1) * (hasMinutes ? digits : 100 * digits);
    return Optional.of(ZoneOffset.ofHoursMinutes(both / 100, both % 100));
  }

  private boolean isBehindUtc() {
    for (int i = starts[Field.ZONE.ordinal()]; i < ends[Field.ZONE.ordinal()]; i++) {
      if (text[i] == '-') {
        return true;
      }
    }
    return false;
  }

  private LocalDate date(DateOrder order) {
    Field field = holding(Field.YEAR, order);
    int year = number(field, 0);
    int month = namedMonth > 0 ? namedMonth : number(holding(Field.MONTH, order), 1);
    int full = length(field) > 2 ? year : firstYear + Math.floorMod(year - firstYear, 100);
    ChronoField.YEAR_OF_ERA.checkValidValue(full);
    return LocalDate.of(full, month, number(holding(Field.DAY, order), 1));
  }

  private int length(Field field) {
    return ends[field.ordinal()] - starts[field.ordinal()];
  }

  /** The number that a field's digits make. */
  private int number(Field field, int absent) {
    int number = has(field) ? 0 : absent;
    for (int i = starts[field.ordinal()]; i < ends[field.ordinal()]; i++) {
      number = TextForm.isDigit(text[i]) ? 10 * number + text[i] - '0' : number;
    }
    return number;
  }
}
