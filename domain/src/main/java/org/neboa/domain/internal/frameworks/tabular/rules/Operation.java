package org.neboa.domain.internal.frameworks.tabular.rules;

import java.util.Locale;
import java.util.function.DoubleBinaryOperator;
import org.neboa.api.TimeFormat;

/** What a {@link Formula} does with one or two operands. Saved models hold the ordinals. */
public enum Operation {
  NUMBER("", 0, (a, b) -> a),
  CELL("", 0, (a, b) -> a),
  PLUS("+", 1, (a, b) -> a + b),
  MINUS("-", 1, (a, b) -> a - b),
  TIMES("*", 2, (a, b) -> a * b),
  OVER("/", 2, (a, b) -> a / b),
  MODULO("%", 2, (a, b) -> a - b * Math.floor(a / b)),
  POWER("^", 3, Math::pow),
  MIN(Math::min),
  MAX(Math::max),
  // A quotient that should be whole may fall short by a rounding error.
  FLOOR((a, b) -> Math.floor(a + 1e-9)),
  ABS((a, b) -> Math.abs(a)),
  LOG((a, b) -> Math.log(a)),
  EXP((a, b) -> Math.exp(a)),
  // These take the ticks of a time, and how many of them a day has.
  DAYS((t, day) -> t / day),
  DATE((t, day) -> Math.floor(t / day)),
  YEAR((t, day) -> 1970 + Math.floor(month(t / day) / 12)),
  QUARTER((t, day) -> 1 + MODULO.of(Math.floor(month(t / day) / 3), 4)),
  MONTH((t, day) -> 1 + MODULO.of(month(t / day), 12)),
  WEEK((t, day) -> 1 + Math.floor(dayOfYear(Math.floor(t / day) - weekday(t / day) + 3) / 7)),
  DAY((t, day) -> 1 + Math.floor(t / day) - firstDay(month(t / day))),
  DAY_OF_YEAR((t, day) -> 1 + dayOfYear(t / day)),
  WEEKDAY((t, day) -> 1 + weekday(t / day)),
  HOUR((t, day) -> Math.floor(MODULO.of(t, day) * 24 / day)),
  MINUTE((t, day) -> MODULO.of(Math.floor(MODULO.of(t, day) * 1440 / day), 60)),
  SECOND((t, day) -> MODULO.of(Math.floor(MODULO.of(t, day) * 86_400 / day), 60)),
  DAYS_IN_MONTH((y, m) -> firstDay(12 * (y - 1970) + m) - firstDay(12 * (y - 1970) + m - 1));

  /** Months or days beyond this have no date that a calendar can give. */
  private static final double FARTHEST = 1e9;

  final String symbol;

  /** How tightly an operator binds; 0 for a function, a number or a cell. */
  final int precedence;

  @SuppressWarnings("ImmutableEnumChecker") // Each is a pure function.
  private final DoubleBinaryOperator function;

  Operation(String symbol, int precedence, DoubleBinaryOperator function) {
    this.symbol = symbol;
    this.precedence = precedence;
    this.function = function;
  }

  Operation(DoubleBinaryOperator function) {
    this("", 0, function);
  }

  /** NaN if an operand is. */
  double of(double a, double b) {
    return Double.isNaN(a) || Double.isNaN(b) ? Double.NaN : function.applyAsDouble(a, b);
  }

  public boolean isPartOfATime() {
    return compareTo(DATE) >= 0 && compareTo(SECOND) <= 0;
  }

  /** Whether its second operand is neither used nor shown. */
  public boolean isUnary() {
    return compareTo(FLOOR) >= 0 && compareTo(SECOND) <= 0;
  }

  @Override
  public String toString() {
    return symbol.isEmpty() ? name().toLowerCase(Locale.ROOT) : symbol;
  }

  private static double month(double days) {
    return (double) TimeFormat.monthOf(near(days));
  }

  private static double firstDay(double month) {
    return (double) TimeFormat.firstDayOf(near(month));
  }

  /** From 0, on Monday. */
  private static double weekday(double days) {
    return MODULO.of(Math.floor(days) + 3, 7);
  }

  private static double dayOfYear(double days) {
    return Math.floor(days) - firstDay(12 * Math.floor(month(days) / 12));
  }

  private static long near(double count) {
    return (long) Math.floor(Math.max(-FARTHEST, Math.min(FARTHEST, count)));
  }
}
