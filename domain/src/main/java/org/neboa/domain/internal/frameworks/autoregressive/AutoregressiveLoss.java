package org.neboa.domain.internal.frameworks.autoregressive;

import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Conditionals;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;

/** The negative log-likelihood under some conditionals. */
public record AutoregressiveLoss(Conditionals conditionals) implements Objective {
  @Override
  public Tensor loss(Named<Tensor> parameters, Tensor v, Draws draws) {
    return of(conditionals.logits(parameters, v), v);
  }

  @Override
  public Loss trainingLoss(Named<Tensor> parameters, Batch batch) {
    Tensor v = batch.rows();
    return new Loss(of(conditionals.trainingLogits(parameters, v, batch.draws()), v), Named.none());
  }

  private static Tensor of(Tensor logits, Tensor v) {
    return Bernoulli.logMass(logits, v).sum(1).negate();
  }
}
