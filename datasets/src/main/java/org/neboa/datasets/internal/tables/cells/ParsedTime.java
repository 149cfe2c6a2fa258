package org.neboa.datasets.internal.tables.cells;

import static java.util.Objects.requireNonNull;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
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
                  + "{MONTH}{DAY}t{HOUR}{MINUTES}(?:{SECONDS}(?:[.,]{FRACTION})?)?{ZONE}?")
          .map(Shape::of)
          .toList();

  /** These are also numbers or labels, so they are times only in a column known to hold times. */
  private static final List<Shape> IF_DECLARED =
      Stream.of(
              "(?=(?:\\d{6}|\\d{8}|\\d{12}|\\d{14})(?:\\.0)?$)"
                  + LONG_YEAR
                  + "{MONTH}(?:{DAY}(?:{HOUR}{MINUTES}{SECONDS}?)?)?(?:\\.0)?",
              "{NAME}[-/ ]{YEAR}")
          .map(Shape::of)
          .toList();

  /** A regular expression whose groups are these fields, in order. */
  private record Shape(Pattern pattern, List<Field> fields) {
    static Shape of(String template) {
      List<Field> fields = new ArrayList<>();
      String regex =
          Pattern.compile("\\{([A-Z]+)}")
              .matcher(template)
              .replaceAll(
                  name -> {
                    fields.add(Field.valueOf(name.group(1)));
                    return Matcher.quoteReplacement(
                        "(" + fields.get(fields.size() - 1).regex + ")");
                  });
      return new Shape(Pattern.compile(regex, Pattern.CASE_INSENSITIVE), fields);
    }
  }

  private static final int FIELDS = Field.values().length;

  private final String text;
  private final List<Field> fields;

  /** Where each field starts and ends, by its ordinal. One that the cell lacks is empty. */
  private final byte[] starts;

  private final byte[] ends;
  private final int firstYear;

  private ParsedTime(String text, List<Field> fields, byte[] starts, byte[] ends, int firstYear) {
    this.text = text;
    this.fields = fields;
    this.starts = starts;
    this.ends = ends;
    this.firstYear = firstYear;
  }

  private ParsedTime(String text, List<Field> fields, Matcher match) {
    this(text, fields, new byte[FIELDS], new byte[FIELDS], TimeFormat.USUAL_FIRST_YEAR);
    for (int i = 0; i < fields.size(); i++) {
      starts[fields.get(i).ordinal()] = (byte) Math.max(0, match.start(i + 1));
      ends[fields.get(i).ordinal()] = (byte) Math.max(0, match.end(i + 1));
    }
  }

  /** Parses a cell. If {@code declared}, its column is known to hold times. */
  public static Optional<ParsedTime> of(String cell, boolean declared) {
    if (cell.length() > MAX_LENGTH) {
      return Optional.empty();
    }
    String text = cell.replace('\u202f', ' ');
    return match(text, SHAPES).or(() -> declared ? match(text, IF_DECLARED) : Optional.empty());
  }

  private static Optional<ParsedTime> match(String text, List<Shape> shapes) {
    for (Shape shape : shapes) {
      Matcher match = shape.pattern.matcher(text);
      if (match.matches()) {
        return Optional.of(new ParsedTime(text, shape.fields, match));
      }
    }
    return Optional.empty();
  }

  /** The same cell, with a two-digit year in the hundred years from this one. */
  public ParsedTime from(int year) {
    return year == firstYear ? this : new ParsedTime(text, fields, starts, ends, year);
  }

  public boolean has(Field field) {
    return ends[field.ordinal()] > 0;
  }

  /** A field as it is written, or the empty string. */
  public String get(Field field) {
    return text.substring(starts[field.ordinal()], ends[field.ordinal()]);
  }

  /** The cell with each field, and each piece of text between two, replaced. */
  public String rewritten(Function<Field, String> field, UnaryOperator<String> between) {
    StringBuilder result = new StringBuilder();
    int end = 0;
    for (Field each : fields) {
      if (has(each)) {
        result.append(between.apply(text.substring(end, starts[each.ordinal()])));
        result.append(field.apply(each));
        end = ends[each.ordinal()];
      }
    }
    return result.toString();
  }

  /** The field of this cell that holds its year, month or day, if its numbers are in this order. */
  public Field holding(Field wanted, DateOrder order) {
    int place = order.name().indexOf(wanted.name().charAt(0));
    return has(Field.FIRST) ? List.of(Field.FIRST, Field.SECOND, Field.YEAR).get(place) : wanted;
  }

  /** The time on the cell's own clock, if there is such a time. With no date, it is in 1970. */
  public Optional<LocalDateTime> time(DateOrder order) {
    int hour = number(Field.HOUR, 0);
    if (has(Field.HALF) && hour > 12) {
      return Optional.empty();
    }
    int afternoon = get(Field.HALF).regionMatches(true, 0, "p", 0, 1) ? 12 : 0;
    int nanos = Integer.parseInt((get(Field.FRACTION) + "000000000").substring(0, 9));
    int minutes = number(Field.MINUTES, 0);
    int seconds = number(Field.SECONDS, 0);
    try {
      requireNonNull(offset());
      LocalDate date = has(Field.YEAR) ? date(order) : LocalDate.EPOCH;
      // ISO 8601 lets a day end at 24:00.
      return Optional.of(
          hour == 24 && minutes + seconds + nanos == 0
              ? date.plusDays(1).atStartOfDay()
              : date.atTime(
                  has(Field.HALF) ? hour % 12 + afternoon : hour, minutes, seconds, nanos));
    } catch (DateTimeException impossible) {
      return Optional.empty();
    }
  }

  public Optional<ZoneOffset> offset() {
    if (!has(Field.ZONE)) {
      return Optional.empty();
    }
    String zone = get(Field.ZONE);
    int sign = Math.max(zone.indexOf('+'), zone.indexOf('-'));
    return Optional.of(sign < 0 ? ZoneOffset.UTC : ZoneOffset.of(zone.substring(sign)));
  }

  private LocalDate date(DateOrder order) {
    String digits = get(holding(Field.YEAR, order));
    int year = Integer.parseInt(digits);
    int month =
        has(Field.NAME)
            ? MONTHS.indexOf(get(Field.NAME).substring(0, 3).toLowerCase(Locale.ROOT)) + 1
            : number(holding(Field.MONTH, order), 1);
    int full = digits.length() > 2 ? year : firstYear + Math.floorMod(year - firstYear, 100);
    ChronoField.YEAR_OF_ERA.checkValidValue(full);
    return LocalDate.of(full, month, number(holding(Field.DAY, order), 1));
  }

  private int number(Field field, int absent) {
    return has(field) ? Integer.parseInt(get(field)) : absent;
  }
}
