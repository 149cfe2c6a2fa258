package org.neboa.domain.internal.training.optimisers;

import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;

/**
 * An update rule over immutable state. Decay is decoupled, and does not apply to vectors, which are
 * biases.
 */
public interface Optimiser {
  /** The rules by name. */
  enum Rule {
    ADAMW,
    SGD;

    public Optimiser withDecay(double decay) {
      return this == ADAMW ? new AdamW(decay) : new Sgd(decay);
    }
  }

  /** The parameters and the optimiser's own state after an update. */
  record Update(Named<Tensor> parameters, Named<Tensor> state) {}

  Named<Array> init(Named<Array> parameters);

  /** The numbers that update t, counted from 1, takes as inputs; they are worked out in float64. */
  Named<Array> inputs(long t, double rate);

  Update update(
      Named<Tensor> parameters, Named<Tensor> gradients, Named<Tensor> state, Named<Tensor> inputs);

  /**
   * The input that applies to this parameter, of a pair named {@code matrix} and {@code vector}.
   */
  static Tensor inputFor(Tensor parameter, Named<Tensor> inputs) {
    return inputs.get(parameter.shape().rank() > 1 ? "matrix" : "vector");
  }
}
