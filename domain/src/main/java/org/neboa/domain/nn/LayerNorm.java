package org.neboa.domain.nn;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Parameter;

/**
 * Gives each row the mean 0 and the variance 1, and then applies the learned {@code NAME_gain} and
 * {@code NAME_bias} (Ba, Kiros and Hinton 2016).
 */
public record LayerNorm(String name, int width) implements Layer {
  private static final double EPSILON = 1e-5;

  @Override
  public List<Parameter> parameters() {
    return List.of(
        Parameter.filled(name + "_gain", 1, width), Parameter.zeros(name + "_bias", width));
  }

  @Override
  public UnaryOperator<Tensor> bind(Named<Tensor> p, Optional<Draws> training) {
    return x -> {
      Tensor rows = x.reshape(x.shape().size() / x.extent(-1), x.extent(-1));
      List<Tensor> operands = List.of(rows, p.get(name + "_gain"), p.get(name + "_bias"));
      UnaryOperator<List<Tensor>> definition =
          in -> List.of(standardised(in.get(0)).times(in.get(1)).plus(in.get(2)));
      return Tensor.fused(Kernel.LAYER_NORM, operands, definition).get(0).reshape(x.shape());
    };
  }

  private static Tensor standardised(Tensor x) {
    Shape perRow = x.shape().with(1, 1);
    Tensor centred = x.minus(x.mean(1).reshape(perRow));
    Tensor deviation = centred.times(centred).mean(1).plus(EPSILON).sqrt();
    // One division for each row, since it takes as long as twenty multiplications.
    return centred.times(x.scalar(1).dividedBy(deviation).reshape(perRow));
  }
}
