package org.neboa.api;

import java.util.Locale;

/** How a figure relates to the true value. */
public enum Kind {
  EXACT,
  /** Random, with an interval. */
  ESTIMATE,
  /** Off by an unknown amount. */
  APPROXIMATE,
  LOWER_BOUND,
  UPPER_BOUND;

  /** The kind of a sum of two figures. */
  public Kind and(Kind other) {
    return this == other || other == EXACT ? this : this == EXACT ? other : APPROXIMATE;
  }

  /** The spelling in files and on the command line, such as {@code lower-bound}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
