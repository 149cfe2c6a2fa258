package org.neboa.domain.internal.families.table.columns;

import java.util.Arrays;
import org.hipparchus.util.ArithmeticUtils;
import org.neboa.api.InputException;

/**
 * The step that a column is rounded to, {@code multiple x 10^exponent}. It turns a value into the
 * index of its rounding cell, and back. A column with no rounding gets a step too fine to matter.
 */
public record Rounding(double multiple, int exponent) {
  public static final Rounding WHOLE = new Rounding(1, 0);

  /** The finest step has this many digits fewer than the column's spread, and its largest value. */
  private static final int SPREAD_DIGITS = 7;

  private static final int FLOAT64_DIGITS = 14;

  /** With fewer distinct values, a common factor may be chance. */
  private static final int LEAST_FOR_A_FACTOR = 10;

  /** The coarsest step that fits these distinct values, which are in ascending order. */
  public static Rounding of(double[] distinct, boolean whole) {
    Rounding finest = whole ? WHOLE : finest(distinct);
    long factor =
        Arrays.stream(distinct)
            .mapToLong(x -> Math.abs((long) finest.index(x)))
            .reduce(0, ArithmeticUtils::gcd);
    boolean enough = distinct.length >= LEAST_FOR_A_FACTOR;
    int exponent = finest.exponent;
    for (; factor % 10 == 0 && exponent < 0; factor /= 10) {
      exponent++;
    }
    return new Rounding(enough ? factor : 1, exponent);
  }

  /** For a column that is not to be rounded. */
  public static Rounding finest(double[] distinct) {
    int last = distinct.length - 1;
    double largest = Math.max(Math.abs(distinct[0]), Math.abs(distinct[last]));
    double spread = distinct[last - last / 4] - distinct[last / 4];
    double digits =
        Math.max(Math.log10(largest) - FLOAT64_DIGITS, Math.log10(spread) - SPREAD_DIGITS);
    return new Rounding(1, largest == 0 ? 0 : (int) Math.max(-300, Math.floor(digits)));
  }

  public static Rounding read(Packed.Reader in) {
    Rounding saved = new Rounding(in.nextNumber(), (int) in.nextNumber());
    if (!Double.isFinite(saved.logJacobian())) {
      throw new InputException("the model is damaged: a column's step is not a positive number");
    }
    return saved;
  }

  public void write(Packed.Writer out) {
    out.add(multiple).add(exponent);
  }

  /** The index of the nearest multiple of the step. */
  public double index(double x) {
    return Math.rint(exponent < 0 ? x * power() / multiple : x / power() / multiple) + 0.0;
  }

  /** Dividing by a power of ten gives the very number that the decimal text would. */
  public double value(double index) {
    return exponent < 0 ? index * multiple / power() : index * multiple * power();
  }

  public double nearest(double x) {
    return value(index(x));
  }

  /** The least index whose value is at least x. */
  public double ceiling(double x) {
    double nearest = index(x);
    return value(nearest) < x ? nearest + 1 : nearest;
  }

  /** The greatest index whose value is at most x. */
  public double floor(double x) {
    return -ceiling(-x);
  }

  /** Added to the log-probability of a cell, this gives a log-density in the column's units. */
  public double logJacobian() {
    return -Math.log(value(1));
  }

  private double power() {
    return Math.pow(10, Math.abs(exponent));
  }
}
