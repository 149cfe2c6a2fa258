package org.neboa;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.neboa.api.Difference;
import org.neboa.api.Evaluation;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;

/**
 * Families in order of their mean log-density on the same held-out rows, the best first. An
 * estimate comes before an exact figure only if its {@link Entry#lowerBound} does.
 *
 * @param skipped the families that could not be ranked, with the reasons
 * @param rows the whole table as it was compared; fit the winner to this
 * @param heldOut the rows that the first training part left out
 * @param mixture the best mixture of the models, if it has at least two members
 */
public record Ranking(
    List<Entry> entries,
    Map<String, String> skipped,
    Table rows,
    Table heldOut,
    Optional<Mixture> mixture) {
  /**
   * One family's result.
   *
   * @param settings those that it was given
   * @param model as fitted to the first training part
   * @param seconds spent on fitting and scoring
   * @param scores of every held-out row, for a {@link Difference}
   * @param lowerBound for an estimate, what an upper bound on log Z proves its mean to reach
   */
  public record Entry(
      String family,
      Settings settings,
      FittedModel model,
      Evaluation evaluation,
      double seconds,
      Scores scores,
      OptionalDouble lowerBound) {

    /** By how much this model is ahead of another, as in {@link Difference#between}. */
    public Optional<Difference> minus(Entry other) {
      return Difference.between(scores, other.scores);
    }
  }

  /**
   * A mixture of some of the ranked models, which {@link Neboa#fitMixture} fits again.
   *
   * @param scores of the held-out rows, each under weights that were fitted without it
   */
  public record Mixture(List<Entry> members, List<Double> weights, Scores scores) {
    public Mixture {
      members = List.copyOf(members);
      weights = List.copyOf(weights);
    }

    /** By how much the mixture is ahead of one model. */
    public Optional<Difference> minus(Entry other) {
      return Difference.between(scores, other.scores());
    }
  }

  public Ranking {
    entries = List.copyOf(entries);
    skipped = Collections.unmodifiableMap(new LinkedHashMap<>(skipped));
  }

  public Entry best() {
    return entries.get(0);
  }

  /** The mixture, if its mean is above the best model's. */
  public Optional<Mixture> mixtureAhead() {
    double toBeat = best().evaluation().meanLogDensity();
    return mixture.filter(own -> own.scores().evaluation().meanLogDensity() > toBeat);
  }
}
