package org.neboa.domain.internal.frameworks.tabular.rules;

import java.util.List;
import java.util.stream.Stream;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.frameworks.tabular.columns.Allowed;
import org.neboa.domain.internal.frameworks.tabular.columns.Offset;

/**
 * A column that equals a formula of others, in all its rows or in some. That is then one more
 * outcome of the column, with a probability of its own.
 *
 * @param slack how far the cell may lie from the formula: half its step, or a few steps more
 * @param share of the training rows in which all its cells are known, those that obey it
 * @param isRule whether every sample is to obey it
 */
public record Equation(Formula cell, Formula formula, double slack, double share, boolean isRule)
    implements Rule {
  static final int KIND = 3;

  static Equation read(double[] head, Packed.Reader in) {
    return new Equation(Formula.read(in), Formula.read(in), head[1], head[2], head[3] == 1);
  }

  /** How format 2 held an exact sum. */
  static Equation ofSum(int total, Offset parts) {
    Formula sum =
        parts.added().stream()
            .map(Formula::cell)
            .reduce((a, b) -> a.then(Operation.PLUS, b))
            .orElse(Formula.number(0));
    for (int term : parts.subtracted()) {
      sum = sum.then(Operation.MINUS, Formula.cell(term));
    }
    return new Equation(Formula.cell(total), sum, 0, 1, true);
  }

  /** The column that is derived. */
  public int column() {
    return cell.column();
  }

  public boolean holds(double[] row) {
    return Math.abs(cell.of(row) - formula.of(row)) <= slack;
  }

  /** Whether a cell is one of its own, and the others are all known. */
  public boolean lacksOnly(int column, double[] row) {
    return (column == column() || (formula.reads(column) && !Double.isNaN(cell.of(row))))
        && formula.lacksAtMost(column, row);
  }

  /** What it gives its column; any value if a term is blank. */
  public Allowed values(double[] row) {
    double value = formula.of(row);
    return Double.isFinite(value) ? Allowed.between(value - slack, value + slack) : Allowed.ANY;
  }

  @Override
  public List<Integer> columns() {
    return Stream.concat(formula.columns().stream(), Stream.of(column())).toList();
  }

  @Override
  public boolean isBrokenBy(double[] row) {
    return Math.abs(cell.of(row) - formula.of(row)) > slack + 1e-12 * Math.abs(cell.of(row));
  }

  @Override
  public boolean isFirm() {
    return share == 1;
  }

  @Override
  public Allowed allowed(int column, double[] row) {
    boolean isDerived = column == column();
    Allowed other = (isDerived ? formula : cell).bounds(row);
    return (isDerived ? cell : formula)
        .solved(column, Allowed.between(other.low() - slack, other.high() + slack), row);
  }

  @Override
  public String spelled(List<String> names) {
    return cell.spelled(names) + " = " + formula.spelled(names);
  }

  @Override
  public void write(Packed.Writer out) {
    cell.write(out.add(KIND, slack, share, isRule ? 1 : 0));
    formula.write(out);
  }
}
