package org.neboa.domain.internal.monitoring;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.neboa.api.Shift;

/** A {@link Shift} whose p-value, as a log, does not yet allow for the batch's other aspects. */
record Change(
    Optional<String> column,
    Shift.Aspect aspect,
    double logP,
    double size,
    String words,
    List<Shift.Bin> bins) {
  /** A column that a batch lacks or adds, which is beyond doubt. */
  static Change ofLayout(String column, String fault) {
    return new Change(
        Optional.of(column), Shift.Aspect.SCHEMA, Double.NEGATIVE_INFINITY, 1, fault, List.of());
  }

  /** A rise in a share. */
  static Change ofRise(
      Optional<String> column, Shift.Aspect aspect, String property, ShareChange test, double was) {
    double now = test.now().value();
    return new Change(
        column,
        aspect,
        test.logPOfRise(),
        Math.abs(now - was),
        words(property, now, was),
        List.of());
  }

  static String words(String property, double now, double before) {
    return "%s: %s, was %s".formatted(property, percent(now), percent(before));
  }

  Shift shift(double pValue) {
    return new Shift(column, aspect, pValue, size, words, bins);
  }

  private static String percent(double share) {
    return Double.isNaN(share) ? "none" : String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }
}
