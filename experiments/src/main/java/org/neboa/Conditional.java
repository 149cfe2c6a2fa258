package org.neboa;

import java.util.List;
import java.util.function.Supplier;
import org.neboa.api.CellDistribution;
import org.neboa.api.Figure;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Region;
import org.neboa.api.Table;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.conditioning.ConditionalDistribution;
import org.neboa.domain.internal.conditioning.Conditioning;
import org.neboa.internal.questions.Conditions;

/**
 * A model's distribution among the rows that meet some conditions, from {@link FittedModel#given}.
 * Its random draws use the configuration's seed. Immutable and thread-safe.
 *
 * <p>Each method throws an {@link InputException} if no row can meet the conditions.
 */
public final class Conditional {
  private final Model model;
  private final Neboa neboa;
  private final List<String> conditions;
  private final Region region;

  Conditional(Model model, Neboa neboa, List<String> conditions) {
    this.model = model;
    this.neboa = neboa;
    this.conditions = conditions;
    this.region = Conditions.parse(conditions, model.schema());
  }

  /** The probability that all of some further conditions hold. */
  public Figure probability(String... event) {
    Region wanted = Conditions.parse(List.of(event), model.schema());
    return answer(() -> within(seed()).probability(wanted));
  }

  /** A column's distribution, among the rows in which it is not blank. */
  public CellDistribution distribution(String column) {
    int index = model.schema().indexOf(column);
    return answer(() -> within(seed()).column(index));
  }

  /** Draws rows, with the columns that {@link FittedModel#sample(int, long)} gives. */
  public Table sample(int count) {
    return sample(count, seed(), 0);
  }

  /**
   * One part of a larger sample, whose identifiers follow those of the rows drawn before it. The
   * kind of the rows' distribution is a note.
   */
  public Table sample(int count, long seed, long rowsBefore) {
    if (count < 0 || rowsBefore < 0) {
      throw new InputException("rows cannot number " + Math.min(count, rowsBefore));
    }
    long own = Randomness.of(seed).branch(rowsBefore).seed().toLongs()[0];
    Table drawn = answer(() -> within(own).sample(count, neboa.progress()));
    return OwnSpelling.withUnmodelled(OwnSpelling.rounded(drawn, region), seed, rowsBefore);
  }

  private ConditionalDistribution within(long seed) {
    return Conditioning.of(model, neboa.engine()).given(region, seed);
  }

  private long seed() {
    return neboa.configuration().seed();
  }

  private <T> T answer(Supplier<T> work) {
    try {
      return neboa.withRemedies(work);
    } catch (InputException fault) {
      throw conditions.isEmpty() ? fault : fault.at("given " + String.join(" and ", conditions));
    }
  }
}
