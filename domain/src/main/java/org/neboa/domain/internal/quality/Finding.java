package org.neboa.domain.internal.quality;

import java.util.List;
import java.util.stream.Collectors;
import org.neboa.api.internal.Messages;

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

  boolean fails() {
    return room() < 0;
  }

  double room() {
    return limit - synthetic;
  }

  String names() {
    return columns.stream().map(Messages::quoted).collect(Collectors.joining(" with "));
  }
}
