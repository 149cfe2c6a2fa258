package org.neboa.api;

import static java.util.Objects.requireNonNull;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.neboa.api.internal.Messages;

/**
 * How a column of dates or times is written. A cell's value counts ticks from the start of 1970, or
 * from midnight if there is no date. A tick is the finest field that the pattern writes.
 *
 * @param pattern as {@link DateTimeFormatter#ofPattern} takes it, in English. Besides, {@code #MMM}
 *     is JAN, {@code ##MMM} is jan, {@code #a} is am or pm, and {@code d'th'} is 1st, 2nd...
 * @param offset how far the column's clock is from UTC, if the file says so
 * @param firstYear the earliest year that two digits stand for. It does not change what a tick
 *     means, so {@code equals} ignores it
 */
public record TimeFormat(
    String pattern, ChronoUnit tick, Optional<ZoneOffset> offset, int firstYear) {
  /** As in POSIX, for a column that gives no reason to choose another. */
  public static final int USUAL_FIRST_YEAR = 1969;

  private static final long SECONDS_PER_DAY = 86_400;
  private static final Map<String, DateTimeFormatter> FORMATTERS = new ConcurrentHashMap<>();
  private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();
  private static final LocalDateTime EARLIEST = LocalDateTime.of(1, 1, 1, 0, 0);
  private static final LocalDateTime LATEST = LocalDate.of(9999, 12, 31).atTime(LocalTime.MAX);
  private static final Pattern MONTH = Pattern.compile("[A-Z][a-z]{2,}");
  private static final Pattern ORDINAL = Pattern.compile("(?<!1)([123])th");

  public TimeFormat {
    if (tick.compareTo(ChronoUnit.MICROS) < 0 || tick.compareTo(ChronoUnit.YEARS) > 0) {
      throw new InputException("a tick lasts from a microsecond to a year");
    }
    try {
      requireNonNull(formatter(pattern).format(EPOCH));
    } catch (IllegalArgumentException | DateTimeException malformed) {
      throw new InputException(Messages.quoted(pattern) + " is not a pattern of times", malformed);
    }
  }

  public TimeFormat(String pattern, ChronoUnit tick) {
    this(pattern, tick, Optional.empty(), USUAL_FIRST_YEAR);
  }

  /** How many ticks a day has, or 0 if a tick is longer than a day. */
  public long ticksPerDay() {
    return ChronoUnit.DAYS.getDuration().toNanos() / tick.getDuration().toNanos();
  }

  /** False for a time of day alone. */
  public boolean hasDate() {
    return pattern.contains("uu") || pattern.contains("yy");
  }

  /** The month of a day. Both are counted from the start of 1970. */
  public static long monthOf(long day) {
    return LocalDate.EPOCH.until(LocalDate.ofEpochDay(day).withDayOfMonth(1), ChronoUnit.MONTHS);
  }

  /** The first day of a month. Both are counted from the start of 1970. */
  public static long firstDayOf(long month) {
    return LocalDate.EPOCH.plusMonths(month).toEpochDay();
  }

  /** The time at the nearest tick. A value beyond the years 1 to 9999 gives the nearest in them. */
  public LocalDateTime timeAt(double ticks) {
    long least = tick.between(EPOCH, EARLIEST);
    return EPOCH.plus(
        Math.max(least, Math.min(tick.between(EPOCH, LATEST), Math.round(ticks))), tick);
  }

  /** The tick in which a time falls. Its offset counts only if this format has one too. */
  public long ticksAt(LocalDateTime time, Optional<ZoneOffset> itsOffset) {
    return ticksAt(
        time.toEpochSecond(ZoneOffset.UTC), time.get(ChronoField.NANO_OF_SECOND), itsOffset);
  }

  /** The same for a time that is given in seconds from the start of 1970, on its own clock. */
  public long ticksAt(long second, int nano, Optional<ZoneOffset> itsOffset) {
    boolean shifts = offset.isPresent() && itsOffset.isPresent();
    int shift = shifts ? offset.get().getTotalSeconds() - itsOffset.get().getTotalSeconds() : 0;
    long dated = hasDate() ? second + shift : Math.floorMod(second + shift, SECONDS_PER_DAY);
    return switch (tick) {
      case MICROS -> dated * 1_000_000 + nano / 1000;
      case MILLIS -> dated * 1000 + nano / 1_000_000;
      case MONTHS -> monthOf(Math.floorDiv(dated, SECONDS_PER_DAY));
      case YEARS -> Math.floorDiv(monthOf(Math.floorDiv(dated, SECONDS_PER_DAY)), 12);
      default -> Math.floorDiv(dated, tick.getDuration().toSeconds());
    };
  }

  public String spell(double ticks) {
    String text = formatter(pattern).format(timeAt(ticks));
    if (pattern.contains("#M")) {
      boolean isLower = pattern.contains("##M");
      UnaryOperator<String> recased =
          name -> isLower ? name.toLowerCase(Locale.ROOT) : name.toUpperCase(Locale.ROOT);
      text = MONTH.matcher(text).replaceAll(name -> recased.apply(name.group()));
    }
    if (pattern.contains("d'th'")) {
      List<String> endings = List.of("$1st", "$1nd", "$1rd");
      text = ORDINAL.matcher(text).replaceAll(day -> endings.get(day.group().charAt(0) - '1'));
    }
    return pattern.contains("#a") ? text.replace("AM", "am").replace("PM", "pm") : text;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TimeFormat that
        && pattern.equals(that.pattern)
        && tick == that.tick
        && offset.equals(that.offset);
  }

  @Override
  public int hashCode() {
    return Objects.hash(pattern, tick, offset);
  }

  private static DateTimeFormatter formatter(String pattern) {
    return FORMATTERS.computeIfAbsent(
        pattern, own -> DateTimeFormatter.ofPattern(own.replace("#", ""), Locale.ENGLISH));
  }
}
