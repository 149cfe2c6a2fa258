package org.neboa.domain.internal.monitoring;

import org.neboa.api.internal.calendar.Moment;

/** How a column moves on with time. Saved models depend on this order. */
enum Role {
  NONE,
  /** A date, with or without a time of day. */
  TIME,
  /** A number that grows steadily, such as an invoice's. */
  COUNTER,
  /** A label that goes with the month. */
  NAME,
  YEAR,
  MONTH,
  DAY,
  QUARTER,
  WEEK,
  DAY_OF_YEAR;

  /** The part of a date that such a column holds, or NaN if it holds none. */
  double partOf(Moment time) {
    return switch (this) {
      case YEAR -> time.year();
      case MONTH -> time.month();
      case DAY -> time.dayOfMonth();
      case QUARTER -> time.quarter();
      case WEEK -> time.week();
      case DAY_OF_YEAR -> time.dayOfYear();
      default -> Double.NaN;
    };
  }
}
