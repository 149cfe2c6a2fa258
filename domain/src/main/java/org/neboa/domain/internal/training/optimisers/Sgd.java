package org.neboa.domain.internal.training.optimisers;

import static org.neboa.api.tensor.DType.FLOAT64;

import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;

/** {@code p = (1 - rate decay) p - rate g}. */
record Sgd(double decay) implements Optimiser {
  @Override
  public Named<Array> init(Named<Array> parameters) {
    return Named.none();
  }

  @Override
  public Named<Array> inputs(long t, double rate) {
    return Named.of("rate", rate)
        .with("matrix", 1 - rate * decay)
        .with("vector", 1.0)
        .map(x -> Array.scalar(FLOAT64, x));
  }

  @Override
  public Update update(
      Named<Tensor> parameters,
      Named<Tensor> gradients,
      Named<Tensor> state,
      Named<Tensor> inputs) {
    return new Update(
        parameters.mapNamed(
            (name, p) ->
                p.times(Optimiser.inputFor(p, inputs))
                    .minus(gradients.get(name).times(inputs.get("rate")))),
        state);
  }
}
