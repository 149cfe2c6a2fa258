package org.neboa.domain.internal.frameworks.energy;

import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;

/**
 * Parallel block Gibbs chains on the path {@code f_beta(v, h) ~ exp(-beta E(v, h) + (1 - beta) base
 * . v)}, from independent units at {@code beta = 0} to the model at 1. Known cells stay clamped.
 * The hidden units are summed out of the weights.
 */
public final class BlockGibbsChains extends SessionChains {
  /** The array of the base's logits. Without it, the base is the model with hidden units off. */
  public static final String BASE = "base_logits";

  private final BipartiteEnergy blocks;

  /** Chains at {@code start}, clamped where {@code given} is not blank. */
  BlockGibbsChains(
      BipartiteEnergy blocks,
      Named<Array> weights,
      Array start,
      Array given,
      Randomness randomness,
      Engine engine) {
    super(
        given.equals(
                blocks.visibles().blank(given.shape().extent(0), blocks.visible(), given.type()))
            ? Named.of(VISIBLE, start)
            : Named.of(VISIBLE, start).with("given", given),
        weights,
        randomness,
        engine);
    this.blocks = blocks;
  }

  @Override
  Named<Tensor> restarted(Named<Tensor> p, Named<Tensor> state, Draws draws) {
    return drawn(state, base(p).broadcastTo(state.get(VISIBLE).shape()), draws);
  }

  @Override
  Named<Tensor> swept(Named<Tensor> p, Named<Tensor> state, Tensor beta, Draws draws) {
    Tensor h = draws.bits(blocks.hiddenLogits(p, state.get(VISIBLE)).times(beta));
    return drawn(
        state,
        blocks.visibleLogits(p, h).times(beta).plus(base(p).times(beta.complement())),
        draws);
  }

  @Override
  Tensor logRatio(Named<Tensor> p, Named<Tensor> state, Tensor from, Tensor to) {
    Tensor v = state.get(VISIBLE);
    Tensor hidden = blocks.hiddenLogits(p, v);
    Tensor linear = blocks.visibleEnergy(p, v).plus(v.times(base(p)).sum(1)).times(from.minus(to));
    return hidden.times(to).softplus().minus(hidden.times(from).softplus()).sum(1).plus(linear);
  }

  /** A cell that the first chain has clamped is taken to be so in all. */
  @Override
  Tensor baseLogZ(Named<Tensor> p, Named<Tensor> state) {
    Tensor base = base(p).cast(DType.FLOAT64);
    Tensor each = blocks.visibles().logPartition(base);
    if (state.has("given")) {
      Tensor given = state.get("given").slice(0, 0, 1).cast(DType.FLOAT64);
      each = blocks.visibles().isBlank(given).select(each, given.times(base));
    }
    return each.sum().plus(blocks.hidden() * Math.log(2));
  }

  private Named<Tensor> drawn(Named<Tensor> state, Tensor logits, Draws draws) {
    Tensor v = blocks.visibles().draw(logits, draws);
    return Named.of(
        VISIBLE, state.has("given") ? blocks.visibles().fill(state.get("given"), v) : v);
  }

  private Tensor base(Named<Tensor> p) {
    return p.has(BASE)
        ? p.get(BASE)
        : blocks.visibleLogits(p, Tensor.filled(type, Shape.of(1, blocks.hidden()), 0));
  }
}
