package org.neboa.domain;

import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;

/**
 * An unbiased estimate of the negative log-likelihood's mean over all orderings: observe n cells,
 * with n uniform on 0..D-1, and weigh the loss on the others by {@code D / (D - n)}.
 */
record OrderlessLoss(Orderless network) implements Objective {
  @Override
  public boolean isRandom() {
    return true;
  }

  @Override
  public Tensor loss(Named<Tensor> parameters, Tensor v, Draws draws) {
    Tensor m = mask(v, draws);
    return weighted(Bernoulli.logMass(network.logits(parameters, v, m), v), m);
  }

  @Override
  public Loss trainingLoss(Named<Tensor> parameters, Batch batch) {
    Tensor m = mask(batch.rows(), batch.draws());
    return new Loss(
        weighted(network.trainingLogMass(parameters, batch.rows(), m, batch.done()), m),
        Named.none());
  }

  /** The cells whose uniform is below that of a random cell: its rank, and so n, is uniform. */
  static Tensor mask(Tensor v, Draws draws) {
    Tensor u = draws.uniform(v.type(), v.shape());
    Tensor pivot = u.times(draws.oneHot(v.type(), v.extent(0), v.extent(1))).sum(1);
    return pivot.reshape(v.extent(0), 1).greaterThan(u);
  }

  private static Tensor weighted(Tensor logMass, Tensor m) {
    Tensor hidden = m.complement();
    return logMass.times(hidden).sum(1).dividedBy(hidden.sum(1)).times(-m.extent(1));
  }
}
