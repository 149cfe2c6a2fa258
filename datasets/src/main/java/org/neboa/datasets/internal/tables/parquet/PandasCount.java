package org.neboa.datasets.internal.tables.parquet;

import static java.math.RoundingMode.HALF_EVEN;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.StoredType;

/**
 * A duration or a period, which pandas stores as a bare count and reads back by its dtype. A
 * duration's cell is its seconds, whatever the unit, and a period's is spelled as pandas prints it.
 */
record PandasCount(String dtype, LongFunction<Cell> cell, ToLongFunction<String> parser) {
  private static final Pattern DURATION =
      Pattern.compile("(?:timedelta64|duration)\\[([mun]?s)].*");
  private static final Pattern PERIOD =
      Pattern.compile("period\\[\\d*(\\p{Alpha}+)-?(\\p{Upper}*)]");
  private static final List<String> UNITS = List.of("s", "ms", "us", "ns");
  private static final List<String> DAYS = List.of("SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT");
  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();
  private static final String EPOCH_TEXT = "1970-01-01 00:00:00";

  static Optional<PandasCount> of(String dtype) {
    Matcher duration = DURATION.matcher(dtype);
    if (duration.matches()) {
      return Optional.of(duration(duration.group(1)));
    }
    Matcher period = PERIOD.matcher(dtype);
    return period.matches()
        ? Optional.of(period(dtype, period.group(1), period.group(2)))
        : Optional.empty();
  }

  private static PandasCount duration(String unit) {
    int scale = 3 * UNITS.indexOf(unit);
    LongFunction<String> seconds =
        count -> BigDecimal.valueOf(count, scale).stripTrailingZeros().toPlainString();
    // Only this name of a duration takes effect without Arrow's own schema in the footer.
    return new PandasCount(
        "duration[" + unit + "][pyarrow]",
        count -> new Cell(StoredType.DECIMAL, seconds.apply(count)),
        text -> new BigDecimal(text).movePointRight(scale).setScale(0, HALF_EVEN).longValueExact());
  }

  private static PandasCount period(String dtype, String frequency, String anchor) {
    return switch (frequency) {
      case "Y", "A" ->
          new PandasCount(dtype, n -> Cell.of(1970 + n), text -> Long.parseLong(text) - 1970);
      case "Q" -> new PandasCount(dtype, PandasCount::quarter, PandasCount::quarters);
      case "W" -> new PandasCount(dtype, count -> week(count, anchor), PandasCount::weeks);
      case "M" -> steps(dtype, ChronoUnit.MONTHS, "1970-01");
      case "D" -> steps(dtype, ChronoUnit.DAYS, "1970-01-01");
      case "h", "H" -> steps(dtype, ChronoUnit.HOURS, "1970-01-01 00:00");
      case "min", "T" -> steps(dtype, ChronoUnit.MINUTES, "1970-01-01 00:00");
      case "s", "S" -> steps(dtype, ChronoUnit.SECONDS, EPOCH_TEXT);
      default -> new PandasCount(dtype, Cell::of, Long::parseLong);
    };
  }

  private static Cell quarter(long count) {
    return Cell.of((1970 + Math.floorDiv(count, 4)) + "Q" + (Math.floorMod(count, 4) + 1));
  }

  private static long quarters(String text) {
    long year = Long.parseLong(text.replaceFirst("Q[1-4]$", ""));
    return (year - 1970) * 4 + text.charAt(text.indexOf('Q') + 1) - '1';
  }

  private static Cell week(long count, String lastDay) {
    LocalDate last = LocalDate.ofEpochDay(7 * count + DAYS.indexOf(lastDay) - 4);
    return Cell.of(last.minusDays(6) + "/" + last);
  }

  private static long weeks(String text) {
    LocalDate last = LocalDate.parse(text.substring(text.indexOf('/') + 1));
    return Math.floorDiv(last.toEpochDay() + 4, 7);
  }

  /** Periods that count from the epoch, and are spelled as the {@code first} is. */
  private static PandasCount steps(String dtype, ChronoUnit unit, String first) {
    LongFunction<Cell> start = n -> Cell.time(EPOCH.plus(n, unit), true, true, Optional.empty());
    UnaryOperator<String> inFull = text -> StringUtils.overlay(EPOCH_TEXT, text, 0, text.length());
    return new PandasCount(
        dtype,
        count -> Cell.of(start.apply(count).plain().substring(0, first.length())),
        text -> unit.between(EPOCH, LocalDateTime.parse(inFull.apply(text).replace(' ', 'T'))));
  }

  /** Empty for a cell of another kind, such as a fill by a model of other data. */
  OptionalLong count(Cell value) {
    try {
      return OptionalLong.of(parser.applyAsLong(value.plain()));
    } catch (NumberFormatException | ArithmeticException | DateTimeException other) {
      return OptionalLong.empty();
    }
  }
}
