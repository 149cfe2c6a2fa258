package org.neboa.domain;

import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;

/** A network that gives each bit's probability from any subset of the others. */
public interface Orderless {
  /** Reveals the cells at a block's positions one by one; k counts from its start. */
  interface Block {
    /** The logit of the bit at k given what is observed so far, as {@code [n,1]}. */
    Tensor logit(Named<Tensor> observed, int k);

    /** Observes that bit in the rows where {@code m[n,1]} is 1. */
    Named<Tensor> reveal(Named<Tensor> observed, int k, Tensor bit, Tensor m);
  }

  /** Every bit's logit, given the cells of {@code v} where the mask {@code m} is 1. */
  Tensor logits(Named<Tensor> parameters, Tensor v, Tensor m);

  /**
   * Each bit's log-probability as training counts it, when a share {@code done} of training is
   * over.
   */
  default Tensor trainingLogMass(Named<Tensor> parameters, Tensor v, Tensor m, Tensor done) {
    return Bernoulli.logMass(logits(parameters, v, m), v);
  }

  /** All that the network keeps of the observed cells. */
  Named<Tensor> observe(Named<Tensor> parameters, Tensor v, Tensor m);

  Block block(Named<Tensor> parameters, Tensor positions);
}
