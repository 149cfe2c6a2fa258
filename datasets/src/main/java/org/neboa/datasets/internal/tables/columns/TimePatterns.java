package org.neboa.datasets.internal.tables.columns;

import java.time.LocalDateTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.TableFormat.DateOrder;
import org.neboa.api.TimeFormat;
import org.neboa.datasets.internal.tables.cells.ParsedTime;
import org.neboa.datasets.internal.tables.cells.ParsedTime.Field;

/** Finds the century of a column's times, and the one format in which they are written back. */
record TimePatterns(List<ParsedTime> cells, DateOrder order) {
  private static final int USUAL = TimeFormat.USUAL_FIRST_YEAR;

  /** Years that would all be from this one on are of the century before. */
  private static final int FAR_FUTURE = 2040;

  private static final Pattern BIRTHS =
      Pattern.compile("(?i).*(birth|born|dob(?!\\p{L})|geburt|nacim|nasci|naissance).*");

  /** A float64 counts microseconds exactly within 285 years of 1970. */
  private static final int MOST_YEARS_OF_MICROS = 280;

  private static final List<Field> FINEST_FIRST =
      List.of(Field.FRACTION, Field.SECONDS, Field.MINUTES, Field.HOUR, Field.DAY, Field.FIRST);

  /** The commonest layout among the cells that have the finest field. All must be real times. */
  TimeFormat format(int firstYear) {
    Field finest = FINEST_FIRST.stream().filter(own -> longest(own) > 0).findFirst().orElse(null);
    // Of summer and winter time this is always the second, so that two columns agree.
    Comparator<ParsedTime> byOffset =
        Comparator.comparingInt(cell -> cell.offset().orElseThrow().getTotalSeconds());
    Optional<ParsedTime> zoned = cells.stream().filter(cell -> cell.has(Field.ZONE)).min(byOffset);
    Map<String, List<ParsedTime>> layouts = new LinkedHashMap<>();
    for (ParsedTime cell : cells) {
      if (finest == null || cell.has(finest) || (finest == Field.DAY && cell.hasDay())) {
        String layout = cell.rewritten(Field::name, text -> text);
        layouts.computeIfAbsent(layout, key -> new ArrayList<>()).add(cell);
      }
    }
    List<ParsedTime> alike = Collections.max(layouts.values(), Comparator.comparingInt(List::size));
    TimePatterns commonest = new TimePatterns(alike, order);
    String zone = literal(zoned.map(cell -> cell.get(Field.ZONE)).orElse(""));
    Function<Field, String> letters =
        field -> field == Field.ZONE ? zone : commonest.letters(field);
    String pattern = alike.get(0).rewritten(letters, TimePatterns::literal).replace("''", "");
    ChronoUnit tick = finest == null ? ChronoUnit.MONTHS : tick(finest);
    return new TimeFormat(pattern, tick, zoned.flatMap(ParsedTime::offset), firstYear);
  }

  private ChronoUnit tick(Field finest) {
    return switch (finest) {
      case FRACTION -> needsMicros() ? ChronoUnit.MICROS : ChronoUnit.MILLIS;
      case SECONDS -> ChronoUnit.SECONDS;
      case MINUTES -> ChronoUnit.MINUTES;
      case HOUR -> ChronoUnit.HOURS;
      default -> ChronoUnit.DAYS;
    };
  }

  private boolean needsMicros() {
    IntStream years = cells.stream().mapToInt(cell -> cell.time(order).orElseThrow().getYear());
    return longest(Field.FRACTION) > 3
        && years.allMatch(year -> Math.abs(year - 1970) <= MOST_YEARS_OF_MICROS);
  }

  /** A field's letters in a pattern. All the cells have the same layout. */
  private String letters(Field field) {
    ParsedTime example = cells.get(0);
    String text = example.get(field);
    if (field == example.holding(Field.YEAR, order)) {
      return longest(field) > 2 ? "uuuu" : "uu";
    }
    return switch (field) {
      case WEEKDAY -> text.toLowerCase(Locale.ROOT).endsWith("day") ? "EEEE" : "EEE";
      case NAME -> monthName(text);
      case ORDINAL -> "'th'";
      case HOUR -> padded(example.has(Field.HALF) ? "h" : "H", field, !example.has(Field.HALF));
      case MINUTES -> "mm";
      case SECONDS -> "ss";
      case FRACTION -> "S".repeat(longest(field));
      case HALF -> Character.isLowerCase(text.charAt(0)) ? "#a" : "a";
      default -> {
        boolean anyShort =
            Stream.of(Field.MONTH, Field.DAY, Field.FIRST, Field.SECOND).anyMatch(this::isShort);
        String letter = field == example.holding(Field.MONTH, order) ? "M" : "d";
        yield padded(letter, field, !anyShort && !example.has(Field.ORDINAL));
      }
    };
  }

  private String monthName(String example) {
    boolean inFull = written(Field.NAME).anyMatch(name -> name.matches("(?i)(?!sept$).{4,}"));
    boolean isLower = Character.isLowerCase(example.charAt(0));
    String capitals = isLower ? "##" : Character.isUpperCase(example.charAt(1)) ? "#" : "";
    return capitals + (inFull ? "MMMM" : "MMM");
  }

  /** The letter twice if the field has leading zeros. Numbers from 10 up leave that to a guess. */
  private String padded(String letter, Field field, boolean guess) {
    boolean zeros = !isShort(field) && (guess || written(field).anyMatch(n -> n.startsWith("0")));
    return zeros ? letter + letter : letter;
  }

  private boolean isShort(Field field) {
    return written(field).anyMatch(number -> number.length() == 1);
  }

  private int longest(Field field) {
    return written(field).mapToInt(String::length).max().orElse(0);
  }

  private Stream<String> written(Field field) {
    return cells.stream().map(cell -> cell.get(field));
  }

  private static String literal(String text) {
    return text.chars().anyMatch(Character::isLetter) ? "'" + text + "'" : text;
  }

  /** The first of the hundred years that two digits stand for. They leave room for later files. */
  int firstYear(String column) {
    List<ParsedTime> dated = cells.stream().filter(cell -> cell.has(Field.YEAR)).toList();
    Predicate<ParsedTime> isShort = cell -> cell.get(cell.holding(Field.YEAR, order)).length() <= 2;
    boolean anyShort = dated.stream().anyMatch(isShort);
    Stream<ParsedTime> deciding = dated.stream().filter(cell -> !anyShort || isShort.test(cell));
    Stream<LocalDateTime> times = deciding.flatMap(cell -> cell.time(order).stream());
    int[] years = times.mapToInt(LocalDateTime::getYear).distinct().sorted().toArray();
    if (years.length == 0) {
      return USUAL;
    }
    int first = years[0];
    int last = years[years.length - 1];
    if (anyShort) {
      // Years lie on a circle: cut it at its widest gap, unless the usual one is nearly as wide.
      int widest = (first + 100 - last) * 3 / 2;
      for (int i = 1; i < years.length; i++) {
        if (years[i] - years[i - 1] > widest) {
          widest = years[i] - years[i - 1];
          first = years[i] - 100;
          last = years[i - 1];
        }
      }
      int now = Year.now(ZoneOffset.UTC).getValue();
      boolean areBirths = BIRTHS.matcher(column).matches();
      if (areBirths && last > now && years.length == 100) {
        return now - 99;
      }
      int back = first >= FAR_FUTURE || (areBirths && last > now) ? 100 : 0;
      first -= back;
      last -= back;
    }
    if (first >= USUAL + 10 && last < USUAL + 90) {
      return USUAL;
    }
    // A round year, where one will do, does not give away the column's extremes.
    int centred = (first + last - 99) / 2;
    int round = (centred + 5) / 10 * 10;
    return round <= first && last < round + 100 ? round : Math.max(centred, last - 99);
  }
}
