package org.neboa.domain.internal.frameworks.tabular.rules;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import org.neboa.api.internal.Messages;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.frameworks.tabular.columns.Allowed;

/**
 * Arithmetic on a row's cells. Where some are unknown, it still gives bounds on its value, and from
 * bounds on its value it gives bounds on a cell (Benhamou, Goualard, Granvilliers and Puget 1999).
 */
@SuppressWarnings("EnumOrdinal") // Saved models hold them, and their fixture guards the order.
public final class Formula {
  private static final int DEEPEST = 400;

  private final Operation operation;

  /** A number's value, or the least that an unknown cell can be. */
  private final double number;

  private final List<Formula> operands;

  /** Each column that it reads, as often as it does. */
  private final List<Integer> columns;

  private final int column;

  private Formula(Operation operation, double number, int column, List<Formula> operands) {
    this.operation = operation;
    this.number = number;
    this.column = column;
    this.operands = operands;
    this.columns =
        operation == Operation.CELL
            ? List.of(column)
            : operands.stream().flatMap(each -> each.columns.stream()).toList();
  }

  public static Formula number(double value) {
    return new Formula(Operation.NUMBER, value, -1, List.of());
  }

  public static Formula cell(int column) {
    return new Formula(Operation.CELL, Double.NEGATIVE_INFINITY, column, List.of());
  }

  /** A cell of a column that is never negative or blank. */
  public static Formula positiveCell(int column) {
    return new Formula(Operation.CELL, 0, column, List.of());
  }

  /** This as the first operand. A function of one operand ignores the second. */
  public Formula then(Operation next, Formula second) {
    if (next == Operation.PLUS && second.operation == Operation.NUMBER && isNegation()) {
      // 0 - a + 1 reads better as 1 - a.
      Formula first = operands.get(0);
      return (first.operands.isEmpty() ? second : first.then(next, second))
          .then(operation, operands.get(1));
    }
    return new Formula(next, 0, -1, List.of(this, second));
  }

  public Formula then(Operation next, double second) {
    return then(next, number(second));
  }

  public static Formula read(Packed.Reader in) {
    return read(in, 0);
  }

  private static Formula read(Packed.Reader in, int depth) {
    Objects.checkIndex(depth, DEEPEST);
    double[] own = in.next(3);
    Operation operation = Operation.values()[(int) own[0]];
    return switch (operation) {
      case NUMBER -> number(own[1]);
      case CELL -> own[1] == 0 ? positiveCell((int) own[2]) : cell((int) own[2]);
      default -> read(in, depth + 1).then(operation, read(in, depth + 1));
    };
  }

  public void write(Packed.Writer out) {
    out.add(operation.ordinal(), Double.isFinite(number) ? number : -1, column);
    operands.forEach(operand -> operand.write(out));
  }

  public List<Integer> columns() {
    return columns.stream().distinct().toList();
  }

  /** Its column if it is just a cell, and otherwise -1. */
  public int column() {
    return column;
  }

  /** NaN if one of its cells is. */
  public double of(double[] row) {
    return switch (operation) {
      case NUMBER -> number;
      case CELL -> row[column];
      default -> operation.of(operands.get(0).of(row), operands.get(1).of(row));
    };
  }

  /** What it can be, whatever the unknown cells are. */
  Allowed bounds(double[] row) {
    if (operands.isEmpty()) {
      double value = of(row);
      return Double.isNaN(value)
          ? Allowed.between(number, Double.POSITIVE_INFINITY)
          : Allowed.only(value);
    }
    Allowed a = operands.get(0).bounds(row);
    Allowed b = operands.get(1).bounds(row);
    return switch (operation) {
      case PLUS -> Allowed.between(a.low() + b.low(), a.high() + b.high());
      case MINUS -> less(a, b);
      default ->
          a.isOneValue() && b.isOneValue()
              ? Allowed.only(operation.of(a.low(), b.low()))
              : Allowed.ANY;
    };
  }

  /** Whether it multiplies or divides by a number. */
  public boolean hasFactors() {
    boolean scales = operation == Operation.TIMES || operation == Operation.OVER;
    return operands.stream()
        .anyMatch(each -> each.hasFactors() || (scales && each.operation == Operation.NUMBER));
  }

  /** Whether all its cells but one are known. */
  boolean lacksAtMost(int index, double[] row) {
    for (int other : columns) {
      if (other != index && Double.isNaN(row[other])) {
        return false;
      }
    }
    return true;
  }

  boolean reads(int index) {
    return columns.contains(index);
  }

  /** What one of its cells can be, if its value is to lie in a range. */
  Allowed solved(int index, Allowed range, double[] row) {
    if (operation == Operation.CELL || range.isAny()) {
      // A bound that the column keeps to anyway would only cost time.
      return range.low() < number ? Allowed.between(Double.NEGATIVE_INFINITY, range.high()) : range;
    }
    boolean isFirst = operands.get(0).reads(index);
    Formula own = operands.get(isFirst ? 0 : 1);
    Formula other = operands.get(isFirst ? 1 : 0);
    return other.reads(index)
        ? tested(index, range, row)
        : inverse(range, other.bounds(row), isFirst)
            .map(inner -> own.solved(index, inner, row))
            .orElseGet(() -> tested(index, range, row));
  }

  /** The range of one operand, from the result's and the other operand's. */
  private Optional<Allowed> inverse(Allowed result, Allowed other, boolean isFirst) {
    if (operation == Operation.PLUS || operation == Operation.MINUS) {
      return Optional.of(
          operation == Operation.PLUS
              ? less(result, other)
              : isFirst
                  ? Allowed.between(result.low() + other.low(), result.high() + other.high())
                  : less(other, result));
    }
    if (!other.isOneValue()) {
      return Optional.of(Allowed.ANY);
    }
    double c = other.low();
    boolean signed = result.low() > 0 || result.high() < 0;
    Optional<Allowed> known = Optional.of(result);
    return switch (operation) {
      case TIMES -> known.filter(all -> c != 0).map(all -> mapped(all, y -> y / c));
      case OVER ->
          known
              .filter(all -> c != 0 && (isFirst || signed))
              .map(all -> mapped(all, y -> isFirst ? y * c : c / y));
      case POWER ->
          known
              .filter(all -> isFirst && c != 0 && all.low() > 0)
              .filter(all -> operands.get(0).columns.size() == 1 && operands.get(0).isPositive())
              .map(all -> mapped(all, y -> Math.pow(y, 1 / c)));
      case DAYS -> Optional.of(mapped(result, y -> y * c));
      case FLOOR -> Optional.of(floored(result, 1));
      case DATE -> Optional.of(floored(result, c));
      default -> Optional.empty();
    };
  }

  private boolean isNegation() {
    return operation == Operation.MINUS
        && (operands.get(0).isNegation()
            || (operands.get(0).operation == Operation.NUMBER && operands.get(0).number == 0));
  }

  private boolean isPositive() {
    return operands.isEmpty()
        ? number >= 0
        : operation != Operation.MINUS
            && operation != Operation.LOG
            && operands.stream().allMatch(Formula::isPositive);
  }

  /** For a cell that cannot be solved for, each value is tried. */
  private Allowed tested(int index, Allowed range, double[] row) {
    double[] tried = row.clone();
    return Allowed.passing(
        value -> {
          tried[index] = value;
          double result = of(tried);
          return Double.isNaN(result) || range.contains(result);
        });
  }

  private static Allowed less(Allowed a, Allowed b) {
    return Allowed.between(a.low() - b.high(), a.high() - b.low());
  }

  private static Allowed mapped(Allowed range, DoubleUnaryOperator monotone) {
    double a = monotone.applyAsDouble(range.low());
    double b = monotone.applyAsDouble(range.high());
    return Allowed.between(Math.min(a, b), Math.max(a, b));
  }

  private static Allowed floored(Allowed range, double unit) {
    double next = (Math.floor(range.high()) + 1) * unit;
    return Allowed.between(
        (Math.ceil(range.low()) - 1e-9) * unit,
        Double.isInfinite(next) ? next : Math.nextDown(next - 2e-9 * unit));
  }

  /** For example, {@code 10000 * weight / height ^ 2}. */
  public String spelled(List<String> names) {
    if (operands.isEmpty()) {
      return column >= 0 ? names.get(column) : Messages.number(number);
    }
    String a = operands.get(0).spelledWithin(operation.precedence, names);
    String b = operands.get(1).spelledWithin(operation.precedence + 1, names);
    return operation.precedence > 0
        ? a + " " + operation + " " + b
        : operation + "(" + a + (operation.isUnary() ? "" : ", " + b) + ")";
  }

  private String spelledWithin(int precedence, List<String> names) {
    boolean loose = operation.precedence > 0 && operation.precedence < precedence;
    return loose ? "(" + spelled(names) + ")" : spelled(names);
  }
}
