package org.neboa.domain.internal.conditioning;

import static java.lang.Math.max;
import static java.lang.Math.min;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The rows whose cells lie in some ranges. Columns are indices in a model's schema, and keep the
 * order in which they were first restricted. Immutable.
 *
 * @param blanks the columns that must be blank
 */
public record Region(Map<Integer, List<Range>> ranges, Set<Integer> blanks) {
  public static final Region EVERYTHING = new Region(Map.of(), Set.of());

  /** The values from low to high, inclusive. */
  public record Range(double low, double high) {
    public static final Range ANY = new Range(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
  }

  public Region {
    ranges = Collections.unmodifiableMap(ranges);
    blanks = Collections.unmodifiableSet(blanks);
  }

  /** The rows whose cell in a column lies in one of some ranges, which must not overlap. */
  public static Region within(int column, Range... ranges) {
    return new Region(
        Map.of(column, Stream.of(ranges).filter(range -> range.low <= range.high).toList()),
        Set.of());
  }

  public static Region blank(int column) {
    return new Region(Map.of(), Set.of(column));
  }

  /** The rows that are in both regions. */
  public Region and(Region other) {
    Map<Integer, List<Range>> both = new LinkedHashMap<>(ranges);
    other.ranges.forEach((column, theirs) -> both.merge(column, theirs, Region::overlaps));
    Set<Integer> blank = new LinkedHashSet<>(blanks);
    blank.addAll(other.blanks);
    return new Region(both, blank);
  }

  /** The one value that a column may have, or NaN if it may have more or none. */
  public double onlyValue(int column) {
    return values(column).size() == 1 ? values(column).get(0) : Double.NaN;
  }

  /** The separate values that a column may have, or only NaN if it is not held to such a list. */
  List<Double> values(int column) {
    List<Range> own = ranges.getOrDefault(column, List.of());
    boolean isList = !own.isEmpty() && own.stream().allMatch(range -> range.low == range.high);
    return isList ? own.stream().map(Range::low).toList() : List.of(Double.NaN);
  }

  /** Whether its restrictions contradict each other. */
  public boolean isEmpty() {
    return ranges.values().stream().anyMatch(List::isEmpty)
        || blanks.stream().anyMatch(ranges::containsKey);
  }

  /** Whether a column may have a value. NaN is a blank. */
  public boolean allows(int column, double value) {
    List<Range> own = ranges.get(column);
    return own == null
        ? Double.isNaN(value) || !blanks.contains(column)
        : own.stream().anyMatch(range -> range.low <= value && value <= range.high);
  }

  private static List<Range> overlaps(List<Range> first, List<Range> second) {
    return first.stream()
        .flatMap(a -> second.stream().map(b -> new Range(max(a.low, b.low), min(a.high, b.high))))
        .filter(range -> range.low <= range.high)
        .toList();
  }
}
