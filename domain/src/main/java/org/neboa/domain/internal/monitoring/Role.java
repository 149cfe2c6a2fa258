package org.neboa.domain.internal.monitoring;

import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import org.jspecify.annotations.Nullable;

/** How a column moves on with time. Saved models depend on this order. */
enum Role {
  NONE(null),
  /** A date, with or without a time of day. */
  TIME(null),
  /** A number that grows steadily, such as an invoice's. */
  COUNTER(null),
  /** A label that goes with the month. */
  NAME(null),
  YEAR(ChronoField.YEAR),
  MONTH(ChronoField.MONTH_OF_YEAR),
  DAY(ChronoField.DAY_OF_MONTH),
  QUARTER(IsoFields.QUARTER_OF_YEAR),
  WEEK(IsoFields.WEEK_OF_WEEK_BASED_YEAR),
  DAY_OF_YEAR(ChronoField.DAY_OF_YEAR);

  @SuppressWarnings("ImmutableEnumChecker") // The JDK's fields are enums.
  private final @Nullable TemporalField field;

  Role(@Nullable TemporalField field) {
    this.field = field;
  }

  /** The part of a date that such a column holds, or NaN if it holds none. */
  double partOf(LocalDateTime time) {
    return field == null ? Double.NaN : time.get(field);
  }
}
