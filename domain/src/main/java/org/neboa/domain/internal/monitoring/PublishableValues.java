package org.neboa.domain.internal.monitoring;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Spelling;
import org.neboa.api.Table;
import org.neboa.api.internal.privacy.RareLabels;
import org.neboa.api.internal.privacy.Subjects;
import org.neboa.domain.internal.codecs.Microaggregation;

/** Training rows, with what may be saved of each value: itself, or a mean of several subjects'. */
final class PublishableValues {
  final Table rows;
  final Schema model;
  private final int least;
  private final Map<Integer, Microaggregation> numbers = new HashMap<>();

  PublishableValues(Table rows, Schema model, int least) {
    this.rows = rows;
    this.model = model;
    this.least = least;
    for (int i = 0; i < rows.width(); i++) {
      if (!model.columns().get(i).hasStates() && Subjects.fill(rows, i, least)) {
        numbers.put(i, new Microaggregation(rows.column(i), rows.fingerprints(), least));
      }
    }
  }

  /** Whether each of a column's states may be named. The two of a bit tell nothing. */
  IntPredicate states(int column) {
    Column own = model.columns().get(column);
    boolean[] shared = Subjects.share(rows, column, least);
    return state -> state < own.states() && (shared[state] || !RareLabels.areText(own));
  }

  /** A column's known cells, for sums that must not come down to one subject's value. */
  DoubleStream means(int column, Table some) {
    Microaggregation groups = numbers.get(column);
    if (groups != null) {
      return some.known(column).map(groups::mean);
    }
    return model.columns().get(column).hasStates() ? some.known(column) : DoubleStream.empty();
  }

  /** What stands for a number where it is shown, if the column has enough subjects. */
  Optional<DoubleUnaryOperator> shown(int column) {
    Column own = model.columns().get(column);
    Spelling spelling = model.layout().spellings().get(own.name());
    boolean isWhole = own.type() == Column.Type.INTEGER || own.notation().time().isPresent();
    DoubleUnaryOperator rounding =
        isWhole ? Math::rint : spelling == null ? x -> x : spelling::round;
    return Optional.ofNullable(numbers.get(column)).map(groups -> x -> groups.mean(x, rounding));
  }
}
