package org.neboa.domain;

import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.frameworks.neural.RecomputingSweep;

/** All that defines an autoregressive model of bits. Columns arrive in the model's own order. */
@FunctionalInterface
public interface Conditionals {
  /**
   * For rows {@code v[n,D]}, the logit of each {@code P(v_i = 1 | v_1..v_(i-1))}, as {@code [n,D]}.
   */
  Tensor logits(Named<Tensor> parameters, Tensor v);

  /** The logits as training sees them, which may be noisy. */
  default Tensor trainingLogits(Named<Tensor> parameters, Tensor v, Draws draws) {
    return logits(parameters, v);
  }

  /** How to draw rows. The default computes all the logits again for each position. */
  default Sweep sweep() {
    return new RecomputingSweep(this::logits);
  }
}
