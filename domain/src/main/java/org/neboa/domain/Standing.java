package org.neboa.domain;

import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.History;

/**
 * Where training stands between two epochs: all that a checkpoint holds.
 *
 * @param best the weights of the epoch that has validated best
 */
record Standing(Named<Array> state, Named<Array> best, History training, History validation) {
  static Standing from(Named<Array> saved) {
    return new Standing(
        saved.under("state/"),
        saved.under("best/"),
        History.of(saved.get("training")),
        History.of(saved.get("validation")));
  }

  Named<Array> toArrays() {
    return state
        .prefixed("state/")
        .with(best.prefixed("best/"))
        .with("training", training.toArray())
        .with("validation", validation.toArray());
  }

  int epoch() {
    return validation.losses().size();
  }

  double bestLoss() {
    return validation.losses().stream().reduce(Double.POSITIVE_INFINITY, Math::min);
  }

  int bestEpoch() {
    return validation.losses().indexOf(bestLoss()) + 1;
  }

  /** After an epoch that ended in a state, whose weights have this validation loss. */
  Standing next(Named<Array> now, Named<Array> weights, double trainingLoss, double loss) {
    return new Standing(
        now,
        loss < bestLoss() ? weights : best,
        training.then(trainingLoss),
        validation.then(loss));
  }
}
