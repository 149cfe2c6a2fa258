package org.neboa.domain.internal.frameworks.tabular.columns;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.neboa.api.TimeFormat;

/**
 * One field of a time, which is an integer of ticks. A time is split into fields, coarsest first,
 * so that a daily or weekly pattern is one variable's distribution. The split is one to one, so its
 * log-Jacobian is 0.
 */
public record CalendarField(Unit unit, double ticksPerDay) {
  /** What a field counts. */
  public enum Unit {
    /** The whole integer, not split. */
    WHOLE,
    DAY,
    WEEK,
    WEEKDAY,
    MONTH,
    DAY_OF_MONTH,
    TIME_OF_DAY;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  /** The ways to split a day's number. Saved models hold an index into this list. */
  private static final List<List<Unit>> SPLITS =
      List.of(
          List.of(Unit.WHOLE),
          List.of(Unit.DAY),
          List.of(Unit.MONTH, Unit.DAY_OF_MONTH),
          List.of(Unit.WEEK, Unit.WEEKDAY));

  public static final int SPLIT_COUNT = SPLITS.size();

  /** Days beyond this have no month that a calendar can give. */
  private static final double LAST_DAY = 1e11;

  /** The fields of one of the splits. Split 0 leaves any integer whole. */
  public static List<CalendarField> split(int index, double ticksPerDay) {
    Stream<Unit> time = index > 0 && ticksPerDay > 1 ? Stream.of(Unit.TIME_OF_DAY) : Stream.empty();
    return Stream.concat(SPLITS.get(index).stream(), time)
        .map(unit -> new CalendarField(unit, ticksPerDay))
        .toList();
  }

  /** This field's value at a time. */
  public double of(double time) {
    if (unit == Unit.WHOLE || !Double.isFinite(time)) {
      return time;
    }
    double day = Math.floor(time / ticksPerDay);
    return switch (unit) {
      case WHOLE, DAY -> day;
      case WEEK -> Math.floor(day / 7);
      case WEEKDAY -> day - 7 * Math.floor(day / 7);
      case MONTH -> month(day);
      case DAY_OF_MONTH -> day - TimeFormat.firstDayOf((long) month(day));
      case TIME_OF_DAY -> time - day * ticksPerDay;
    };
  }

  /** The same at many times. The array is returned as it is if the time is not split. */
  public double[] of(double[] times) {
    return unit == Unit.WHOLE ? times : Arrays.stream(times).map(this::of).toArray();
  }

  /**
   * The first time at which this field has a value, within a coarser field's period that starts at
   * {@code from}.
   */
  public double start(double from, double value) {
    return switch (unit) {
      case WHOLE -> value;
      case DAY -> value * ticksPerDay;
      case WEEK -> 7 * value * ticksPerDay;
      case MONTH -> TimeFormat.firstDayOf((long) value) * ticksPerDay;
      case WEEKDAY, DAY_OF_MONTH -> from + value * ticksPerDay;
      case TIME_OF_DAY -> from + value;
    };
  }

  private static double month(double day) {
    return (double) TimeFormat.monthOf((long) Math.max(-LAST_DAY, Math.min(LAST_DAY, day)));
  }
}
