package org.neboa.domain.internal.families.table.rules;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.DoubleStream;
import org.neboa.api.Column;
import org.neboa.api.Fingerprints;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.families.table.columns.Allowed;
import org.neboa.domain.internal.families.table.columns.Packed;

/**
 * Each value of one column goes with one value of another. A value that was never seen goes with
 * any.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Determination(int from, int to, double[] keys, double[] values) implements Rule {
  static final int KIND = 0;

  /** The least surprise, in nats, that the agreement would be between independent columns. */
  private static final double LEAST_EVIDENCE = 25;

  /** The determining column's values must each have this many subjects, on average. */
  private static final int LEAST_REPEATS = 4;

  /** It names only keys that enough subjects hold, and none that stands for withheld labels. */
  static Optional<Rule> find(
      List<Column> model,
      double[][] columns,
      Fingerprints rows,
      int from,
      int to,
      int leastSubjects) {
    Map<Double, Double> mapping = new HashMap<>();
    Map<Double, Set<Double>> holders = new HashMap<>();
    DoubleStream.Builder agreeing = DoubleStream.builder();
    for (int r = 0; r < columns[from].length; r++) {
      double key = columns[from][r] + 0.0;
      double value = columns[to][r];
      if (!Double.isNaN(key + value) && model.get(from).holds(key)) {
        Double before = mapping.putIfAbsent(key, value);
        if (before != null && before != value) {
          return Optional.empty();
        }
        if (holders.computeIfAbsent(key, first -> new HashSet<>()).add(rows.subject(r))
            && before != null) {
          agreeing.add(value);
        }
      }
    }
    // Only a key's later subjects are evidence, and only as far as their values differ.
    ValueCounts repeats = new ValueCounts(agreeing.build());
    double evidence =
        Arrays.stream(repeats.counts).map(count -> -count * Math.log(count / repeats.total)).sum();
    if (evidence < LEAST_EVIDENCE || repeats.total < (LEAST_REPEATS - 1) * mapping.size()) {
      return Optional.empty();
    }
    mapping.keySet().removeIf(key -> holders.getOrDefault(key, Set.of()).size() < leastSubjects);
    mapping.values().removeIf(value -> !model.get(to).holds(value));
    double[] keys = mapping.keySet().stream().mapToDouble(key -> key).sorted().toArray();
    double[] values =
        Arrays.stream(keys).map(k -> Objects.requireNonNull(mapping.get(k))).toArray();
    return Optional.of(new Determination(from, to, keys, values));
  }

  @Override
  public List<Integer> columns() {
    return List.of(from, to);
  }

  @Override
  public Allowed allowed(int column, double[] row) {
    if (column == to) {
      return Allowed.only(valueFor(row[from]));
    }
    double known = row[to];
    return Double.isNaN(known)
        ? Allowed.ANY
        : Allowed.passing(key -> valueFor(key) == known || Double.isNaN(valueFor(key)));
  }

  @Override
  public String spelled(List<String> names) {
    return names.get(from) + " determines " + names.get(to);
  }

  @Override
  public void write(Packed.Writer out) {
    out.add(KIND, from, to).add(keys).add(values);
  }

  private double valueFor(double key) {
    int at = Arrays.binarySearch(keys, key + 0.0);
    return at < 0 ? Double.NaN : values[at];
  }
}
