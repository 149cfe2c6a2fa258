package org.neboa;

import java.util.List;
import org.neboa.api.CellDistribution;
import org.neboa.api.Figure;
import org.neboa.api.Table;
import org.neboa.internal.verbs.ModelContext;
import org.neboa.internal.verbs.QueryVerb;
import org.neboa.internal.verbs.SampleVerb;

/**
 * A model's distribution among the rows that meet some conditions, from {@link FittedModel#given}.
 * Its random draws use the configuration's seed. Immutable and thread-safe.
 *
 * <p>Each method throws an {@link org.neboa.api.InputException} if no row can meet the conditions.
 */
public final class Conditional {
  private final ModelContext model;
  private final List<String> conditions;
  private final QueryVerb query;

  Conditional(ModelContext model, List<String> conditions) {
    this.model = model;
    this.conditions = conditions;
    this.query = new QueryVerb(model, conditions);
  }

  /** The probability that all of some further conditions hold. */
  public Figure probability(String... event) {
    return query.probability(List.of(event));
  }

  /** A column's distribution, among the rows in which it is not blank. */
  public CellDistribution distribution(String column) {
    return query.distribution(column);
  }

  /** Draws rows, with the columns that {@link FittedModel#sample(int, long)} gives. */
  public Table sample(int count) {
    return sample(count, model.seed(), 0);
  }

  /**
   * One part of a larger sample, whose identifiers follow those of the rows drawn before it. The
   * kind of the rows' distribution is a note.
   */
  public Table sample(int count, long seed, long rowsBefore) {
    return new SampleVerb(conditions, seed).draw(model, count, rowsBefore);
  }
}
