package org.neboa.domain.internal.training;

import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;

/**
 * The state of training between two epochs, or parts of one, which count as epochs here: all that a
 * checkpoint holds.
 */
public record TrainingState(
    Named<Array> state, Named<Array> best, LossHistory training, LossHistory validation) {
  public static TrainingState from(Named<Array> saved) {
    return new TrainingState(
        saved.under("state/"),
        saved.under("best/"),
        LossHistory.of(saved.get("training")),
        LossHistory.of(saved.get("validation")));
  }

  public Named<Array> toArrays() {
    return state
        .prefixed("state/")
        .with(best.prefixed("best/"))
        .with("training", training.toArray())
        .with("validation", validation.toArray());
  }

  public int epoch() {
    return validation.losses().size();
  }

  public double bestLoss() {
    return validation.losses().stream().reduce(Double.POSITIVE_INFINITY, Math::min);
  }

  public int bestEpoch() {
    return validation.losses().indexOf(bestLoss()) + 1;
  }

  /** After an epoch that ended in a state, whose weights have this validation loss. */
  public TrainingState next(
      Named<Array> now, Named<Array> weights, double trainingLoss, double loss) {
    return new TrainingState(
        now,
        loss < bestLoss() ? weights : best,
        training.then(trainingLoss),
        validation.then(loss));
  }
}
