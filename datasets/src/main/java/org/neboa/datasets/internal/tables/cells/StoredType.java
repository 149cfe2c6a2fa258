package org.neboa.datasets.internal.tables.cells;

/** The type that a file itself gives a cell. Each has one plain spelling, shown here. */
public enum StoredType {
  /** Delimited text has no types, so its cells' meaning is worked out from their look. */
  NONE,
  TEXT,
  /** {@code true} or {@code false}. */
  BOOLEAN,
  /** {@code -12}, within 64 bits. */
  INTEGER,
  /** {@code 20.50}, with every digit kept. */
  DECIMAL,
  /** {@code 0.1}, {@code 1.0E-5} or {@code -inf}. */
  REAL,
  /** {@code 0.06}, a real that a workbook shows as 6%. */
  PERCENT,
  /** {@code 2024-01-31}. */
  DATE,
  /** {@code 09:30:00}, with a fraction if it has one. */
  TIME,
  /** {@code 2024-01-31 09:30:00}. */
  TIMESTAMP,
  /** {@code 2024-01-31 09:30:00+01:00}. */
  INSTANT,
  /** A list, raw bytes or the like, refused if its column is used. Its text says what it is. */
  UNREADABLE;

  public boolean isTime() {
    return this == DATE || this == TIME || this == TIMESTAMP || this == INSTANT;
  }

  public boolean isNumber() {
    return this == INTEGER || this == DECIMAL || isFloat();
  }

  public boolean isFloat() {
    return this == REAL || this == PERCENT;
  }

  /** The narrowest type that holds the cells of both. */
  public StoredType and(StoredType other) {
    StoredType wider = compareTo(other) > 0 ? this : other;
    StoredType narrower = wider == this ? other : this;
    boolean areNumbers = narrower.isNumber() && wider.isNumber();
    boolean areDates = narrower == DATE && wider == TIMESTAMP;
    boolean widens = wider == narrower || narrower == NONE || areNumbers || areDates;
    return widens ? wider : TEXT;
  }
}
