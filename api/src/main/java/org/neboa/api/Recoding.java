package org.neboa.api;

import java.util.HashMap;
import java.util.Map;
import org.neboa.api.internal.Messages;

/**
 * Converts cells from one column's encoding to another's, matching numbers by value and labels by
 * text.
 */
final class Recoding {
  private final Column from;
  private final Column to;
  private final Map<String, Integer> states = new HashMap<>();

  Recoding(Column from, Column to) {
    this.from = from;
    this.to = to;
    to.stateNames().forEach(name -> states.put(name, states.size()));
  }

  boolean changesNothing() {
    return from.type() == to.type() && from.labels().equals(to.labels());
  }

  double apply(int row, double value) {
    if (Double.isNaN(value)) {
      return value;
    }
    if (from.isNumeric() && to.isNumeric() && to.holds(value)) {
      return value;
    }
    String text = from.spell(value);
    Integer state = states.get(text);
    if (state == null) {
      throw new CellException(
          row,
          from.name(),
          to.isNumeric()
              ? Messages.quoted(text) + " is not " + to.expected()
              : Messages.unknown("label", text, to.labels()));
    }
    return state;
  }
}
