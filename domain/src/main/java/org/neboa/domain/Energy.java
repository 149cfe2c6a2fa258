package org.neboa.domain;

import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;

/**
 * An energy {@code E(v, h)} over visible and hidden bits, with {@code f(v) = sum_h exp(-E(v, h)) /
 * Z}, in which the bits of each block are independent given the other block. Rows are the first
 * axis.
 */
public interface Energy {
  /** {@code E(v, 0)} for each row. */
  Tensor visibleEnergy(Named<Tensor> parameters, Tensor v);

  /** {@code E(0, h)} for each row. */
  Tensor hiddenEnergy(Named<Tensor> parameters, Tensor h);

  /** The logit of each {@code P(h_j = 1 | v)}. */
  Tensor hiddenLogits(Named<Tensor> parameters, Tensor v);

  /** The logit of each {@code P(v_i = 1 | h)}. */
  Tensor visibleLogits(Named<Tensor> parameters, Tensor h);

  /** {@code F(v) = -log sum_h exp(-E(v, h))}. */
  default Tensor freeEnergy(Named<Tensor> parameters, Tensor v) {
    return visibleEnergy(parameters, v).minus(hiddenLogits(parameters, v).softplus().sum(1));
  }
}
