package org.neboa.domain.internal.monitoring;

import com.google.common.collect.Comparators;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.api.TimeFormat;
import org.neboa.domain.internal.math.Vectors;

/**
 * Tells when a row is from: by one column of times or, where that is blank, by another. A table
 * with no times may have columns for the year, month and day.
 *
 * @param times the columns of times, the leading one first
 */
record Clock(List<Column> columns, List<Role> roles, List<Integer> times) {
  static final double SECONDS_PER_DAY = 86_400;

  Optional<LocalDateTime> timeOf(double[] row) {
    return timesOf(row).stream().findFirst();
  }

  /** A row's known times, the leading one first. */
  List<LocalDateTime> timesOf(double[] row) {
    ToDoubleFunction<Role> part = role -> roles.contains(role) ? row[roles.indexOf(role)] : 1;
    if (!times.isEmpty() || !(part.applyAsDouble(Role.YEAR) > 1)) {
      return times.stream()
          .filter(i -> !Double.isNaN(row[i]))
          .map(i -> format(i).timeAt(row[i]))
          .toList();
    }
    try {
      ToIntFunction<Role> whole = role -> (int) part.applyAsDouble(role);
      return List.of(
          LocalDateTime.of(
              whole.applyAsInt(Role.YEAR),
              whole.applyAsInt(Role.MONTH),
              whole.applyAsInt(Role.DAY),
              0,
              0));
    } catch (DateTimeException noSuchDay) {
      return List.of();
    }
  }

  /** Each row's time in days from the start of 1970, or NaN. */
  double[] days(Table rows) {
    boolean tells = !times.isEmpty() || roles.contains(Role.YEAR);
    return Vectors.of(
        rows.rows(),
        r -> tells ? timeOf(rows.row(r)).map(Clock::days).orElse(Double.NaN) : Double.NaN);
  }

  static double days(LocalDateTime time) {
    return (double) time.toEpochSecond(ZoneOffset.UTC) / SECONDS_PER_DAY;
  }

  static double days(ChronoUnit unit) {
    return (double) unit.getDuration().toSeconds() / SECONDS_PER_DAY;
  }

  TimeFormat format(int column) {
    return columns.get(column).notation().time().orElseThrow();
  }

  /** The finest unit that it tells. */
  ChronoUnit tick() {
    if (!times.isEmpty()) {
      return Comparators.max(ChronoUnit.SECONDS, format(times.get(0)).tick());
    }
    return roles.contains(Role.DAY)
        ? ChronoUnit.DAYS
        : roles.contains(Role.MONTH) ? ChronoUnit.MONTHS : ChronoUnit.YEARS;
  }
}
