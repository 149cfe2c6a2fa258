package org.neboa.api.internal;

/**
 * Attached as the cause when a family refuses a column's type, so that a caller can say how its own
 * users change that type.
 */
public final class WrongColumnType extends Exception {
  private static final long serialVersionUID = 1;

  /** What the family models. */
  public enum Needed {
    BITS,
    NUMBERS,
    CATEGORIES
  }

  private final String column;
  private final Needed needed;

  public WrongColumnType(String column, Needed needed) {
    super(column + " must hold " + needed);
    this.column = column;
    this.needed = needed;
  }

  public String column() {
    return column;
  }

  public Needed needed() {
    return needed;
  }
}
