package org.neboa.api.internal.calendar;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.Optional;
import java.util.stream.Stream;
import org.neboa.api.TimeFormat;

/**
 * A time on a table's own clock, with the calendar's arithmetic. The domain has none of its own.
 */
public record Moment(LocalDateTime time) {
  private static final double SECONDS_PER_DAY = 86_400;

  /** A length of time. Saved models depend on this order. */
  public enum Unit {
    SECONDS,
    MINUTES,
    HOURS,
    DAYS,
    WEEKS,
    MONTHS,
    YEARS;

    /** The shortest that is no shorter than a format's tick. */
    public static Unit ofTick(TimeFormat format) {
      return Stream.of(values())
          .filter(unit -> unit.chrono().compareTo(format.tick()) >= 0)
          .findFirst()
          .orElse(YEARS);
    }

    /** On average. */
    public double days() {
      return (double) chrono().getDuration().toSeconds() / SECONDS_PER_DAY;
    }

    private ChronoUnit chrono() {
      return ChronoUnit.valueOf(name());
    }
  }

  public static Moment of(TimeFormat format, double ticks) {
    return new Moment(format.timeAt(ticks));
  }

  /** Empty if there is no such day. */
  public static Optional<Moment> of(int year, int month, int day) {
    try {
      return Optional.of(new Moment(LocalDateTime.of(year, month, day, 0, 0)));
    } catch (DateTimeException noSuchDay) {
      return Optional.empty();
    }
  }

  /** From the start of 1970. */
  public double days() {
    return (double) time.toEpochSecond(ZoneOffset.UTC) / SECONDS_PER_DAY;
  }

  public long ticksIn(TimeFormat format) {
    return format.ticksAt(time, Optional.empty());
  }

  public Moment minus(long count, Unit unit) {
    return new Moment(time.minus(count, unit.chrono()));
  }

  public int year() {
    return time.get(ChronoField.YEAR);
  }

  public int quarter() {
    return time.get(IsoFields.QUARTER_OF_YEAR);
  }

  public int month() {
    return time.get(ChronoField.MONTH_OF_YEAR);
  }

  public int week() {
    return time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
  }

  public int dayOfYear() {
    return time.get(ChronoField.DAY_OF_YEAR);
  }

  public int dayOfMonth() {
    return time.get(ChronoField.DAY_OF_MONTH);
  }
}
