package org.neboa.domain;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.LogSpace;

/**
 * Training by contrast. The likelihood's gradient is that of the free energy on the data minus that
 * on the model's samples, which come from chains that start at the data (CD-k) or are kept (SML,
 * PCD).
 */
record Contrast(Blocks blocks, Settings settings, UnaryOperator<Named<Tensor>> coordinates)
    implements Objective {
  private static final Setting<Boolean> PERSISTENT =
      Setting.flag(
              "persistent",
              "keep the training chains (SML), rather than restart them at the data (CD)")
          .byDefault(true);
  private static final Setting<Integer> K =
      Setting.integer("k", 1, 1000, "Gibbs sweeps per update").byDefault(2);
  static final List<Setting<?>> SETTINGS = List.of(PERSISTENT, K);

  /** The largest block for which every validation sums log Z. */
  private static final int MOST_ENUMERATED = 12;

  private static final int FLIPS = 4;
  private static final String CHAINS = "chains";

  @Override
  public boolean isRandom() {
    return blocks.smaller() > MOST_ENUMERATED;
  }

  @Override
  public Named<Array> firstMemory(Array rows) {
    return settings.get(PERSISTENT) ? Named.of(CHAINS, rows) : Named.none();
  }

  @Override
  public Loss trainingLoss(Named<Tensor> learned, Batch batch) {
    Named<Tensor> p = coordinates.apply(learned);
    Energy energy = blocks.energy();
    Tensor chains = settings.get(PERSISTENT) ? batch.memory().get(CHAINS) : batch.rows();
    Tensor h = chains;
for (int sweep = 0; sweep < settings.get(K); sweep++) {
 h = batch.draws().bits(energy.hiddenLogits(p, chains));
 chains = blocks.visibles().draw(energy.visibleLogits(p, h), batch.draws());
}
// A drawn real moves with the parameters, so such chains are judged by their hidden bits.
Tensor ofChains = blocks.visibles() == Visibles.BITS ? energy.freeEnergy(p, chains).negate() : blocks.hiddenLogMasses(p, h);
Tensor loss = energy.freeEnergy(p, batch.rows()).plus(ofChains);
return new Loss(loss, settings.get(PERSISTENT) ? Named.of(CHAINS, chains) : Named.none());
  }

  /**
   * The negative log-likelihood if a block is small. Else the pseudo-likelihood's, which is no
   * likelihood.
   */
  @Override
  public Tensor loss(Named<Tensor> learned, Tensor v, Draws draws) {
    Named<Tensor> p = coordinates.apply(learned);
    Tensor free = blocks.logDensities(p, v).negate();
    if (blocks.smaller() <= MOST_ENUMERATED) {
      int count = 1 << blocks.smaller();
      Tensor states = Tensor.constant(blocks.states(IntStream.range(0, count)).cast(v.type()));
      return free.plus(LogSpace.sum(blocks.logMasses(p, states).reshape(1, count)));
    }
    List<Tensor> surprises = new ArrayList<>();
    for (int flip = 0; flip < FLIPS; flip++) {
      Tensor flipped =
          blocks.visibles().nudge(v, draws.oneHot(v.type(), v.extent(0), v.extent(1)), draws);
      surprises.add(free.plus(blocks.logDensities(p, flipped)).softplus());
    }
    return surprises.stream()
        .reduce(Tensor::plus)
        .orElseThrow()
        .times((double) v.extent(1) / FLIPS);
  }
}
