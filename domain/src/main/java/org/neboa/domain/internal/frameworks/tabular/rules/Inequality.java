package org.neboa.domain.internal.frameworks.tabular.rules;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.frameworks.tabular.columns.Allowed;

/** One formula never exceeds another or, if the rule is strict, is always less. */
public record Inequality(Formula smaller, Formula larger, boolean strict, boolean isFirm)
    implements Rule {
  /** How format 2 held an inequality of two cells. */
  static final int KIND_OF_CELLS = 1;

  static final int KIND = 4;

  /** The least number of rows that would break the rule if the two columns were shuffled apart. */
  private static final double LEAST_EXPECTED_BREAKS = 20;

  /**
   * Rows crowd against a true bound. If fewer than this lie within a quarter of the gaps' mean
   * deviation from it, they may only happen not to cross it.
   */
  private static final int LEAST_CROWD = 12;

  static Optional<Rule> find(Term smaller, Term larger) {
    double[] a = smaller.values();
    double[] b = larger.values();
    for (int r = 0; r < a.length; r++) {
      if (a[r] > b[r]) {
        return Optional.empty();
      }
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
    if (expectedBreaks < LEAST_EXPECTED_BREAKS) {
      return Optional.empty();
    }
    double[] gaps = Arrays.stream(known).mapToDouble(r -> b[r] - a[r]).sorted().toArray();
    double median = gaps[gaps.length / 2];
    double deviation = Arrays.stream(gaps).map(gap -> Math.abs(gap - median)).sum() / gaps.length;
    boolean crowded = gaps[Math.min(LEAST_CROWD, gaps.length) - 1] <= gaps[0] + deviation / 4;
    return Optional.of(new Inequality(smaller.formula(), larger.formula(), gaps[0] > 0, crowded));
  }

  @Override
  public List<Integer> columns() {
    return Stream.concat(smaller.columns().stream(), larger.columns().stream()).distinct().toList();
  }

  @Override
  public boolean isBrokenBy(double[] row) {
    return strict ? smaller.of(row) >= larger.of(row) : smaller.of(row) > larger.of(row);
  }

  @Override
  public Allowed allowed(int column, double[] row) {
    if (smaller.reads(column) && larger.reads(column)) {
      return new Inequality(
              smaller.then(Operation.MINUS, larger), Formula.number(0), strict, isFirm)
          .allowed(column, row);
    }
    if (smaller.reads(column)) {
      double most = larger.bounds(row).high();
      double high = strict && Double.isFinite(most) ? Math.nextDown(most) : most;
      return smaller.solved(column, Allowed.between(Double.NEGATIVE_INFINITY, high), row);
    }
    double least = smaller.bounds(row).low();
    double low = strict && Double.isFinite(least) ? Math.nextUp(least) : least;
    return larger.solved(column, Allowed.between(low, Double.POSITIVE_INFINITY), row);
  }

  @Override
  public String spelled(List<String> names) {
    return smaller.spelled(names) + (strict ? " < " : " <= ") + larger.spelled(names);
  }

  @Override
  public void write(Packed.Writer out) {
    smaller.write(out.add(KIND, strict ? 1 : 0, isFirm ? 1 : 0));
    larger.write(out);
  }
}
