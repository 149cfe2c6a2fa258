package org.neboa.domain.internal.frameworks.autoregressive;

import java.util.function.BiFunction;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Conditionals;
import org.neboa.domain.Draws;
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

  /** A term that carries a sum, to which bit k adds row k of W. Its logit takes the sum and k. */
  static Recurrence summing(String sum, Tensor W, BiFunction<Tensor, Integer, Tensor> logit) {
    return new Recurrence() {
      @Override
      public Tensor logit(Named<Tensor> carried, int k) {
        return logit.apply(carried.get(sum), k);
      }

      @Override
      public Named<Tensor> advance(Named<Tensor> carried, int k, Tensor bit) {
        return carried.with(sum, carried.get(sum).plus(bit.times(W.slice(0, k, k + 1))));
      }
    };
  }

  /** Two terms as one. They must carry tensors of different names. */
  default LogitTerm plus(LogitTerm other) {
    LogitTerm first = this;
    return new LogitTerm() {
      @Override
      public Tensor logits(Named<Tensor> p, Tensor v) {
        return first.logits(p, v).plus(other.logits(p, v));
      }

      @Override
      public Tensor trainingLogits(Named<Tensor> p, Tensor v, Draws draws) {
        return first.trainingLogits(p, v, draws).plus(other.trainingLogits(p, v, draws));
      }

      @Override
      public Named<Tensor> start(Named<Tensor> p, int rows, int columns) {
        return first.start(p, rows, columns).with(other.start(p, rows, columns));
      }

      @Override
      public Recurrence block(Named<Tensor> p, Tensor positions) {
        Recurrence one = first.block(p, positions);
        Recurrence two = other.block(p, positions);
        return new Recurrence() {
          @Override
          public Tensor logit(Named<Tensor> carried, int k) {
            return one.logit(carried, k).plus(two.logit(carried, k));
          }

          @Override
          public Named<Tensor> advance(Named<Tensor> carried, int k, Tensor bit) {
            return two.advance(one.advance(carried, k, bit), k, bit);
          }
        };
      }
    };
  }
}
