package org.neboa.domain.internal.families.convnade;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.internal.Taps;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Sweep;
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
    Map<String, Latest> latest = new LinkedHashMap<>();
    convolutions()
        .forEach(conv -> latest.put(conv.name(), new Latest(conv, p, carried, positions)));
    Latest pixels = requireNonNull(latest.get(network.first().name()));
    List<Tensor> bits = new ArrayList<>();
    Tensor sum = carried.get(SUM);
    Tensor E = p.get("E").gather(positions);
    Tensor b = p.get("b").gather(positions);
    for (int k = 0; k < u.extent(1); k++) {
      Tensor h = pixels.convolve().plus(E.slice(0, k, k + 1)).plus(sum);
      Tensor logit =
          network.fromFeatures(
              p,
              h,
              (conv, x) -> requireNonNull(latest.get(conv.name())).add(x).convolve(),
              Optional.empty());
      Tensor bit =
          Bernoulli.draw(
              logit.reshape(u.extent(0), 1).plus(b.slice(0, k, k + 1)), u.slice(1, k, k + 1));
      bits.add(bit);
      pixels.add(bit);
      if (network.runningSum()) {
        Tensor W = network.sumWeights(p).gather(positions).slice(0, k, k + 1);
        sum = sum.plus(bit.times(W).reshape(sum.shape()));
      }
    }
    return new Drawn(
        Tensor.concat(1, bits), Named.copyOf(latest).map(Latest::toCarry).with(SUM, sum));
  }

  private List<MaskedConvolution> convolutions() {
    return Stream.concat(
            Stream.of(network.first()),
            IntStream.range(0, network.layers()).mapToObj(network::gate))
        .toList();
  }

  /** One convolution's inputs in raster order: those carried into a block, and then the block's. */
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
      double[] mask =
          IntStream.range(0, D * T).mapToDouble(at -> isInside(at / T, at % T) ? 1 : 0).toArray();
      this.inside =
          Tensor.constant(Array.of(Shape.of(D, T, 1), mask).cast(old.type())).gather(positions);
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
      List<Tensor> window =
          IntStream.range(0, taps.count())
              .map(tap -> centre + taps.down(tap) * network.width() + taps.right(tap))
              .mapToObj(at -> inputs.get(Math.max(0, Math.min(inputs.size() - 1, at))))
              .toList();
      int n = carriedShape.extent(1);
      int depth = taps.count() * weights.extent(1);
      Tensor patch =
          Tensor.concat(1, window)
              .reshape(n, taps.count(), weights.extent(1))
              .times(inside.slice(0, pixel, pixel + 1));
      pixel++;
      return patch
          .reshape(n, depth)
          .matmul(weights.reshape(depth, weights.extent(2)))
          .plus(bias)
          .reshape(n, 1, weights.extent(2));
    }

    Tensor toCarry() {
      return Tensor.concat(0, inputs.subList(inputs.size() - carriedShape.extent(0), inputs.size()))
          .reshape(carriedShape);
    }

    private boolean isInside(int position, int tap) {
      int column = position % network.width() + taps.right(tap);
      return position / network.width() + taps.down(tap) >= 0
          && column >= 0
          && column < network.width();
    }
  }
}
