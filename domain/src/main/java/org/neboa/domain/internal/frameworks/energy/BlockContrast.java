package org.neboa.domain.internal.frameworks.energy;

import java.util.stream.IntStream;
import org.neboa.api.Settings;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Contrast;
import org.neboa.domain.Draws;

/** Contrastive training of two blocks, each drawn at once given the other. */
public final class BlockContrast extends Contrast {
  /** Validation uses the exact likelihood if a block has at most this many units. */
  private static final int MOST_ENUMERATED = 12;

  private static final int PERTURBATIONS = 4;

  private final BipartiteEnergy blocks;

  public BlockContrast(BipartiteEnergy blocks, Settings settings) {
    super(settings);
    this.blocks = blocks;
  }

  @Override
  protected Named<Tensor> parameters(Named<Tensor> learned) {
    return learned;
  }

  @Override
  protected Tensor logMasses(Named<Tensor> p, Tensor rows) {
    return blocks.freeEnergy(p, rows).negate();
  }

  /** A drawn real would leak a gradient, so such chains are scored by their hidden bits. */
  @Override
  protected Swept sweep(Named<Tensor> p, Tensor chains, Draws draws) {
    Tensor h = draws.bits(blocks.hiddenLogits(p, chains));
    Tensor v = blocks.visibles().draw(blocks.visibleLogits(p, h), draws);
    return new Swept(
        v, blocks.visibles() == Units.BITS ? logMasses(p, v) : blocks.hiddenLogMasses(p, h));
  }

  @Override
  public boolean isRandom() {
    return blocks.smaller() > MOST_ENUMERATED;
  }

  /**
   * The negative log-likelihood if a block is small. Otherwise a random estimate of the negative
   * log pseudo-likelihood, which cannot be compared with a likelihood.
   */
  @Override
  public Tensor loss(Named<Tensor> p, Tensor v, Draws draws) {
    if (isRandom()) {
      return blocks.visibles().pseudoLoss(x -> blocks.logDensities(p, x), v, PERTURBATIONS, draws);
    }
    int count = 1 << blocks.smaller();
    Tensor states = Tensor.constant(blocks.states(IntStream.range(0, count)).cast(v.type()));
    return blocks.logMasses(p, states).logSumExp(0).minus(blocks.logDensities(p, v));
  }
}
