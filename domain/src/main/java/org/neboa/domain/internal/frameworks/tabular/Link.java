package org.neboa.domain.internal.frameworks.tabular;

import java.util.List;
import java.util.Optional;
import org.hipparchus.stat.StatUtils;
import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.frameworks.tabular.columns.ColumnCodec;
import org.neboa.domain.internal.frameworks.tabular.columns.Offset;
import org.neboa.domain.internal.frameworks.tabular.formulas.FormulaSearch;
import org.neboa.domain.internal.frameworks.tabular.rules.Derivation;
import org.neboa.domain.internal.frameworks.tabular.rules.Equation;
import org.neboa.domain.internal.frameworks.tabular.rules.Formula;
import org.neboa.domain.internal.frameworks.tabular.rules.Inequality;
import org.neboa.domain.internal.frameworks.tabular.rules.Rule;

/** In a table of events, a column and the input that holds its last value in the same sequence. */
public record Link(int column, int before, Trend trend) {
  /** With fewer labels, trees soon learn for each that it tends to stay. */
  private static final int MANY_LABELS = 8;

  /** How much more often than by chance a label must stay, for that to be an outcome of its own. */
  private static final double STICKY = 0.1;

  /** How many times its span a column that only rises or falls may go on beyond its range. */
  private static final double ONWARD = 100;

  /** What a column does in every sequence. Saved models hold the ordinals. */
  public enum Trend {
    NONE,
    CONSTANT,
    RISING,
    FALLING
  }

  /** The column's derivation, in view of its past, given the one that a search has found. */
  Derivation derivation(Derivation found, Table rows) {
    Column own = rows.schema().columns().get(column);
    Equation stays = FormulaSearch.counted(rows, Formula.cell(column), Formula.cell(before), 0);
    boolean isOpen = found.terms().stream().allMatch(term -> term == before);
    if (trend == Trend.CONSTANT) {
      return new Derivation(Offset.NONE, List.of(stays));
    }
    if (own.states() > MANY_LABELS && isOpen) {
      ValueCounts labels = new ValueCounts(rows.known(column));
      double chance = StatUtils.sumSq(labels.counts) / Math.pow(labels.total, 2);
      Equation often =
          new Equation(stays.cell(), stays.formula(), 0, Math.min(stays.share(), 0.999), false);
      return stays.share() > chance + STICKY ? new Derivation(Offset.NONE, List.of(often)) : found;
    }
    boolean isMeasurable = rows.known(before).count() == rows.rows();
    return trend != Trend.NONE && isOpen && isMeasurable
        ? new Derivation(new Offset(List.of(before), List.of()), List.of())
        : found;
  }

  /** What keeps it in order. */
  Optional<Rule> rule() {
    Formula now = Formula.cell(column);
    Formula last = Formula.cell(before);
    return switch (trend) {
      case RISING -> Optional.of(new Inequality(last, now, false, true));
      case FALLING -> Optional.of(new Inequality(now, last, false, true));
      default -> Optional.empty();
    };
  }

  /** A sequence that is continued must be able to pass the end of the training rows. */
  ColumnCodec onward(ColumnCodec own) {
    boolean staysInRange = rule().isEmpty() || own.offset().equals(Offset.NONE);
    return staysInRange ? own : own.widened(ONWARD * own.range().width());
  }
}
