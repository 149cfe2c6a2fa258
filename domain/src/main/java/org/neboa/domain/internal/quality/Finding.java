package org.neboa.domain.internal.quality;

import java.util.List;

/**
 * One figure for the synthetic rows and for the held-out ones.
 *
 * @param columns those that it is about, or none if it is about whole rows
 * @param limit the most that chance explains
 */
public record Finding(List<String> columns, double synthetic, double heldOut, double limit) {
  static Finding ofRows(double synthetic, double heldOut, double limit) {
    return new Finding(List.of(), synthetic, heldOut, limit);
  }

  public boolean fails() {
    return excess() > 0;
  }

  public double excess() {
    return synthetic - limit;
  }
}
