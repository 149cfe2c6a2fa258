package org.neboa.domain.internal.frameworks.autoregressive;

import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Conditionals;
import org.neboa.domain.Draws;
import org.neboa.domain.Sweep;
import org.neboa.domain.nn.Dropout;

/** One of the terms whose sum is the logit of each {@code P(v_i = 1 | v_1..v_(i-1))}. */
public interface LogitTerm extends Sweep {
  /** The term at every position of the rows {@code v[n,D]}. */
  Tensor logits(Named<Tensor> p, Tensor v, Dropout dropout);

  /** The term at a block's positions, one by one. It leaves alone what other terms carry. */
  Recurrence block(Named<Tensor> p, Tensor positions);

  @Override
  default Drawn next(Named<Tensor> p, Named<Tensor> carried, Tensor positions, Tensor u) {
    return block(p, positions).unroll(carried, u);
  }

  default LogitTerm plus(LogitTerm other) {
    return new SumOfTerms(this, other);
  }

  /** The conditionals whose logits are this term, and which train with this rate of dropout. */
  default Conditionals conditionals(double dropout) {
    return new Conditionals() {
      @Override
      public Tensor logits(Named<Tensor> p, Tensor v) {
        return LogitTerm.this.logits(p, v, Dropout.NONE);
      }

      @Override
      public Tensor trainingLogits(Named<Tensor> p, Tensor v, Draws draws) {
        return LogitTerm.this.logits(p, v, new Dropout(dropout, draws));
      }

      @Override
      public Sweep sweep() {
        return LogitTerm.this;
      }
    };
  }
}
