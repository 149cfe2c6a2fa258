package org.neboa.domain.internal.families.convnade;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.neboa.api.internal.Taps;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Sweep;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.nn.MaskedConvolution;

/**
 * Draws pixel by pixel, computing each activation once (Ramachandran et al. 2017). Every masked
 * convolution carries its latest inputs, as far back as its window reaches.
 */
record PixelSweep(ConvConditionals network) implements Sweep {
  private static final String SUM = "sum";

  @Override
  public boolean carriesMuch() {
    return true;
  }

  @Override
  public Named<Tensor> start(Named<Tensor> p, int rows, int columns) {
    DType type = p.get("E").type();
    Named<Tensor> carried =
        Named.of(SUM, Tensor.filled(type, Shape.of(rows, 1, network.channels()), 0));
    for (MaskedConvolution conv : convolutions()) {
      int radius = conv.size() / 2;
      int reach = Math.min(radius, columns / network.width() - 1) * network.width() + radius;
      carried =
          carried.with(conv.name(), Tensor.filled(type, Shape.of(reach, rows, conv.inputs()), 0));
    }
    return carried;
  }

  @Override
  public Drawn next(Named<Tensor> p, Named<Tensor> carried, Tensor positions, Tensor u) {
    return next(p, carried, positions, (logit, k) -> Bernoulli.draw(logit, u.slice(1, k, k + 1)));
  }

  /**
   * For pixels of any levels, each of which is drawn from its outputs and its place in the block.
   */
  Drawn next(
      Named<Tensor> p,
      Named<Tensor> carried,
      Tensor positions,
      BiFunction<Tensor, Integer, Tensor> draw) {
    Map<String, Latest> latest = new LinkedHashMap<>();
    convolutions()
        .forEach(conv -> latest.put(conv.name(), new Latest(conv, p, carried, positions)));
    Latest pixels = requireNonNull(latest.get(network.first().name()));
    BiFunction<MaskedConvolution, Tensor, Tensor> convolve =
        (conv, x) -> requireNonNull(latest.get(conv.name())).add(x).convolve();
    List<Tensor> drawn = new ArrayList<>();
    Tensor sum = carried.get(SUM);
    Tensor E = p.get("E").gather(positions);
    Tensor b = p.get("b").gather(positions);
    for (int k = 0; k < positions.extent(0); k++) {
      Tensor h = pixels.convolve().plus(E.slice(0, k, k + 1)).plus(sum);
      Tensor out =
          network
              .fromFeatures(p, h, convolve, Optional.empty())
              .reshape(h.extent(0), network.outputs());
      drawn.add(draw.apply(out.plus(b.slice(0, k, k + 1)), k));
      Tensor brightness = network.brightness(drawn.get(k));
      pixels.add(brightness);
      if (network.runningSum()) {
        Tensor W = network.sumWeights(p).gather(positions).slice(0, k, k + 1);
        sum = sum.plus(brightness.times(W).reshape(sum.shape()));
      }
    }
    return new Drawn(
        Tensor.concat(1, drawn), Named.copyOf(latest).map(Latest::toCarry).with(SUM, sum));
  }

  private List<MaskedConvolution> convolutions() {
    List<MaskedConvolution> gates = Vectors.list(network.layers(), network::gate);
    return Stream.concat(Stream.of(network.first()), gates.stream()).toList();
  }

  /** One convolution's inputs in raster order: those carried into a block, then its own. */
  private final class Latest {
    private final List<Tensor> inputs = new ArrayList<>();
    private final Tensor weights;
    private final Tensor bias;
    private final Taps taps;
    private final Shape carriedShape;

    /** For each of the block's pixels, 1 at the taps that lie in the grid. */
    private final Tensor inside;

    private int pixel;

    Latest(MaskedConvolution conv, Named<Tensor> p, Named<Tensor> carried, Tensor positions) {
      Tensor old = carried.get(conv.name());
      this.weights = p.get(conv.name() + "_W");
      this.bias = p.get(conv.name() + "_b");
      this.taps = Taps.of(weights.shape());
      this.carriedShape = old.shape();
      int T = taps.count();
      int D = p.get("b").extent(0);
      Array mask = Vectors.matrix(D, T, (position, tap) -> isInside(position, tap) ? 1 : 0);
      this.inside = Tensor.constant(mask.cast(old.type())).reshape(D, T, 1).gather(positions);
      for (int k = 0; k < old.extent(0); k++) {
        inputs.add(old.slice(0, k, k + 1).reshape(carriedShape.without(0)));
      }
    }

    Latest add(Tensor x) {
      inputs.add(x.reshape(carriedShape.without(0)));
      return this;
    }

    /** The output at the block's next pixel, as {@code [n,1,outputs]}. */
    Tensor convolve() {
      int centre = carriedShape.extent(0) + pixel;
      // A tap outside the grid is multiplied by 0, so any input will do for it.
      IntUnaryOperator at = tap -> centre + taps.down(tap) * network.width() + taps.right(tap);
      int last = inputs.size() - 1;
      List<Tensor> window =
          Vectors.list(
              taps.count(), tap -> inputs.get(Math.max(0, Math.min(last, at.applyAsInt(tap)))));
      int n = carriedShape.extent(1);
      int depth = taps.count() * weights.extent(1);
      int outputs = weights.extent(2);
      Tensor patch = Tensor.concat(1, window).reshape(n, taps.count(), weights.extent(1));
      Tensor seen = patch.times(inside.slice(0, pixel, pixel + 1)).reshape(n, depth);
      pixel++;
      return seen.matmul(weights.reshape(depth, outputs)).plus(bias).reshape(n, 1, outputs);
    }

    Tensor toCarry() {
      int from = inputs.size() - carriedShape.extent(0);
      return Tensor.concat(0, inputs.subList(from, inputs.size())).reshape(carriedShape);
    }

    private boolean isInside(int position, int tap) {
      int width = network.width();
      int column = position % width + taps.right(tap);
      return position / width + taps.down(tap) >= 0 && column >= 0 && column < width;
    }
  }
}
