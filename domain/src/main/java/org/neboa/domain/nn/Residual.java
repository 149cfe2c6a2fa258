package org.neboa.domain.nn;

import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Parameter;

/** {@code y = x + inner(x)} (He, Zhang, Ren and Sun 2016). */
public record Residual(Layer inner) implements Layer {
  /**
   * The usual block: layer norm, a linear layer, SiLU, dropout and a second linear layer. Layer
   * norm mixes all the units, so this block cannot stand between masked layers.
   */
  public static Residual block(String name, int width, double dropout) {
    Layer in = new LayerNorm(name + "_norm", width).then(new Linear(name + "_in", width, width));
    Layer units = in.then(Layer.of(x -> x.times(x.sigmoid()))).then(new Dropout(dropout));
    return new Residual(units.then(new Linear(name + "_out", width, width)));
  }

  @Override
  public List<Parameter> parameters() {
    return inner.parameters();
  }

  @Override
  public UnaryOperator<Tensor> bind(Named<Tensor> p, Optional<Draws> training) {
    UnaryOperator<Tensor> change = inner.bind(p, training);
    return x -> x.plus(change.apply(x));
  }
}
