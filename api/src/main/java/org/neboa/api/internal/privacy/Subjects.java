package org.neboa.api.internal.privacy;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.Family;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;

/** Counts the people or things that rows are about. */
public final class Subjects {
  private static final String MEANING =
      "a label or exact number is kept only if this many subjects hold it; 1 publishes them all";
  public static final Setting<Integer> LEAST =
      Setting.integer("min-subjects", 1, 1000, MEANING).byDefault(3);

  private Subjects() {}

  /** Every fit takes {@link #LEAST}, for what it keeps of its rows, but few families do. */
  public static Settings forFamily(Settings given, Family family) {
    if (family.settings().contains(LEAST)) {
      return given;
    }
    Map<String, String> rest = new LinkedHashMap<>(given.asMap());
    rest.remove(LEAST.name());
    return Settings.of(rest);
  }

  /** How many subjects a model requires of a label. One without the setting keeps every label. */
  public static int leastIn(Snapshot model) {
    return Settings.of(LEAST.name(), 1).with(model.settings().asMap()).get(LEAST);
  }

  /** Whether the rows tell their subjects apart, as far as a model's {@link #LEAST} needs it. */
  public static boolean canCount(Table rows, Snapshot model) {
    boolean isNeeded = leastIn(model) > 1 && !model.schema().layout().subject().isEmpty();
    return !isNeeded || rows.fingerprints().subjects().isPresent();
  }

  /** Whether this many subjects have a value in a column. */
  public static boolean fill(Table rows, int column, int least) {
    return firstRows(rows, column, least).length == least;
  }

  /** Whether a column's mean is of several subjects and values, and so is nobody's own. */
  public static boolean differ(Table rows, int column) {
    return fill(rows, column, 2) && rows.known(column).distinct().limit(2).count() == 2;
  }

  /** A row of each of the first subjects that have a value in a column. */
  public static int[] firstRows(Table rows, int column, int subjects) {
    Set<Double> seen = new HashSet<>();
    return IntStream.range(0, rows.rows())
        .filter(row -> !Double.isNaN(rows.get(row, column)))
        .filter(row -> seen.add(rows.fingerprints().subject(row)))
        .limit(subjects)
        .toArray();
  }

  /** For each state of a column, whether this many subjects hold it. */
  public static boolean[] share(Table rows, int column, int least) {
    IntUnaryOperator state =
        row -> Double.isNaN(rows.get(row, column)) ? -1 : (int) rows.get(row, column);
    return share(rows, rows.schema().columns().get(column).states(), state, least);
  }

  /** The same for values that are numbered from 0, where a blank is -1. */
  public static boolean[] share(Table rows, int values, IntUnaryOperator valueOfRow, int least) {
    int[] counts = new int[values];
    Set<Map.Entry<Integer, Double>> counted = new HashSet<>();
    for (int row = 0; row < rows.rows(); row++) {
      int value = valueOfRow.applyAsInt(row);
      if (value >= 0 && counts[value] < least) {
        double subject = rows.fingerprints().subject(row);
        counts[value] += subject < 0 || counted.add(Map.entry(value, subject)) ? 1 : 0;
      }
    }
    boolean[] shared = new boolean[values];
    for (int value = 0; value < values; value++) {
      shared[value] = counts[value] == least;
    }
    return shared;
  }
}
