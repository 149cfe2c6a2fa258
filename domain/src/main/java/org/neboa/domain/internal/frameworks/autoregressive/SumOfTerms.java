package org.neboa.domain.internal.frameworks.autoregressive;

import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;

/** Two terms as one. They must carry tensors of different names. */
record SumOfTerms(LogitTerm first, LogitTerm second) implements LogitTerm {
  @Override
  public Tensor logits(Named<Tensor> p, Tensor v) {
    return first.logits(p, v).plus(second.logits(p, v));
  }

  @Override
  public Tensor trainingLogits(Named<Tensor> p, Tensor v, Draws draws) {
    return first.trainingLogits(p, v, draws).plus(second.trainingLogits(p, v, draws));
  }

  @Override
  public Named<Tensor> start(Named<Tensor> p, int rows, int columns) {
    return first.start(p, rows, columns).with(second.start(p, rows, columns));
  }

  @Override
  public Recurrence block(Named<Tensor> p, Tensor positions) {
    Recurrence one = first.block(p, positions);
    Recurrence other = second.block(p, positions);
    return new Recurrence() {
      @Override
      public Tensor logit(Named<Tensor> carried, int k) {
        return one.logit(carried, k).plus(other.logit(carried, k));
      }

      @Override
      public Named<Tensor> advance(Named<Tensor> carried, int k, Tensor bit) {
        return other.advance(one.advance(carried, k, bit), k, bit);
      }
    };
  }
}
