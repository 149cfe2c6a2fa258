package org.neboa.domain.internal.families.convnade;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Conditionals;
import org.neboa.domain.Draws;
import org.neboa.domain.Parameter;
import org.neboa.domain.nn.Convolution;
import org.neboa.domain.nn.Dropout;
import org.neboa.domain.nn.Gate;
import org.neboa.domain.nn.Layer;
import org.neboa.domain.nn.MaskedConvolution;
import org.neboa.domain.nn.MaskedConvolution.Mask;

/**
 * A gated PixelCNN (van den Oord et al. 2016), with the linear gate of Dauphin et al. (2017). Its
 * convolutions see only the near pixels, so NADE's running sum brings in the far ones.
 *
 * <pre>
 * h_i    = conv_A(v)_i + E_i + sum_(k &lt; i) v_k W_k / 10
 * (f, g) = conv_B(h),   h += conv_1x1(f sigmoid(g))        in each layer
 * P(v_i = 1 | v_1..v_(i-1)) = sigmoid(b_i + conv_1x1(relu(h))_i)
 * </pre>
 *
 * <p>With more than two levels, v runs from 0 to 1 over them, and a pixel has several outputs.
 */
record ConvConditionals(
    int width,
    int channels,
    int layers,
    int radius,
    boolean runningSum,
    Dropout dropout,
    int levels,
    int outputs)
    implements Conditionals {

  List<Parameter> parameters(int pixels) {
    List<Parameter> all = new ArrayList<>(first().parameters());
    all.add(Parameter.zeros("E", pixels, channels));
    if (runningSum) {
      all.add(Parameter.zeros("W", pixels, channels));
    }
    for (int layer = 0; layer < layers; layer++) {
      all.addAll(gate(layer).then(mix(layer)).parameters());
    }
    all.addAll(output().parameters());
    all.add(
        levels == 2 ? Parameter.baseRateLogits("b", pixels) : GreyPixels.biases(pixels, outputs));
    return all;
  }

  @Override
  public Tensor logits(Named<Tensor> p, Tensor v) {
    return logits(p, v, Optional.empty());
  }

  @Override
  public Tensor trainingLogits(Named<Tensor> p, Tensor v, Draws draws) {
    return logits(p, v, Optional.of(draws));
  }

  /** As {@code [n,D]} for bits, and otherwise {@code [n,D,outputs]}. */
  Tensor logits(Named<Tensor> p, Tensor cells, Optional<Draws> training) {
    Tensor v = brightness(cells);
    int n = v.extent(0);
    int D = v.extent(1);
    Tensor near = first().apply(p, v.reshape(n, D / width, width, 1));
    Tensor h = near.reshape(n, D, channels).plus(p.get("E"));
    if (runningSum) {
      Tensor previous = v.pad(1, 1, 0).slice(1, 0, D).reshape(n, D, 1);
      h = h.plus(previous.times(sumWeights(p).pad(0, 1, 0).slice(0, 0, D)).cumsum(1, false));
    }
    return fromFeatures(p, h.reshape(near.shape()), (conv, x) -> conv.apply(p, x), training)
        .reshape(levels == 2 ? v.shape() : Shape.of(n, D, outputs))
        .plus(p.get("b"));
  }

  Tensor brightness(Tensor cells) {
    return levels == 2 ? cells : cells.times(1.0 / (levels - 1)).clamp(0, 1);
  }

  /** The logits less b, for whole grids or for one pixel, as {@code convolve} takes them. */
  Tensor fromFeatures(
      Named<Tensor> p,
      Tensor features,
      BiFunction<MaskedConvolution, Tensor, Tensor> convolve,
      Optional<Draws> training) {
    Tensor h = features;
    for (int layer = 0; layer < layers; layer++) {
      Layer change = new Gate().then(dropout).then(mix(layer));
      h = h.plus(change.bind(p, training).apply(convolve.apply(gate(layer), h)));
    }
    return output().apply(p, h.relu());
  }

  @Override
  public PixelSweep sweep() {
    return new PixelSweep(this);
  }

  /** Hundreds of these add up, so they must learn more slowly than the convolutions do. */
  Tensor sumWeights(Named<Tensor> p) {
    return p.get("W").times(0.1);
  }

  MaskedConvolution first() {
    return new MaskedConvolution("first", Mask.A, 2 * radius + 1, 1, channels);
  }

  MaskedConvolution gate(int layer) {
    return new MaskedConvolution("gate" + layer, Mask.B, 3, channels, 2 * channels);
  }

  private Convolution mix(int layer) {
    return Convolution.pointwise("mix" + layer, channels, channels);
  }

  private Convolution output() {
    return Convolution.pointwise("output", channels, outputs);
  }
}
