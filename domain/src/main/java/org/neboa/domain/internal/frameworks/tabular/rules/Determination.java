package org.neboa.domain.internal.frameworks.tabular.rules;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.Fingerprints;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.frameworks.tabular.columns.Allowed;
import org.neboa.domain.internal.math.Vectors;

/**
 * A lookup: each value of a key goes with one value of a column. The key is a cell, a pair of
 * labels or a part of a time. A key that the rule does not list goes with any value.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Determination(Formula from, int to, double[] keys, double[] values) implements Rule {
  /** How format 2 held one whose key is a cell. */
  static final int KIND_OF_CELL = 0;

  static final int KIND = 5;

  /** The least surprise, in nats, that the agreement would be between independent columns. */
  private static final double LEAST_EVIDENCE = 25;

  /** Numbers repeat where whole rows do, so as keys they need so many subjects each, on average. */
  private static final double LEAST_REPEATS_OF_NUMBERS = 4;

  private static final double LEAST_REPEATS_OF_LABELS = 1.5;

  /** One key in so many may go with several values, and is then left out. */
  private static final int KEYS_FOR_AN_EXCEPTION = 50;

  /** A key's distinct values, with each row's index among them, or a negative number. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Key(Formula formula, double[] distinct, int[] ofRow, boolean isLabel) {
    static Key of(Term term, boolean isLabel) {
      double[] cells = term.values();
      double[] distinct = new ValueCounts(Arrays.stream(cells)).values;
      int[] ofRow = Vectors.ints(cells.length, r -> Arrays.binarySearch(distinct, cells[r] + 0.0));
      return new Key(term.formula(), distinct, ofRow, isLabel);
    }
  }

  static Determination read(Formula from, int to, Packed.Reader in) {
    double[] keys = in.next();
    return new Determination(from, to, keys, in.next(keys.length));
  }

  /**
   * The rule names only keys that enough subjects hold, and no value that stands for withheld
   * labels.
   */
  static Optional<Rule> find(
      Key key, int to, Column column, double[] cells, Fingerprints rows, int leastSubjects) {
    double repeats = key.isLabel ? LEAST_REPEATS_OF_LABELS : LEAST_REPEATS_OF_NUMBERS;
    if (key.distinct.length * repeats > cells.length) {
      return Optional.empty();
    }
    double[] values = Vectors.filled(key.distinct.length, Double.NaN);
    BitSet ambiguous = new BitSet();
    for (int r = 0; r < cells.length; r++) {
      int k = key.ofRow[r];
      if (k >= 0 && Double.isNaN(values[k])) {
        values[k] = cells[r];
      } else if (k >= 0 && values[k] != cells[r] && !Double.isNaN(cells[r])) {
        ambiguous.set(k);
        if (ambiguous.cardinality() > values.length / KEYS_FOR_AN_EXCEPTION) {
          return Optional.empty();
        }
      }
    }
    // Only a key's later subjects are evidence, and only as far as their values differ.
    int[] holders = new int[values.length];
    Set<Map.Entry<Integer, Double>> met = new HashSet<>();
    DoubleStream.Builder agreeing = DoubleStream.builder();
    for (int r = 0; r < cells.length; r++) {
      int k = key.ofRow[r];
      if (k >= 0
          && !ambiguous.get(k)
          && !Double.isNaN(cells[r])
          && (rows.subject(r) < 0 || met.add(Map.entry(k, rows.subject(r))))
          && holders[k]++ > 0) {
        agreeing.add(cells[r]);
      }
    }
    ValueCounts later = new ValueCounts(agreeing.build());
    double evidence =
        Arrays.stream(later.counts).map(count -> -count * Math.log(count / later.total)).sum();
    long used = Arrays.stream(holders).filter(count -> count > 0).count();
    if (evidence < LEAST_EVIDENCE * (1 + ambiguous.cardinality())
        || later.total < (repeats - 1) * (double) used) {
      return Optional.empty();
    }
    int[] listed =
        Vectors.where(values.length, k -> holders[k] >= leastSubjects && column.holds(values[k]));
    double[] keys = Vectors.at(key.distinct, listed);
    return Optional.of(new Determination(key.formula, to, keys, Vectors.at(values, listed)));
  }

  @Override
  public List<Integer> columns() {
    return Stream.concat(from.columns().stream(), Stream.of(to)).toList();
  }

  @Override
  public boolean isBrokenBy(double[] row) {
    return Math.abs(valueFor(row) - row[to]) > 0;
  }

  @Override
  public boolean isFirm() {
    return true;
  }

  @Override
  public Allowed allowed(int column, double[] row) {
    if (column == to) {
      return Allowed.only(valueFor(row));
    }
    if (Double.isNaN(row[to])) {
      return Allowed.ANY;
    }
    double[] tried = row.clone();
    return Allowed.passing(
        cell -> {
          tried[column] = cell;
          double value = valueFor(tried);
          return value == tried[to] || Double.isNaN(value);
        });
  }

  @Override
  public String spelled(List<String> names) {
    List<String> own = from.columns().stream().map(names::get).toList();
    return (own.size() > 1
            ? String.join(" and ", own) + " determine "
            : from.spelled(names) + " determines ")
        + names.get(to);
  }

  @Override
  public void write(Packed.Writer out) {
    from.write(out.add(KIND, to));
    out.add(keys).add(values);
  }

  private double valueFor(double[] row) {
    int at = Arrays.binarySearch(keys, from.of(row) + 0.0);
    return at < 0 ? Double.NaN : values[at];
  }
}
