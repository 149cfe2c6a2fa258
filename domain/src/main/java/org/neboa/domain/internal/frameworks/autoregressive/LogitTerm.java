package org.neboa.domain.internal.frameworks.autoregressive;

import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Conditionals;
import org.neboa.domain.Sweep;

/** Conditionals with a sweep of their own, whose logits can be added to another term's. */
public interface LogitTerm extends Conditionals, Sweep {
  /** The term at a block's positions, one by one. It leaves alone what other terms carry. */
  Recurrence block(Named<Tensor> p, Tensor positions);

  @Override
  default Sweep sweep() {
    return this;
  }

  @Override
  default Drawn next(Named<Tensor> p, Named<Tensor> carried, Tensor positions, Tensor u) {
    return block(p, positions).unroll(carried, u);
  }

  default LogitTerm plus(LogitTerm other) {
    return new SumOfTerms(this, other);
  }
}
