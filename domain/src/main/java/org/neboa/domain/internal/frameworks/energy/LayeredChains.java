package org.neboa.domain.internal.frameworks.energy;

import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.internal.math.Vectors;

/** Parallel chains over all the blocks of {@link Layers}. Known cells stay clamped. */
final class LayeredChains extends SessionChains {
  /** With a block's number, the array of its natural parameters at {@code beta = 0}. */
  static final String BASE = "base_";

  private static final String X = "x";

  private final Layers layers;

  /** The hidden blocks start at a draw from their mean field, unless the visible one is blank. */
  LayeredChains(
      Layers layers,
      Named<Array> weights,
      Array start,
      Array given,
      Randomness randomness,
      Engine engine) {
    super(layers.chainsAt(X, start).with("given", given), weights, randomness, engine);
    this.layers = layers;
    if (!start.equals(given)) {
      run(this::settle, 1, 1);
    }
  }

  @Override
  Named<Tensor> restarted(Named<Tensor> p, Named<Tensor> state, Draws draws) {
    Named<Tensor> drawn =
        layers.named(
            X, l -> layers.units(l).draw(base(p, l).broadcastTo(state.get(X + l).shape()), draws));
    return drawn.with(X + 0, layers.units(0).fill(state.get("given"), drawn.get(X + 0)));
  }

  @Override
  Named<Tensor> swept(Named<Tensor> p, Named<Tensor> state, Tensor beta, Draws draws) {
    Layers.Path path = new Layers.Path(beta, Vectors.list(layers.count(), l -> base(p, l)));
    Tensor free = layers.units(0).isBlank(state.get("given"));
    return layers.named(X, layers.sweep(p, layers.listed(X, state), path, free, draws)::get);
  }

  @Override
  Tensor logRatio(Named<Tensor> p, Named<Tensor> state, Tensor from, Tensor to) {
    Tensor sum = layers.energy(p, layers.listed(X, state));
    for (int l = 0; l < layers.count(); l++) {
      sum = sum.plus(state.get(X + l).times(base(p, l)).sum(1));
    }
    return sum.times(from.minus(to));
  }

  @Override
  Tensor baseLogZ(Named<Tensor> p, Named<Tensor> state) {
    return IntStream.range(0, layers.count())
        .mapToObj(l -> layers.units(l).logPartition(base(p, l).cast(DType.FLOAT64)).sum())
        .reduce(Tensor::plus)
        .orElseThrow();
  }

  private Step.Result settle(Named<Tensor> state, Named<Tensor> in) {
    Draws draws = new Draws(in.get("seed"));
    List<Tensor> fields = layers.meanField(state.under(WEIGHTS), state.get(X + 0)).fields();
    Named<Tensor> x =
        layers.named(
            X, l -> l == 0 ? state.get(X + 0) : layers.units(l).draw(fields.get(l), draws));
    return new Step.Result(x, Named.none());
  }

  private Tensor base(Named<Tensor> p, int l) {
    return p.has(BASE + l) ? p.get(BASE + l) : Tensor.filled(type, Shape.of(layers.size(l)), 0);
  }
}
