package org.neboa.domain.nn;

import static org.neboa.api.tensor.DType.INT64;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Parameter;

/**
 * A learned vector of {@code width} numbers for each of {@code count} tokens. It turns tokens
 * {@code [n]} or {@code [n,K]}, each from 0 to count - 1, into {@code [n, K width]}.
 */
public record Embedding(String name, int count, int width) implements Layer {
  @Override
  public List<Parameter> parameters() {
    return List.of(Parameter.normal(name, Math.sqrt(1.0 / width), count, width));
  }

  @Override
  public UnaryOperator<Tensor> bind(Named<Tensor> p, Optional<Draws> training) {
    return tokens -> {
      int all = tokens.shape().size();
      int rows = tokens.extent(0);
      return p.get(name).gather(tokens.reshape(all).cast(INT64)).reshape(rows, all / rows * width);
    };
  }
}
