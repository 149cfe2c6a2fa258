package org.neboa.datasets.internal.tables.cells;

import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What cells share that differ only in their digits, such as $12.50 and $47.99, or all the
 * timestamps of a Parquet column. A cell is held as its form and one {@code long}. Patterns are
 * matched once for a form, and after that a cell's value is arithmetic on its digits.
 */
public abstract sealed class Form permits TextForm, StoredForm {
  /** The powers of ten that a long holds. */
  static final long[] TENS = LongStream.iterate(1, power -> 10 * power).limit(19).toArray();

  /** How a cell's number follows from its digits. */
  enum Rule {
    /** It does not: it is {@link #factor}, which is NaN for a word or a time. */
    FIXED,
    /** They are divided by {@link #factor}. */
    SCALED,
    /** They are the bits of a float64. */
    BITS,
    /** Its text must be parsed, as with an exponent. */
    PARSED
  }

  public final StoredType type;
  final Rule rule;
  final ParsedNumber factor;

  /** The sign that a workbook's format shows beside a number, or the empty string. */
  final String currency;

  /** What sets it apart from the other forms of its type: for text, its mask. */
  final String key;

  /** Negative, unless no other form has it. */
  final long hash;

  /** How many of a cell's last digits may be 0 or not, for {@link #isWithin}. */
  final int precisions;

  Form(Cell key, long hash, int precisions, Rule rule, ParsedNumber factor) {
    this.type = key.type();
    this.currency = key.currency();
    this.key = key.plain();
    this.hash = hash;
    this.precisions = precisions;
    this.rule = rule;
    this.factor = factor;
  }

  /** A cell's text, which in a typed file is its type's plain spelling. */
  public abstract String text(long digits);

  /** Whether a cell needs no more than this many of its last digits. */
  abstract boolean isWithin(long digits, int precision);

  /** False if all its cells are the same. */
  public final boolean hasDigits() {
    return precisions > 0 || this instanceof StoredForm;
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Form that
        && hash == that.hash
        && key.equals(that.key)
        && type == that.type
        && currency.equals(that.currency);
  }

  @Override
  public final int hashCode() {
    return Long.hashCode(hash);
  }

  /** A cell's number with this decimal mark, or NaN. */
  public final double number(long digits, char decimal) {
    if (rule == Rule.BITS) {
      return Double.longBitsToDouble(digits);
    }
    if (rule == Rule.SCALED) {
      return quotient(digits, factor.value(decimal));
    }
    return (rule == Rule.FIXED ? factor : parsed(digits)).value(decimal);
  }

  /** Whether its cells are numbers with either decimal mark. */
  public final boolean isNumber() {
    return factor.isNumber();
  }

  /** Whether its cells are numbers whose text need not be parsed. */
  public final boolean isComputed() {
    return rule == Rule.SCALED || rule == Rule.BITS;
  }

  final ParsedNumber parsed(long digits) {
    return switch (rule) {
      case FIXED -> factor;
      case PARSED -> ParsedNumber.of(type, text(digits));
      default -> new ParsedNumber(number(digits, '.'), number(digits, ','), factor.unit());
    };
  }

  /** The float64 nearest to the exact quotient, for a divisor that is a power of ten to 1e20. */
  private static double quotient(long digits, double divisor) {
    double high = (double) digits;
    double quotient = high / divisor;
    if (Math.abs(high) < 0x1p53) {
      return quotient;
    }
    double rest = Math.fma(-quotient, divisor, high) + (double) (digits - (long) high);
    return quotient + rest / divisor;
  }
}
