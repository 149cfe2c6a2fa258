package org.neboa.domain.internal.privacy;

import java.util.List;
import java.util.Map;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;

/**
 * A family that learns only from a {@link Curator}. It refuses every other fit, so that nothing can
 * spend privacy unseen.
 */
public interface PrivateFamily extends Family {
  Setting<Double> EPSILON =
      Setting.real(
          "epsilon",
          x -> x >= 0.001 && x <= 1000,
          "from 0.001 to 1000",
          "how much one subject may change the model; less is more private");
  Setting<Double> DELTA =
      Setting.real(
              "delta",
              x -> x >= 1e-30 && x <= 0.01,
              "from 1e-30 to 0.01",
              "the chance that the promise of epsilon fails")
          .byDefault(1e-6);
  Setting<Integer> ROWS_PER_SUBJECT =
      Setting.integer(
          "rows-per-subject", 1, 1000, "the most rows that a named subject gives; auto is 3");

  /**
   * What is public about the rows.
   *
   * @param columns whose types tell only labels from numbers and times
   * @param labels all that some columns may have, by their indices
   * @param bounds the least and the greatest value of some others
   */
  record Known(
      Schema columns, Map<Integer, List<String>> labels, Map<Integer, List<Double>> bounds) {}

  /** A model, and about how many rows it learned from. */
  record Fitted(Model model, long rows) {}

  Fitted fit(Settings settings, Known known, Curator curator, Progress progress);

  @Override
  default Table reads(Table rows, Settings settings) {
    throw refusal();
  }

  @Override
  default Estimator estimator(Settings settings) {
    return (rows, context) -> {
      throw refusal();
    };
  }

  private InputException refusal() {
    return new InputException(
        "each fit of " + name() + " spends privacy, so only 'fit --epsilon' makes one");
  }
}
