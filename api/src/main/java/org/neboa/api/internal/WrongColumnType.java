package org.neboa.api.internal;

import java.util.List;

/** The cause when a family refuses a column's type, so that a caller can say how to change it. */
public final class WrongColumnType extends Exception {
  private static final long serialVersionUID = 1;

  /** What the family models. */
  public enum Needed {
    BITS,
    NUMBERS,
    CATEGORIES
  }

  private final String[] columns;
  private final Needed needed;

  public WrongColumnType(List<String> columns, Needed needed) {
    super(columns + " must hold " + needed);
    this.columns = columns.toArray(String[]::new);
    this.needed = needed;
  }

  public List<String> columns() {
    return List.of(columns);
  }

  public Needed needed() {
    return needed;
  }
}
