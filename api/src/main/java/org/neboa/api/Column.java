package org.neboa.api;

/** A column's name and the values it may hold. */
public record Column(String name, Type type) {
  /** What a column holds. */
  public enum Type {
    /** 0 or 1. */
    BINARY
  }

  public static Column binary(String name) {
    return new Column(name, Type.BINARY);
  }
}
