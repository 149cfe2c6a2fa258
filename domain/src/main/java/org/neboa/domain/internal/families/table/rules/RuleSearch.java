package org.neboa.domain.internal.families.table.rules;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.api.TimeFormat;
import org.neboa.domain.internal.families.table.columns.ColumnCodec;
import org.neboa.domain.internal.families.table.columns.Offset;
import org.neboa.domain.internal.families.table.columns.Rounding;

/** Finds the rules that every row obeys, with evidence enough that it is not by chance. */
public final class RuleSearch {
  private RuleSearch() {}

  /**
   * The rules among some columns.
   *
   * @param model the rows' columns, without the label that stands for withheld ones
   * @param offsets each column's offset, of which one that leaves no remainder is a rule
   * @param leastSubjects how many must hold a value for a rule to name it
   */
  public static List<Rule> of(
      List<Column> model,
      Table rows,
      List<Integer> among,
      List<Offset> offsets,
      int leastSubjects) {
    double[][] cells = new double[rows.width()][];
    among.forEach(column -> cells[column] = rows.column(column));
    List<Rule> rules = new ArrayList<>();
    for (int a : among) {
      if (isExact(rows, a, offsets.get(a))) {
        rules.add(new Sum(a, offsets.get(a)));
      }

      for (int b : among) {
        if (a != b) {
          Determination.find(model, cells, rows.fingerprints(), a, b, leastSubjects)
              .ifPresent(rules::add);
          if (canBeCompared(rows.schema().columns().get(a), rows.schema().columns().get(b))) {
            Inequality.find(cells, a, b).ifPresent(rules::add);
          }
        }
      }
    }
    return rules;
  }

  private static boolean isExact(Table rows, int column, Offset offset) {
    if (offset.equals(Offset.NONE)) {
      return false;
    }
    Rounding rounding = ColumnCodec.rounding(rows, column);
    return Arrays.stream(ColumnCodec.steps(rows, column, rounding, offset))
        .allMatch(left -> left == 0 || Double.isNaN(left));
  }

  /** Two numbers can be, and two times that count the same ticks. */
  private static boolean canBeCompared(Column a, Column b) {
    Function<Column, Optional<Long>> ticks =
        column -> column.notation().time().map(TimeFormat::ticksPerDay);
    return !a.hasStates() && !b.hasStates() && ticks.apply(a).equals(ticks.apply(b));
  }
}
