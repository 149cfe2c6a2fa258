package org.neboa.api;

/**
 * How samples make up the cells of a column whose real ones are withheld.
 *
 * @param template text with slots in braces, such as {@code ORD-{counter:5}} or {@code {Given}
 *     {Surname}}
 * @param first the value of a sample's first cell, from which a counter starts. Other slots take it
 *     as a seed, so that a fit to samples does not repeat those samples' stand-ins
 * @param unique whether no two rows of a sample may have the same cell
 * @param blankShare the share of the cells that are left blank
 */
public record StandIn(String template, long first, boolean unique, double blankShare) {
  /** With more digits, a float64 could not hold every value of a counter. */
  public static final int MAX_DIGITS = 15;

  /** The stand-ins of one column for one seed. */
  public interface Writer {
    /** A cell's value: {@link #first} plus its row, or NaN for a blank. */
    double valueAt(long row);

    /** Whether every cell is the plain spelling of an integer. */
    boolean writesIntegers();

    String spell(long value);
  }

  public StandIn {
    if (first < 0 || first > 0x1p52) {
      throw new InputException("an identifier's counter has up to " + MAX_DIGITS + " digits");
    }
    if (!(blankShare >= 0 && blankShare <= 1)) {
      throw new InputException("the share of blank stand-ins must be from 0 to 1");
    }
  }

  /** Unique cells with a counter between two texts, padded with zeros to some digits. */
  public static StandIn counter(String prefix, int digits, String suffix, long first) {
    return new StandIn(
        literal(prefix) + "{counter:" + digits + "}" + literal(suffix), first, true, 0);
  }

  /** Text as a template must have it, so that none of it is taken for a slot. */
  public static String literal(String text) {
    return text.replace("{", "{(}");
  }
}
