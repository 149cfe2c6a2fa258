package org.neboa.domain.internal.frameworks.orderless;

import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;
import org.neboa.domain.Orderless;
import org.neboa.domain.internal.distributions.UnobservedWeights;

/**
 * An unbiased estimate of the negative log-likelihood's mean over all orderings: observe n cells,
 * with n uniform on 0..D-1, and weigh the loss on the others by {@code D / (D - n)}. A row with
 * blanks is taken as its known cells alone. Training may weigh the cells otherwise.
 */
public record OrderlessLoss(Orderless network, boolean hasBlanks, UnobservedWeights inTraining)
    implements Objective {
  @Override
  public boolean isRandom() {
    return true;
  }

  @Override
  public Tensor loss(Named<Tensor> parameters, Tensor v, Draws draws) {
    Tensor m = observed(v, draws);
    return weighted(
        Bernoulli.logMass(network.logits(parameters, v, m), v), m, v, UnobservedWeights.UNBIASED);
  }

  @Override
  public Loss trainingLoss(Named<Tensor> parameters, Batch batch) {
    Tensor v = batch.rows();
    Tensor m = observed(v, batch.draws());
    return new Loss(
        weighted(network.trainingLogMass(parameters, v, m, batch.done()), m, v, inTraining),
        Named.none());
  }

  /** The cells whose uniform is below that of a random cell: its rank, and so n, is uniform. */
  public static Tensor mask(Tensor v, Draws draws) {
    Tensor u = draws.uniform(v.type(), v.shape());
    Tensor pivot = u.times(draws.oneHot(v.type(), v.extent(0), v.extent(1))).sum(1);
    return pivot.reshape(v.extent(0), 1).greaterThan(u);
  }

  /** Complete rows spare a second array of uniforms. */
  private Tensor observed(Tensor v, Draws draws) {
    return hasBlanks ? draws.properSubset(Bernoulli.known(v)) : mask(v, draws);
  }

  private Tensor weighted(Tensor logMass, Tensor m, Tensor v, UnobservedWeights unobserved) {
    if (hasBlanks) {
      return logMass.times(unobserved.weights(m, Bernoulli.known(v))).sum(1).negate();
    }
    Tensor rest = m.complement();
    return logMass
        .times(rest)
        .sum(1)
        .times(unobserved.weight(rest.sum(1), m.scalar(m.extent(1))))
        .negate();
  }
}
