package org.neboa.domain.internal.monitoring;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hipparchus.stat.regression.SimpleRegression;
import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.api.TimeFormat;
import org.neboa.api.internal.binding.Matching;
import org.neboa.api.internal.calendar.Moment;
import org.neboa.api.internal.calendar.Moment.Unit;
import org.neboa.domain.internal.codecs.Microaggregation;
import org.neboa.domain.internal.math.Vectors;

/** Finds the columns of some training rows that move on with time. */
final class TimelineSearch {
  /** A counter's correlation with the clock or, in a table that has none, with the file's order. */
  private static final double WITH_CLOCK = 0.98;

  private static final double WITH_ORDER = 0.995;

  /** A file may be sorted by a measurement such as an age, but that has fewer values. */
  private static final int LEAST_COUNTS = 100;

  /** A column is a part of the date if it equals that part of a time in this share of the rows. */
  private static final double NEARLY_ALL = 0.98;

  private TimelineSearch() {}

  /** One for each cycle that the rows may have, the usual one first; none if nothing moves on. */
  static List<Timeline> of(Table rows, List<Column> columns, int leastSubjects) {
    Clock plain = clock(rows, columns);
    double[] days = plain.days(rows);
    boolean tells = Arrays.stream(days).anyMatch(Double::isFinite);
    List<List<Moment>> times =
        tells ? Vectors.list(rows.rows(), r -> plain.timesOf(rows.row(r))) : List.of();
    IntFunction<Role> role =
        i -> {
          if (!tells) {
            return growsInOrder(rows, columns.get(i), i) ? Role.COUNTER : Role.NONE;
          }
          return plain.roles().get(i) != Role.NONE
              ? plain.roles().get(i)
              : follower(rows.column(i), columns.get(i), times, days);
        };
    List<Role> roles = Vectors.list(columns.size(), role);
    if (roles.stream().allMatch(Role.NONE::equals)) {
      return List.of();
    }
    Function<double[], Timeline.Range> range =
        cells -> {
          Microaggregation ends = new Microaggregation(cells, rows.fingerprints(), leastSubjects);
          return new Timeline.Range(ends.low(x -> x), ends.high(x -> x));
        };
    Timeline.Range none = new Timeline.Range(0, 0);
    List<Timeline.Range> ranges =
        Vectors.list(
            roles.size(),
            i ->
                roles.get(i) == Role.TIME || roles.get(i) == Role.COUNTER
                    ? range.apply(rows.column(i))
                    : none);
    Timeline.Range span = tells ? range.apply(days) : none;
    Clock clock = new Clock(columns, roles, plain.times());
    return cycles(clock.tick(), span.width()).stream()
        .map(cycle -> new Timeline(clock, ranges, span, cycle))
        .toList();
  }

  /** A week or a month, if the rows hold it twice; else the longest unit that they do. */
  private static List<Unit> cycles(Unit tick, double days) {
    Predicate<Unit> fits = unit -> unit.compareTo(tick) >= 0 && 1.8 * unit.days() <= days;
    List<Unit> usual = Stream.of(Unit.WEEKS, Unit.MONTHS).filter(fits).toList();
    Stream<Unit> shorter = Stream.of(Unit.DAYS, Unit.HOURS, Unit.MINUTES);
    return usual.isEmpty() ? List.of(shorter.filter(fits).findFirst().orElse(tick)) : usual;
  }

  /** The leading time is seldom blank, and is the most recent throughout, unlike a birth date. */
  private static Clock clock(Table rows, List<Column> columns) {
    IntPredicate isDated =
        i ->
            columns.get(i).notation().time().filter(TimeFormat::hasDate).isPresent()
                && rows.known(i).findAny().isPresent();
    Function<Integer, Long> blanks = i -> 10 * (rows.rows() - rows.known(i).count()) / rows.rows();
    int[] dated = Vectors.where(columns.size(), isDated);
    double[] spans = new double[columns.size()];
    double[] ends = new double[columns.size()];
    for (int i : dated) {
      TimeFormat format = columns.get(i).notation().time().orElseThrow();
      double[] known = rows.known(i).toArray();
      ends[i] = Moment.of(format, LogSurvival.quantile(known, 0.95)).days();
      spans[i] = ends[i] - Moment.of(format, LogSurvival.quantile(known, 0.05)).days();
    }
    double latest = Arrays.stream(Vectors.at(ends, dated)).max().orElse(0);
    double[] widths = Vectors.of(spans.length, i -> spans[i] + (latest - ends[i]) / 10);
    double narrowest = Arrays.stream(Vectors.at(widths, dated)).min().orElse(0);
    // Among the times of one event, the first in the file leads.
    Comparator<Integer> order =
        Comparator.comparing(blanks)
            .thenComparingDouble(i -> Math.max(widths[i], 1.5 * narrowest + 1));
    List<Integer> times = Arrays.stream(dated).boxed().sorted(order).toList();
    List<String> names =
        columns.stream().map(own -> own.isNumeric() ? Matching.fold(own.name()) : "").toList();
    List<Role> roles =
        new ArrayList<>(Vectors.list(names.size(), i -> times.contains(i) ? Role.TIME : Role.NONE));
    for (Role part : List.of(Role.YEAR, Role.MONTH, Role.DAY)) {
      int index = names.indexOf(Matching.fold(part.name()));
      if (!times.isEmpty()
          || index < 0
          || rows.known(index).anyMatch(x -> part == Role.YEAR && (x < 1000 || x > 9999))) {
        break;
      }
      roles.set(index, part);
    }
    return new Clock(columns, roles, times);
  }

  private static Role follower(
      double[] cells, Column column, List<List<Moment>> times, double[] days) {
    int[] known = Vectors.where(cells.length, r -> !Double.isNaN(cells[r] + days[r]));
    long distinct = Arrays.stream(Vectors.at(cells, known)).distinct().limit(LEAST_COUNTS).count();
    if (!column.isNumeric()) {
      Map<Integer, Double> ofMonth = new HashMap<>();
      for (int r : known) {
        Moment time = times.get(r).get(0);
        if (ofMonth.computeIfAbsent(12 * time.year() + time.month(), first -> cells[r])
            != cells[r]) {
          return Role.NONE;
        }
      }
      return distinct > 1 && known.length > 5 * ofMonth.size() ? Role.NAME : Role.NONE;
    }
    for (Role part : Role.values()) {
      // A constant 1 is no January unless its name says so.
      boolean isTelling =
          distinct > 1 || part == Role.YEAR || column.name().equalsIgnoreCase(part.name());
      int allowed = (int) ((1 - NEARLY_ALL) * known.length);
      IntStream others =
          Arrays.stream(known)
              .filter(r -> times.get(r).stream().noneMatch(own -> part.partOf(own) == cells[r]));
      if (isTelling && known.length > 0 && others.skip(allowed).findAny().isEmpty()) {
        return part;
      }
    }
    return distinct >= 10 && correlation(cells, days, known) >= WITH_CLOCK
        ? Role.COUNTER
        : Role.NONE;
  }

  /** The newest row may be the last or the first. */
  private static boolean growsInOrder(Table rows, Column column, int index) {
    if (column.hasStates() || column.notation().time().isPresent()) {
      return false;
    }
    double[] cells = rows.known(index).toArray();
    double[] places = Vectors.of(cells.length, r -> r);
    return Arrays.stream(cells).distinct().limit(LEAST_COUNTS).count() == LEAST_COUNTS
        && Math.abs(correlation(cells, places, Vectors.range(cells.length))) >= WITH_ORDER;
  }

  private static double correlation(double[] x, double[] y, int[] rows) {
    SimpleRegression line = new SimpleRegression();
    Arrays.stream(rows).forEach(r -> line.addData(x[r], y[r]));
    return line.getR();
  }
}
