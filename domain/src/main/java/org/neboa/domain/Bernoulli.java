package org.neboa.domain;

import org.neboa.api.tensor.Tensor;

/** Independent bits, each given by its logit. */
public final class Bernoulli {
  private Bernoulli() {}

  /** {@code log P(v)} for each bit: {@code -softplus((1 - 2v) logit)}, which cancels nothing. */
  public static Tensor logMass(Tensor logits, Tensor v) {
    return v.times(2).complement().times(logits).softplus().negate();
  }

  /** 1 where the probability exceeds a uniform number. */
  public static Tensor draw(Tensor logits, Tensor uniforms) {
    return logits.sigmoid().greaterThan(uniforms);
  }
}
