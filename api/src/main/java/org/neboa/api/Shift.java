package org.neboa.api;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * How one aspect of a batch differs from the training rows.
 *
 * @param column empty for whole rows
 * @param pValue allows for all the batch's tests, so any shift under a level counts at that level
 * @param size from 0 to 1: the largest change in a share of the rows, or the share by which their
 *     number is out
 * @param description the strongest difference, in words
 */
public record Shift(
    Optional<String> column,
    Aspect aspect,
    double pValue,
    double size,
    String description,
    List<Bin> bins) {
  /** What is compared. */
  public enum Aspect {
    /** A column's own values and blanks. */
    VALUES,
    /** How surprising a column's cells are, given the other cells of their rows. */
    RELATIONS,
    /** The log-densities of whole rows. */
    ROWS,
    /** The number of rows. */
    COUNT,
    /** The share of the rows that repeat another. */
    DUPLICATES,
    /** A column that is missing or new, or has cells that cannot be read. */
    SCHEMA;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** One bar of a histogram, with its share of the rows at the fit and in the batch. */
  public record Bin(String name, double before, double now) {}
}
