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

  /** The spelling in files and on the command line, such as {@code lower-bound}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
