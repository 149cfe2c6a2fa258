package org.neboa.domain.nn;

import java.util.Optional;
import java.util.function.UnaryOperator;
import org.neboa.api.Setting;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;

/**
 * In training, sets each unit of each row to 0 with the probability {@code rate}, and scales up the
 * others to keep the mean (Srivastava et al. 2014). Otherwise it does nothing.
 */
public record Dropout(double rate) implements Layer {
  private static final String HELP =
      "the share of hidden units that training sets to 0 in each row";
  public static final Setting<Double> RATE =
      Setting.real("dropout", rate -> rate >= 0 && rate < 1, "from 0 to below 1", HELP)
          .byDefault(0.0);

  public Dropout {
    if (!(rate >= 0 && rate < 1)) {
      throw new IllegalArgumentException("a dropout rate is from 0 to below 1, not " + rate);
    }
  }

  @Override
  public UnaryOperator<Tensor> bind(Named<Tensor> p, Optional<Draws> training) {
    if (training.isEmpty() || rate == 0) {
      return UnaryOperator.identity();
    }
    return h -> {
      Tensor dropped = h.scalar(rate).greaterThan(training.get().uniform(h.type(), h.shape()));
      return h.times(dropped.complement()).times(1 / (1 - rate));
    };
  }
}
