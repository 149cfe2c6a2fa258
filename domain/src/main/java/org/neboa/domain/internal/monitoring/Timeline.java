package org.neboa.domain.internal.monitoring;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.api.TimeFormat;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.calendar.Moment;
import org.neboa.api.internal.calendar.Moment.Unit;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.evaluation.RowScorer;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * Moves later rows back among the training rows, so that a later date is no news. A row's times all
 * go back by the same whole number of cycles, which keeps its weekday, its time of day and the
 * distances between its times. It lands in whichever of the last few cycles suits it best, or in
 * the same season of the last year. Its counters become blanks, if they have grown as they used to.
 *
 * @param ranges of each time and counter in the training rows
 * @param span the same of the clock, in days
 */
record Timeline(Clock clock, List<Range> ranges, Range span, Unit cycle) {
  static final Timeline NONE =
      new Timeline(
          new Clock(List.of(), List.of(), List.of()), List.of(), new Range(0, 0), Unit.DAYS);

  private static final String ARRAY = "timeline";

  /** Saved models hold indices into these. */
  private static final List<Role> ROLES = List.of(Role.values());

  private static final List<Unit> UNITS = List.of(Unit.values());

  private static final int RECENT_CYCLES = 3;
  private static final double YEAR = Unit.YEARS.days();

  /** A counter may grow this many times as fast as it did or, with no clock, by so many ranges. */
  private static final double FASTEST = 4;

  private static final double MOST_RANGES = 10;

  /** The share of its range by which a counter may be out of step. */
  private static final double SLACK = 0.2;

  record Range(double low, double high) {
    static Range read(Packed.Reader in) {
      double[] ends = in.next(2);
      return new Range(ends[0], ends[1]);
    }

    double width() {
      return high - low;
    }
  }

  static Timeline restore(Named<Array> saved, List<Column> columns) {
    if (!saved.has(ARRAY)) {
      return NONE;
    }
    Packed.Reader in = new Packed.Reader(saved.get(ARRAY));
    List<Role> roles = Arrays.stream(in.nextIndices(ROLES.size())).mapToObj(ROLES::get).toList();
    List<Integer> times = Ints.asList(in.nextIndices(columns.size()));
    in.require(roles.size() == columns.size());
    for (int i = 0; i < roles.size(); i++) {
      in.require(times.contains(i) == (roles.get(i) == Role.TIME));
      in.require(!times.contains(i) || columns.get(i).notation().time().isPresent());
    }
    Range span = Range.read(in);
    List<Range> ranges = Vectors.list(roles.size(), i -> Range.read(in));
    Unit cycle = UNITS.get((int) in.nextNumber());
    return new Timeline(new Clock(columns, roles, times), ranges, span, cycle);
  }

  Named<Array> toArrays() {
    Consumer<Packed.Writer> write =
        out -> {
          out.add(clock.roles().stream().mapToInt(ROLES::indexOf).toArray())
              .add(Ints.toArray(clock.times()));
          out.add(span.low, span.high);
          ranges.forEach(range -> out.add(range.low, range.high));
          out.add(UNITS.indexOf(cycle));
        };
    return equals(NONE) ? Named.none() : Named.of(ARRAY, Packed.of(write));
  }

  boolean isTime(int column) {
    return clock.times().contains(column);
  }

  boolean moves(int column) {
    return !equals(NONE) && clock.roles().get(column) != Role.NONE;
  }

  /** Whether each row is past the training rows, but not so far that its date must be wrong. */
  boolean[] areLater(Table rows) {
    boolean[] later = new boolean[rows.rows()];
    double horizon = span.high + Math.max(2 * YEAR, Math.min(5 * YEAR, span.width()));
    double[] days = clock.days(rows);
    int[] counters = Vectors.where(ranges.size(), i -> clock.roles().get(i) == Role.COUNTER);
    for (int r = 0; r < later.length; r++) {
      later[r] = days[r] > span.high && days[r] <= horizon;
      for (int i : Double.isNaN(days[r]) ? counters : new int[0]) {
        later[r] |= rows.get(r, i) > ranges.get(i).high && hasGrown(i, rows.get(r, i), days[r]);
      }
    }
    return later;
  }

  /** The rows, with the later ones moved back. */
  Binding movedBack(RowScorer scorer, Binding rows) {
    boolean[] later = areLater(rows.all());
    return moved(scorer, rows, Vectors.where(later.length, r -> later[r]), false);
  }

  /** Moves held-out rows out of their own cycle, so that they fare as later rows will. */
  Binding rehearsed(RowScorer scorer, Binding rows) {
    return moved(scorer, rows, Vectors.range(rows.rows()), true);
  }

  private Binding moved(RowScorer scorer, Binding rows, int[] some, boolean isRehearsal) {
    if (some.length == 0) {
      return rows;
    }
    List<List<double[]>> options =
        Vectors.list(some.length, k -> options(rows.all().row(some[k]), isRehearsal));
    List<double[]> all = options.stream().flatMap(List::stream).toList();
    double[] scores =
        all.size() == some.length
            ? new double[some.length]
            : OutlierMeasures.logDensities(
                scorer, rows.with(RowGroups.generated(rows.all().schema(), all.size(), all::get)));
    int[] starts = Vectors.starts(some.length, k -> options.get(k).size());
    IntFunction<double[]> row =
        r -> {
          int k = Arrays.binarySearch(some, r);
          return k < 0
              ? rows.all().row(r)
              : options
                  .get(k)
                  .get(Vectors.argmax(Arrays.copyOfRange(scores, starts[k], starts[k + 1])));
        };
    return rows.with(RowGroups.generated(rows.all().schema(), rows.rows(), row));
  }

  private List<double[]> options(double[] given, boolean isRehearsal) {
    Optional<Moment> time = clock.timeOf(given);
    double day = time.map(Moment::days).orElse(Double.NaN);
    double[] row =
        Vectors.of(
            given.length,
            i ->
                switch (clock.roles().get(i)) {
                  case COUNTER -> isRehearsal || hasGrown(i, given[i], day) ? Double.NaN : given[i];
                  case NAME -> Double.NaN;
                  default -> given[i];
                });
    return time.isEmpty()
        ? List.of(row)
        : landings(time.get(), isRehearsal).stream()
            .map(then -> at(row, time.get(), then))
            .toList();
  }

  /** The times among the training rows that are whole cycles away. */
  private List<Moment> landings(Moment time, boolean isRehearsal) {
    double ahead = time.days() - span.high;
    long least = isRehearsal ? 1 : (long) (ahead / cycle.days());
    LongFunction<Moment> back = cycles -> time.minus(cycles, cycle);
    Predicate<Moment> isInside = then -> then.days() >= span.low && then.days() <= span.high;
    // The first training rows have no earlier cycle, and go forward.
    LongStream tried =
        LongStream.concat(
            LongStream.rangeClosed(least, least + RECENT_CYCLES), LongStream.of(-1, -2, -3));
    double years = Math.max(1, Math.ceil(ahead / YEAR));
    Stream<Moment> season = Stream.of(back.apply(Math.round(years * YEAR / cycle.days())));
    List<Moment> all =
        Stream.concat(
                tried.mapToObj(back).filter(isInside).limit(RECENT_CYCLES), season.filter(isInside))
            .distinct()
            .toList();
    return all.isEmpty()
        ? List.of(isRehearsal ? time : back.apply((long) Math.ceil(ahead / cycle.days())))
        : all;
  }

  /** The row as it would be at another time. Any disagreement among its cells stays. */
  private double[] at(double[] row, Moment now, Moment then) {
    double[] moved = row.clone();
    for (int i : clock.times()) {
      TimeFormat format = clock.format(i);
      long ticks = now.ticksIn(format) - then.ticksIn(format);
      // An old date, such as that of joining, is not pushed before the first of its kind.
      moved[i] = Math.max(row[i] - (double) ticks, Math.min(row[i], Math.floor(ranges.get(i).low)));
    }
    List<Moment> before = clock.timesOf(row);
    List<Moment> after = clock.times().isEmpty() ? List.of(then) : clock.timesOf(moved);
    for (int i : Vectors.range(row.length)) {
      Role role = clock.roles().get(i);
      int source =
          IntStream.range(0, before.size())
              .filter(t -> role.partOf(before.get(t)) == row[i])
              .findFirst()
              .orElse(0);
      double part = row[i] + role.partOf(after.get(source)) - role.partOf(before.get(source));
      moved[i] = !Double.isNaN(part) && clock.columns().get(i).holds(part) ? part : moved[i];
    }
    return moved;
  }

  private boolean hasGrown(int counter, double value, double day) {
    Range range = ranges.get(counter);
    double most =
        Double.isNaN(day) ? MOST_RANGES : SLACK + FASTEST * (day - span.high) / span.width();
    return value >= range.high - SLACK * range.width()
        && value <= range.high + most * range.width();
  }
}
