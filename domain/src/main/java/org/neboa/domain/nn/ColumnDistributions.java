package org.neboa.domain.nn;

import org.neboa.domain.internal.distributions.Categorical;
import org.neboa.domain.internal.distributions.NormalMixture;
import org.neboa.domain.internal.distributions.RoundedLogisticMixture;

/** A distribution for each type of column. */
public final class ColumnDistributions {
  private ColumnDistributions() {}

  /** For two states, with one logit. */
  public static ColumnDistribution bernoulli() {
    return new Categorical(2, 1);
  }

  /** For labels: a softmax, with a logit for each state. */
  public static ColumnDistribution categorical(int states) {
    return new Categorical(states, states);
  }

  /**
   * For reals: a mixture of normals. Its parameters are the logits of the weights, then the means,
   * then the logs of the scales.
   *
   * @param minScale added to each scale, in the column's standard deviations
   */
  public static ColumnDistribution normalMixture(int components, double minScale) {
    return new NormalMixture(components, minScale);
  }

  /** For integers: a mixture of logistics, rounded. Its parameters are in the same order. */
  public static ColumnDistribution roundedLogisticMixture(int components) {
    return new RoundedLogisticMixture(components);
  }
}
