package org.neboa;

import java.util.List;
import java.util.function.Function;
import org.neboa.api.CellDistribution;
import org.neboa.api.Figure;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.conditioning.ConditionalDistribution;
import org.neboa.domain.internal.conditioning.KeyedDraws;
import org.neboa.domain.internal.conditioning.Region;
import org.neboa.internal.verbs.Conditions;
import org.neboa.internal.verbs.FileLook;
import org.neboa.internal.verbs.ModelContext;

/**
 * A model's distribution among the rows that meet some conditions, from {@link FittedModel#given}.
 * Its random draws use the configuration's seed. Immutable and thread-safe.
 *
 * <p>Each method throws an {@link InputException} if no row can meet the conditions.
 */
public final class Conditional {
  private final ModelContext model;
  private final List<String> conditions;
  private final Region region;

  Conditional(ModelContext model, List<String> conditions) {
    this.model = model;
    this.conditions = conditions;
    this.region = Conditions.parse(conditions, model.schema());
  }

  /** The probability that all of some further conditions hold. */
  public Figure probability(String... event) {
    Region wanted = Conditions.parse(List.of(event), model.schema());
    return answer(model.seed(), rows -> rows.probability(wanted));
  }

  /** A column's distribution, among the rows in which it is not blank. */
  public CellDistribution distribution(String column) {
    int index = model.schema().indexOf(column);
    return answer(model.seed(), rows -> rows.column(index));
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
    if (count < 0 || rowsBefore < 0) {
      throw new InputException("rows cannot number " + Math.min(count, rowsBefore));
    }
    long own = Randomness.of(seed).branch(rowsBefore).asLong();
    Table drawn =
        conditions.isEmpty()
            ? model.run(on -> KeyedDraws.sample(on.model(), count, seed, rowsBefore, on.engine()))
            : answer(own, rows -> rows.sample(count, model.progress()));
    Table rounded = FileLook.rounded(drawn, (row, i) -> Double.NaN, region);
    return FileLook.withUnmodelled(rounded, seed, rowsBefore);
  }

  private <T> T answer(long seed, Function<ConditionalDistribution, T> work) {
    try {
      return model.run(scorer -> work.apply(scorer.conditioning().given(region, seed)));
    } catch (InputException fault) {
      throw conditions.isEmpty() ? fault : fault.at("given " + String.join(" and ", conditions));
    }
  }
}
