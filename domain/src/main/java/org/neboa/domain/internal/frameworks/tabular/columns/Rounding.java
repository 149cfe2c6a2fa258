package org.neboa.domain.internal.frameworks.tabular.columns;

import java.util.Arrays;
import org.hipparchus.util.ArithmeticUtils;
import org.neboa.api.InputException;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.math.Vectors;

/**
 * The step that a column is rounded to, {@code multiple x 10^exponent}. It turns a value into the
 * index of its rounding cell, and back. A column with no rounding gets a step too fine to matter.
 *
 * @param isClock whether the numbers are times of day, as hhmm, whose cells are minutes
 */
public record Rounding(double multiple, int exponent, boolean isClock) {
  public static final Rounding WHOLE = new Rounding(1, 0, false);

  /** The finest step has this many digits fewer than the column's spread, and its largest value. */
  private static final int SPREAD_DIGITS = 7;

  private static final int FLOAT64_DIGITS = 14;

  /** With fewer distinct values, a common factor may be chance. */
  private static final int LEAST_FOR_A_FACTOR = 10;

  private static final int LEAST_CLOCK_TIMES = 20;

  private static final double[] POWERS = Vectors.of(23, digits -> Math.pow(10, digits));

  /** The coarsest step that fits these distinct values, which are in ascending order. */
  public static Rounding of(double[] distinct, boolean whole) {
    if (whole && areClockTimes(distinct)) {
      return new Rounding(1, 0, true);
    }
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
    return new Rounding(enough ? factor : 1, exponent, false);
  }

  /** For a column that is not to be rounded. */
  public static Rounding finest(double[] distinct) {
    int last = distinct.length - 1;
    double largest = Math.max(Math.abs(distinct[0]), Math.abs(distinct[last]));
    double spread = distinct[last - last / 4] - distinct[last / 4];
    double digits =
        Math.max(Math.log10(largest) - FLOAT64_DIGITS, Math.log10(spread) - SPREAD_DIGITS);
    return new Rounding(1, largest == 0 ? 0 : (int) Math.max(-300, Math.floor(digits)), false);
  }

  public static Rounding read(Packed.Reader in) {
    double[] first = in.next();
    Rounding saved =
        new Rounding(first[0], (int) in.nextNumber(), first.length > 1 && first[1] == 1);
    if (!Double.isFinite(saved.logJacobian())) {
      throw new InputException("the model is damaged: a column's step is not a positive number");
    }
    return saved;
  }

  public void write(Packed.Writer out) {
    out.add(multiple, isClock ? 1 : 0).add(exponent);
  }

  /** The index of the nearest multiple of the step. */
  public double index(double x) {
    if (isClock && Double.isFinite(x)) {
      double hours = Math.floor(x / 100);
      return 60 * hours + Math.min(59, Math.rint(x - 100 * hours));
    }
    return Math.rint(exponent < 0 ? x * power() / multiple : x / power() / multiple) + 0.0;
  }

  /** Dividing by a power of ten gives the very number that the decimal text would. */
  public double value(double index) {
    if (isClock) {
      return Double.isFinite(index) ? index + 40 * Math.floor(index / 60) : index;
    }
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
    double nearest = index(x);
    return value(nearest) > x ? nearest - 1 : nearest;
  }

  /** Added to the log-probability of a cell, this gives a log-density in the column's units. */
  public double logJacobian() {
    return -Math.log(value(1));
  }

  /** Other numbers would seldom all end below 60, unless they were few, small or round. */
  private static boolean areClockTimes(double[] distinct) {
    return Arrays.stream(distinct).allMatch(x -> x >= 0 && x <= 2400 && x % 100 < 60)
        && Arrays.stream(distinct).filter(x -> x > 100 && x % 50 != 0).count() >= LEAST_CLOCK_TIMES;
  }

  private double power() {
    return Math.abs(exponent) < POWERS.length
        ? POWERS[Math.abs(exponent)]
        : Math.pow(10, Math.abs(exponent));
  }
}
