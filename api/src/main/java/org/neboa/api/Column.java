package org.neboa.api;

import java.util.List;
import org.neboa.api.internal.Spelling;

/**
 * A column's name and the values it may hold.
 *
 * @param labels of a categorical column, whose cells hold indices into this list
 */
public record Column(String name, Type type, List<String> labels) {
  /** The most labels that a categorical column has. */
  public static final int MAX_LABELS = 255;

  /** What a column holds. */
  public enum Type {
    /** 0 or 1. */
    BINARY,
    /** One of the column's labels. */
    CATEGORICAL
  }

  public Column {
    labels = List.copyOf(labels);
    if (labels.size() > MAX_LABELS) {
      throw new InputException(
          "the column "
              + Spelling.quoted(name)
              + " passes the limit of "
              + MAX_LABELS
              + " different labels");
    }
  }

  public static Column binary(String name) {
    return new Column(name, Type.BINARY, List.of());
  }

  public static Column categorical(String name, List<String> labels) {
    return new Column(name, Type.CATEGORICAL, labels);
  }

  /** How many values a cell can take. */
  public int states() {
    return type == Type.BINARY ? 2 : labels.size();
  }

  /** A cell's value as the user writes it. */
  public String spell(double value) {
    return type == Type.BINARY ? Integer.toString((int) value) : labels.get((int) value);
  }
}
