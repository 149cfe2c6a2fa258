package org.neboa.api;

import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/**
 * How a column of dates or times is written. A cell's value counts ticks from the start of 1970, or
 * from midnight if there is no date. A tick is the finest field that the pattern writes.
 *
 * @param pattern as {@link DateTimeFormatter#ofPattern} takes it, in English
 */
public record TimeFormat(String pattern, ChronoUnit tick) {
  /** How many ticks a day has, or 0 if a tick is longer than a day. */
  public long ticksPerDay() {
    return ChronoUnit.DAYS.getDuration().dividedBy(tick.getDuration());
  }

  /** The month of a day. Both are counted from the start of 1970. */
  public static long monthOf(long day) {
    return LocalDate.EPOCH.until(LocalDate.ofEpochDay(day).withDayOfMonth(1), ChronoUnit.MONTHS);
  }

  /** The first day of a month. Both are counted from the start of 1970. */
  public static long firstDayOf(long month) {
    return LocalDate.EPOCH.plusMonths(month).toEpochDay();
  }

  public String spell(double ticks) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH)
        .format(LocalDate.EPOCH.atStartOfDay().plus(Math.round(ticks), tick));
  }
}
