package org.neboa.domain.internal.frameworks.energy;

import java.util.Collections;
import java.util.List;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Contrast;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;

/**
 * Stochastic maximum likelihood with hidden blocks (Salakhutdinov and Hinton 2009). The data's
 * statistics come from mean field, and the model's from chains that are kept between updates.
 */
public record PersistentChains(Layers layers) implements Objective {
  private static final String CHAINS = "chains";
  private static final int PERTURBATIONS = 2;

  @Override
  public Named<Array> firstMemory(Array rows) {
    return layers.chainsAt(CHAINS, rows);
  }

  /** The loss reads the chains as the last update left them, so no gradient reaches their draws. */
  @Override
  public Loss trainingLoss(Named<Tensor> p, Batch batch) {
    List<Tensor> chains = layers.listed(CHAINS, batch.memory());
    Tensor loss = layers.bound(p, batch.rows()).plus(layers.energy(p, chains)).negate();
    Tensor one = loss.scalar(1);
    Layers.Path model = new Layers.Path(one, Collections.nCopies(layers.count(), loss.scalar(0)));
    for (int sweep = 0; sweep < layers.settings.get(Contrast.K); sweep++) {
      chains = layers.sweep(p, chains, model, one, batch.draws());
    }
    return new Loss(loss, layers.named(CHAINS, chains::get));
  }

  @Override
  public boolean isRandom() {
    return true;
  }

  /** A pseudo-likelihood by the bound, which cannot be compared with a likelihood. */
  @Override
  public Tensor loss(Named<Tensor> p, Tensor v, Draws draws) {
    return layers.units(0).pseudoLoss(x -> layers.bound(p, x), v, PERTURBATIONS, draws);
  }
}
