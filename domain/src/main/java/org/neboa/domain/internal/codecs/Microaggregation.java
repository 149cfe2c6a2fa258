package org.neboa.domain.internal.codecs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import org.neboa.api.Fingerprints;

/**
 * A column's numbers, with a mean in place of each that too few subjects hold (Defays and
 * Nanopoulos 1993). Neighbouring rare values are grouped until they have enough subjects, and each
 * subject counts once in the group's mean. Rare values that are too few for a group take the
 * nearest common value.
 */
public final class Microaggregation {
  private final ValueCounts counts;
  private final double[] values;
  private final boolean[] common;
  private final double[] means;

  /** The subjects that hold each value, of which only a rare value's are all listed. */
  private final List<List<Double>> holders = new ArrayList<>();

  private final int least;

  /** Brings in a lone outlier, which could otherwise be worked out from the mean it dominates. */
  private final DoubleUnaryOperator winsorised;

  /** For some rows' cells. If they have fewer subjects than {@code least}, they make one group. */
  public Microaggregation(double[] cells, Fingerprints rows, int least) {
    this.counts = new ValueCounts(Arrays.stream(cells));
    this.values = counts.values;
    this.least = least;
    this.common = new boolean[values.length];
    this.means = values.clone();
    Arrays.stream(values).forEach(value -> holders.add(new ArrayList<>(1)));
    for (int row = 0; row < cells.length; row++) {
      int at = indexOf(cells[row]);
      if (at >= 0 && !common[at] && !holders.get(at).contains(rows.subject(row))) {
        holders.get(at).add(rows.subject(row));
        common[at] = holders.get(at).size() == least;
      }
    }
    int second = endOfGroup(0, values.length, 1, 2);
    double low = second < 0 ? 0 : values[second];
    double high = second < 0 ? 0 : values[endOfGroup(values.length - 1, -1, -1, 2)];
    this.winsorised =
        x -> low < high ? Math.max(low - (high - low), Math.min(high + (high - low), x)) : x;
    for (int from = 0; from < values.length; from++) {
      int to = from;
      while (to < values.length && !common[to]) {
        to++;
      }
      group(from, to);
      from = to;
    }
    holders.clear();
  }

  /** Of the cells as they are. */
  public ValueCounts counts() {
    return counts;
  }

  public boolean isCommon(double value) {
    int at = indexOf(value);
    return at >= 0 && common[at];
  }

  /** One of the column's values if it is common, and otherwise the mean in its place. */
  public double mean(double value) {
    return Double.isNaN(value) ? value : means[indexOf(value)];
  }

  /**
   * The same, rounded as the column is. The mean of evenly spaced values is one of them, so it
   * moves off that value if there is room.
   */
  public double mean(double value, DoubleUnaryOperator rounding) {
    if (Double.isNaN(value) || isCommon(mean(value))) {
      return mean(value);
    }
    double mean = rounding.applyAsDouble(mean(value));
    int at = indexOf(mean);
    if (at < 0 || common[at]) {
      return mean;
    }
    double between = rounding.applyAsDouble(mean / 2 + values[at == 0 ? 1 : at - 1] / 2);
    return indexOf(between) < 0 ? between : mean;
  }

  public double low(DoubleUnaryOperator rounding) {
    return mean(values[0], rounding);
  }

  public double high(DoubleUnaryOperator rounding) {
    return Math.max(low(rounding), mean(values[values.length - 1], rounding));
  }

  private int indexOf(double value) {
    return Arrays.binarySearch(values, value + 0.0);
  }

  /** Groups a run of rare values from below. What is left over joins the last group. */
  private void group(int from, int to) {
    int first = endOfGroup(from, to, 1, least);
    if (first < 0 && to - from == values.length) {
      Arrays.fill(means, meanOf(from, to));
      return;
    }
    if (first < 0) {
      for (int i = from; i < to; i++) {
        boolean below =
            to == values.length
                || (from > 0 && values[i] - values[from - 1] < values[to] - values[i]);
        means[i] = values[below ? from - 1 : to];
      }
      return;
    }
    for (int start = from, end = first + 1; start < to; ) {
      int next = endOfGroup(end, to, 1, least);
      int stop = next < 0 ? to : end;
      Arrays.fill(means, start, stop, meanOf(start, stop));
      start = stop;
      end = next + 1;
    }
    // The ends come from the fewest values that will do, so that the range shrinks least.
    if (from == 0) {
      means[0] = Math.min(means[0], meanOf(0, first + 1));
    }
    if (to == values.length) {
      means[to - 1] = Math.max(means[to - 1], meanOf(endOfGroup(to - 1, from - 1, -1, least), to));
    }
  }

  /** The index at which values, taken by steps from one, have enough subjects; else -1. */
  private int endOfGroup(int from, int stop, int step, int enough) {
    Set<Double> subjects = new HashSet<>();
    for (int i = from; i != stop; i += step) {
      subjects.addAll(holders.get(i));
      if (subjects.size() >= enough) {
        return i;
      }
    }
    return -1;
  }

  private double meanOf(int from, int to) {
    Map<Double, DoubleSummaryStatistics> bySubject = new LinkedHashMap<>();
    for (int i = from; i < to; i++) {
      for (Double subject : holders.get(i)) {
        bySubject
            .computeIfAbsent(subject, first -> new DoubleSummaryStatistics())
            .accept(winsorised.applyAsDouble(values[i]));
      }
    }
    double mean = 0;
    for (DoubleSummaryStatistics own : bySubject.values()) {
      mean += own.getAverage() / bySubject.size();
    }
    return Math.max(values[from], Math.min(values[to - 1], mean));
  }
}
