package org.neboa.domain.internal.frameworks.tabular.rules;

import java.util.Arrays;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.api.TimeFormat;
import org.neboa.domain.internal.math.Vectors;

/** A formula with its value in each of some rows. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record Term(Formula formula, double[] values) {
  /** A column's cells. */
  public static Term of(Table rows, int column) {
    double[] cells = rows.column(column);
    return new Term(
        Arrays.stream(cells).allMatch(cell -> cell >= 0)
            ? Formula.positiveCell(column)
            : Formula.cell(column),
        cells);
  }

  /** How many ticks a column of times has in a day, and 0 for any other. */
  public static double ticksPerDay(Column column) {
    return (double) column.notation().time().map(TimeFormat::ticksPerDay).orElse(0L);
  }

  public Term then(Operation next, Term second) {
    double[] results = Vectors.of(values.length, r -> next.of(values[r], second.values[r]));
    return new Term(formula.then(next, second.formula), results);
  }

  public Term then(Operation next, double second) {
    return then(next, new Term(Formula.number(second), Vectors.filled(values.length, second)));
  }

  /** The parts of a column of times that differ between its rows; none for any other column. */
  public Stream<Term> parts(Column column) {
    double ticks = ticksPerDay(column);
    return Arrays.stream(Operation.values())
        .filter(part -> ticks > 0 && part.isPartOfATime() && (ticks > 1 || part != Operation.DATE))
        .map(part -> then(part, ticks))
        .filter(Term::varies);
  }

  public boolean varies() {
    return Arrays.stream(values).filter(Double::isFinite).distinct().limit(2).count() == 2;
  }

  /** In some of the rows. */
  public Term select(int[] rows) {
    return new Term(formula, Vectors.at(values, rows));
  }
}
