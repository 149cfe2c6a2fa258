package org.neboa.domain.internal.math;

import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.tensor.Tensor;

/**
 * How much each cell that an orderless network does not observe counts in its row's loss: of D
 * known cells with n observed, {@code D / max(D - n, floor D)}.
 *
 * <p>Without a floor the loss is unbiased, but most of its gradient's noise then comes from the few
 * rows that are observed almost whole.
 */
public record UnobservedWeights(double floor) {
  private static final String HELP =
      "training weighs a row as if at least this share of it were unobserved";
  public static final Setting<Double> FLOOR =
      Setting.share("unobserved-floor", HELP).byDefault(0.0);

  public static final UnobservedWeights UNBIASED = new UnobservedWeights(0);

  public static UnobservedWeights inTraining(Settings settings) {
    return new UnobservedWeights(settings.get(FLOOR));
  }

  /** Each cell's weight, which is 0 where it is observed or blank. */
  public Tensor weights(Tensor observed, Tensor known) {
    Tensor rest = known.minus(observed);
    return rest.times(weight(rest.sum(1), known.sum(1)).reshape(known.extent(0), 1));
  }

  /** The weight that a row's unobserved cells share, from the counts of those and of known ones. */
  public Tensor weight(Tensor unobserved, Tensor known) {
    return known.dividedBy(unobserved.maximum(known.times(floor)).maximum(known.scalar(1)));
  }
}
