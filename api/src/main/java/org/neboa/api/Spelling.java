package org.neboa.api;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.DoubleStream;
import org.neboa.api.internal.Messages;

/**
 * How a file writes a column's numbers and blanks.
 *
 * @param prefix what comes between the sign and the digits, such as a currency sign
 * @param leastDecimals zeros pad a number to this many decimals, as in 20.50
 * @param mostDecimals numbers are rounded to this many; empty if they are written in full
 * @param blank the marker of a blank cell, which may be empty
 * @param marks saved with a model of any family, unlike the rest
 */
public record Spelling(
    String prefix,
    String suffix,
    int leastDecimals,
    OptionalInt mostDecimals,
    String blank,
    Optional<Marks> marks) {
  /** Numbers with more decimals than this count as not rounded. */
  public static final int MAX_DECIMALS = 12;

  private static final double[] TENS =
      DoubleStream.iterate(1, power -> 10 * power).limit(MAX_DECIMALS + 1).toArray();

  public Spelling {
    int most = mostDecimals.orElse(0);
    if (Math.min(leastDecimals, most) < 0 || Math.max(leastDecimals, most) > MAX_DECIMALS) {
      throw new InputException("a column has from 0 to " + MAX_DECIMALS + " decimals");
    }
  }

  public Spelling(
      String prefix, String suffix, int leastDecimals, OptionalInt mostDecimals, String blank) {
    this(prefix, suffix, leastDecimals, mostDecimals, blank, Optional.empty());
  }

  /** The nearest number that has no more decimals than the column. */
  public double round(double value) {
    if (mostDecimals.isEmpty() || !Double.isFinite(value)) {
      return value;
    }
    double units = units(value);
    return Double.isNaN(units)
        ? rounded(value).doubleValue()
        : units / TENS[mostDecimals.getAsInt()] + 0.0;
  }

  /** A finite number as the file writes it, but with a decimal point and no thousands marks. */
  public String spell(double value) {
    double units = units(value);
    if (Double.isNaN(units)) {
      return spellInFull(value);
    }
    long digits = (long) Math.abs(units);
    int decimals = mostDecimals.getAsInt();
    for (; decimals > leastDecimals && digits % 10 == 0; decimals--) {
      digits /= 10;
    }
    BigDecimal padded =
        BigDecimal.valueOf(digits, decimals).setScale(Math.max(decimals, leastDecimals));
    return (units < 0 ? "-" : "") + prefix + padded.toPlainString() + suffix;
  }

  /** A number in units of the last decimal; NaN if a float64 cannot be trusted to round it. */
  private double units(double value) {
    double exact = mostDecimals.isEmpty() ? Double.NaN : value * TENS[mostDecimals.getAsInt()];
    double nearest = Math.rint(exact);
    return Math.abs(exact) < 1e12 && Math.abs(exact - nearest) < 0.499 ? nearest : Double.NaN;
  }

  private String spellInFull(double value) {
    BigDecimal number = rounded(value).stripTrailingZeros();
    BigDecimal padded = number.abs().setScale(Math.max(leastDecimals, number.scale()));
    boolean isExtreme = Math.abs(value) > 0x1p53 || padded.scale() > 2 * MAX_DECIMALS;
    String digits = isExtreme ? Messages.number(Math.abs(value)) : padded.toPlainString();
    return (number.signum() < 0 ? "-" : "") + prefix + digits + suffix;
  }

  private BigDecimal rounded(double value) {
    BigDecimal exact = BigDecimal.valueOf(value);
    return exact.setScale(mostDecimals.orElse(exact.scale()), RoundingMode.HALF_EVEN);
  }

  /**
   * What a training file's column showed about its cells' meaning, by which later files are read.
   *
   * @param decimal the decimal mark, or the empty string if the file showed none
   * @param thousandths whether some number had three decimals or more
   * @param unit a currency or percent sign, or the empty string
   * @param fractions whether the numbers are shares of 1, so that a later 6% is 0.06
   * @param blanks the cells that stand for a blank, such as -999, besides the usual markers
   */
  public record Marks(
      String decimal, boolean thousandths, String unit, boolean fractions, List<String> blanks) {
    public Marks {
      blanks = List.copyOf(blanks);
      if (!decimal.matches("[.,]?")) {
        throw new InputException(
            "the decimal mark is a point or a comma, not " + Messages.quoted(decimal));
      }
    }
  }
}
