package org.neboa.domain.internal.frameworks.tabular.rules;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.neboa.api.Fingerprints;
import org.neboa.domain.internal.codecs.Microaggregation;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.frameworks.tabular.columns.Allowed;

/** A column of numbers that only name things, so that no other is to be drawn. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Codes(int column, double[] codes) implements Rule {
  static final int KIND = 6;

  /**
   * They have one length, of four digits or more. They leave most numbers between them out, and
   * nearly all are shared.
   */
  static Optional<Rule> find(Term cell, Fingerprints rows, int leastSubjects) {
    ValueCounts all = new ValueCounts(Arrays.stream(cell.values()));
    int count = all.values.length;
    if (count < 5
        || 4 * count > all.total
        || all.min() < 1000
        || (int) Math.log10(all.min()) != (int) Math.log10(all.max())
        || all.max() - all.min() < 20 * count
        || 2 * Arrays.stream(all.values).filter(x -> x % 5 == 0).count() > count) {
      return Optional.empty();
    }
    Microaggregation groups = new Microaggregation(cell.values(), rows, leastSubjects);
    double[] shared = Arrays.stream(all.values).filter(groups::isCommon).toArray();
    int column = cell.formula().column();
    return shared.length < 0.8 * count ? Optional.empty() : Optional.of(new Codes(column, shared));
  }

  @Override
  public List<Integer> columns() {
    return List.of(column);
  }

  @Override
  public Allowed allowed(int own, double[] row) {
    return Allowed.passing(x -> Arrays.binarySearch(codes, x) >= 0);
  }

  /** A new code is to be expected. */
  @Override
  public boolean isBrokenBy(double[] row) {
    return false;
  }

  @Override
  public boolean isFirm() {
    return false;
  }

  @Override
  public String spelled(List<String> names) {
    return names.get(column) + " is one of " + codes.length + " codes";
  }

  @Override
  public void write(Packed.Writer out) {
    out.add(KIND, column).add(codes);
  }
}
