package org.neboa.domain.internal.families.table.rules;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.neboa.domain.internal.families.table.columns.Allowed;
import org.neboa.domain.internal.families.table.columns.Packed;

/** One column never exceeds another or, if the rule is strict, is always less. */
record Inequality(int smaller, int larger, boolean strict) implements Rule {
  static final int KIND = 1;

  /** The least number of rows that would break the rule if the two columns were shuffled apart. */
  private static final double LEAST_EXPECTED_BREAKS = 20;

  static Optional<Rule> find(double[][] columns, int smaller, int larger) {
    double[] a = columns[smaller];
    double[] b = columns[larger];
    if (IntStream.range(0, a.length).anyMatch(r -> a[r] > b[r])) {
      return Optional.empty();
    }
    int[] known = IntStream.range(0, a.length).filter(r -> !Double.isNaN(a[r] + b[r])).toArray();
    double[] lows = Arrays.stream(known).mapToDouble(r -> a[r]).sorted().toArray();
    double[] highs = Arrays.stream(known).mapToDouble(r -> b[r]).sorted().toArray();
    double expectedBreaks = 0;
    for (int i = 0, exceeded = 0; i < lows.length; i++) {
      while (exceeded < highs.length && highs[exceeded] < lows[i]) {
        exceeded++;
      }
      expectedBreaks += (double) exceeded / highs.length;
    }
    return expectedBreaks < LEAST_EXPECTED_BREAKS
        ? Optional.empty()
        : Optional.of(
            new Inequality(smaller, larger, Arrays.stream(known).allMatch(r -> a[r] < b[r])));
  }

  @Override
  public List<Integer> columns() {
    return List.of(smaller, larger);
  }

  @Override
  public Allowed allowed(int column, double[] row) {
    double other = row[column == smaller ? larger : smaller];
    if (Double.isNaN(other)) {
      return Allowed.ANY;
    }
    return column == smaller
        ? Allowed.between(Double.NEGATIVE_INFINITY, strict ? Math.nextDown(other) : other)
        : Allowed.between(strict ? Math.nextUp(other) : other, Double.POSITIVE_INFINITY);
  }

  @Override
  public String spelled(List<String> names) {
    return names.get(smaller) + (strict ? " < " : " <= ") + names.get(larger);
  }

  @Override
  public void write(Packed.Writer out) {
    out.add(KIND, smaller, larger, strict ? 1 : 0);
  }
}
