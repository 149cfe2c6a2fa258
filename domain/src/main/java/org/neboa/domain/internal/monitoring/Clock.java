package org.neboa.domain.internal.monitoring;

import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.api.TimeFormat;
import org.neboa.api.internal.calendar.Moment;
import org.neboa.api.internal.calendar.Moment.Unit;
import org.neboa.domain.internal.math.Vectors;

/**
 * Tells when a row is from: by one column of times or, where that is blank, by another. A table
 * with no times may have columns for the year, month and day.
 *
 * @param times the columns of times, the leading one first
 */
record Clock(List<Column> columns, List<Role> roles, List<Integer> times) {

  Optional<Moment> timeOf(double[] row) {
    return timesOf(row).stream().findFirst();
  }

  /** A row's known times, the leading one first. */
  List<Moment> timesOf(double[] row) {
    ToDoubleFunction<Role> part = role -> roles.contains(role) ? row[roles.indexOf(role)] : 1;
    if (!times.isEmpty() || !(part.applyAsDouble(Role.YEAR) > 1)) {
      return times.stream()
          .filter(i -> !Double.isNaN(row[i]))
          .map(i -> Moment.of(format(i), row[i]))
          .toList();
    }
    ToIntFunction<Role> whole = role -> (int) part.applyAsDouble(role);
    return Moment.of(
            whole.applyAsInt(Role.YEAR), whole.applyAsInt(Role.MONTH), whole.applyAsInt(Role.DAY))
        .stream()
        .toList();
  }

  /** Each row's time in days from the start of 1970, or NaN. */
  double[] days(Table rows) {
    boolean tells = !times.isEmpty() || roles.contains(Role.YEAR);
    return Vectors.of(
        rows.rows(),
        r -> tells ? timeOf(rows.row(r)).map(Moment::days).orElse(Double.NaN) : Double.NaN);
  }

  TimeFormat format(int column) {
    return columns.get(column).notation().time().orElseThrow();
  }

  /** The finest unit that it tells. */
  Unit tick() {
    if (!times.isEmpty()) {
      return Unit.ofTick(format(times.get(0)));
    }
    return roles.contains(Role.DAY)
        ? Unit.DAYS
        : roles.contains(Role.MONTH) ? Unit.MONTHS : Unit.YEARS;
  }
}
