package org.neboa.internal.bench;

import java.util.ArrayList;
import java.util.List;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.AutoregressiveFamily;
import org.neboa.domain.Conditionals;
import org.neboa.domain.Parameter;
import org.neboa.domain.nn.CausalAttention;
import org.neboa.domain.nn.Convolution;
import org.neboa.domain.nn.Layer;
import org.neboa.domain.nn.LayerNorm;
import org.neboa.domain.nn.Residual;

/**
 * A transformer over bits, in which position i reads the bit before it. It is written as a plug-in
 * would be, to time the public layers, and is not installed.
 */
final class PixelTransformer extends AutoregressiveFamily {
  private static final int WIDTH = 64;
  private static final int HEADS = 4;
  private static final Layer NETWORK =
      block("0").then(block("1")).then(Convolution.pointwise("output", WIDTH, 1));
  private static final Layer INPUT = Convolution.pointwise("input", 1, WIDTH);

  @Override
  public String name() {
    return "transformer";
  }

  @Override
  public String summary() {
    return "Two blocks of causal attention: binary columns, exact log-density";
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of();
  }

  @Override
  protected List<Parameter> parameters(Settings settings, int columns) {
    List<Parameter> all = new ArrayList<>(INPUT.then(NETWORK).parameters());
    all.add(Parameter.normal("E", 1, columns, WIDTH));
    return all;
  }

  @Override
  protected Conditionals conditionals(Settings settings) {
    return (p, v) -> {
      int D = v.extent(1);
      Tensor previous = v.pad(1, 1, 0).slice(1, 0, D).reshape(v.extent(0), D, 1);
      return NETWORK.apply(p, INPUT.apply(p, previous).plus(p.get("E"))).reshape(v.shape());
    };
  }

  private static Layer block(String index) {
    Layer attention =
        new LayerNorm("before" + index, WIDTH)
            .then(new CausalAttention("attention" + index, WIDTH, HEADS));
    Layer perceptron =
        new LayerNorm("between" + index, WIDTH)
            .then(Convolution.pointwise("up" + index, WIDTH, 4 * WIDTH))
            .then(Layer.of(Tensor::relu))
            .then(Convolution.pointwise("down" + index, 4 * WIDTH, WIDTH));
    return new Residual(attention).then(new Residual(perceptron));
  }
}
