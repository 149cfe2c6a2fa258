package org.neboa.domain.internal.frameworks.tabular;

import org.neboa.domain.internal.frameworks.tabular.columns.Allowed;
import org.neboa.domain.internal.frameworks.tabular.columns.CalendarField;

/**
 * The integers that a cell can still be, once its coarser calendar fields are known: a week, and
 * then a day. A cell that is not a time has just one field, whose period is every integer.
 */
record Period(double first, double last) {
  static final Period ALL = new Period(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);

  /** The values of the next field that some allowed integer of this period has. */
  Allowed valuesOf(CalendarField field, Allowed integers) {
    if (integers.isAny() && Double.isInfinite(first)) {
      return integers;
    }
    double from = Math.max(first, integers.low());
    double to = Math.min(last, integers.high());
    return from > to
        ? Allowed.between(1, 0)
        : new Allowed(field.of(from), field.of(to), integers.test());
  }

  /** The part of this period in which the next field has a value. */
  Period within(CalendarField field, double value) {
    return new Period(field.start(first, value), field.start(first, value + 1) - 1);
  }
}
