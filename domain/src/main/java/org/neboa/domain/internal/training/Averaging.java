package org.neboa.domain.internal.training;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.function.BiFunction;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;

/**
 * A running mean of the parameters over about the latest {@code share} of the updates so far, which
 * stands for them in validation and in the model. With a share of 0 there is none.
 */
public record Averaging(double share) {
  private static final String MEAN = "average/";
  private static final String RATE = MEAN + "rate";

  /** How many more copies of the weights a fit holds: the mean, and two snapshots of it. */
  public int copies() {
    return share > 0 ? 3 : 0;
  }

  /** The state that it adds to a fit's. */
  public <T> Named<T> state(Named<T> means) {
    return share > 0 ? means.prefixed(MEAN) : Named.none();
  }

  /** What update t, counted from 1, takes as inputs. */
  public Named<Array> inputs(long t) {
    Array rate = Array.scalar(FLOAT64, 1 / (1 + share * (double) (t - 1)));
    return share > 0 ? Named.of(RATE, rate) : Named.none();
  }

  /** Its state after an update that led to these parameters. */
  public Named<Tensor> update(Named<Tensor> state, Named<Tensor> parameters, Named<Tensor> inputs) {
    BiFunction<String, Tensor, Tensor> moved =
        (name, mean) -> mean.plus(parameters.get(name).minus(mean).times(inputs.get(RATE)));
    return state(state.under(MEAN).mapNamed(moved));
  }

  /** The parameters, with their means in place of those that have one. */
  public <T> Named<T> of(Named<T> parameters, Named<T> state) {
    return parameters.with(state.under(MEAN));
  }
}
