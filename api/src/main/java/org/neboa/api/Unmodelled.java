package org.neboa.api;

import java.util.Locale;
import java.util.Optional;

/**
 * A column of the training file that is left out of the density, but keeps its place in samples.
 *
 * @param standIn present if samples get made-up cells; otherwise they are blank there
 */
public record Unmodelled(String name, Reason reason, Optional<StandIn> standIn) {
  /** Why the column has no density. */
  public enum Reason {
    IDENTIFIER,
    FREE_TEXT,
    /** Too few subjects have a value in it. */
    RARE,
    EMPTY;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }
}
