package org.neboa.api;

import java.util.Locale;
import org.neboa.api.tensor.Philox;

/**
 * How fresh identifiers are written. Each is made from a counter, which starts where no real
 * identifier of the same shape is.
 *
 * @param digits the width to which the counter is padded with zeros
 * @param first the counter's first value
 */
public record IdFormat(Style style, String prefix, int digits, String suffix, long first) {
  /** With more digits, a float64 could not hold every value of the counter. */
  public static final int MAX_DIGITS = 15;

  /** What stands between the prefix and the suffix. */
  public enum Style {
    /** The counter itself. */
    COUNTER,
    /** A version 4 UUID that the counter seeds. */
    UUID,
    /** The same in capitals. */
    UPPER_CASE_UUID
  }

  public IdFormat {
    if (digits < 0 || digits > MAX_DIGITS || first < 0 || first > 0x1p52) {
      throw new InputException("an identifier's counter has up to " + MAX_DIGITS + " digits");
    }
  }

  public String spell(long counter) {
    String body = style == Style.COUNTER ? Long.toString(counter) : uuid(counter);
    return prefix + "0".repeat(Math.max(0, digits - body.length())) + body + suffix;
  }

  private String uuid(long counter) {
    long high = (new Philox(counter, 0).bits(0) & ~0xf000L) | 0x4000L;
    long low = (new Philox(counter, 1).bits(0) >>> 2) | Long.MIN_VALUE;
    String text = new java.util.UUID(high, low).toString();
    return style == Style.UUID ? text : text.toUpperCase(Locale.ROOT);
  }
}
