package org.neboa.domain.internal.frameworks.tabular.columns;

import java.util.Optional;
import java.util.function.DoublePredicate;

/** The values that a cell may take: those from low to high, inclusive, that pass a test. */
public record Allowed(double low, double high, Optional<DoublePredicate> test) {
  public static final Allowed ANY = between(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

  public static Allowed between(double low, double high) {
    return new Allowed(low, high, Optional.empty());
  }

  /** One value or, if that is NaN, any. */
  public static Allowed only(double value) {
    return Double.isNaN(value) ? ANY : between(value, value);
  }

  public static Allowed passing(DoublePredicate test) {
    return new Allowed(ANY.low, ANY.high, Optional.of(test));
  }

  public Allowed and(Allowed other) {
    if (isAny() || other.isAny()) {
      return isAny() ? other : this;
    }
    return new Allowed(
        Math.max(low, other.low),
        Math.min(high, other.high),
        test.map(own -> other.test.map(own::and).orElse(own)).or(other::test));
  }

  public boolean contains(double value) {
    return value >= low && value <= high && passes(value);
  }

  public boolean passes(double value) {
    return test.isEmpty() || test.get().test(value);
  }

  public boolean isAny() {
    return low == Double.NEGATIVE_INFINITY && high == Double.POSITIVE_INFINITY && test.isEmpty();
  }

  public double width() {
    return high - low;
  }

  public boolean isOneValue() {
    return low == high;
  }
}
