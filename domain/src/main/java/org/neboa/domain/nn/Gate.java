package org.neboa.domain.nn;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;

/**
 * The gated linear unit {@code f sigmoid(g)}, where f and g are the two halves of the last axis
 * (Dauphin, Fan, Auli and Grangier 2017).
 */
public record Gate() implements Layer {
  @Override
  public UnaryOperator<Tensor> bind(Named<Tensor> p, Optional<Draws> training) {
    return x -> {
      int width = x.extent(-1);
      if (width % 2 != 0) {
        throw new IllegalArgumentException("a gate cannot halve the last axis of " + x.shape());
      }
      Tensor rows = x.reshape(x.shape().size() / width, width);
      Tensor y = Tensor.fused(Kernel.GATE, List.of(rows), in -> List.of(gated(in.get(0)))).get(0);
      return y.reshape(x.shape().with(-1, width / 2));
    };
  }

  private static Tensor gated(Tensor x) {
    int half = x.extent(1) / 2;
    return x.slice(1, 0, half).times(x.slice(1, half, 2 * half).sigmoid());
  }
}
