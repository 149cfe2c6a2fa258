package org.neboa.domain.internal.training;

import com.google.common.primitives.Doubles;
import java.util.List;
import java.util.stream.Stream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;

/** All that a checkpoint holds, between two epochs. Parts of one count as epochs here. */
public record TrainingState(
    Named<Array> state, Named<Array> best, List<Double> training, List<Double> validation) {
  public static TrainingState from(Named<Array> saved) {
    List<Double> training = Doubles.asList(saved.get("training").toDoubles());
    List<Double> validation = Doubles.asList(saved.get("validation").toDoubles());
    return new TrainingState(saved.under("state/"), saved.under("best/"), training, validation);
  }

  public Named<Array> toArrays() {
    Named<Array> arrays = state.prefixed("state/").with(best.prefixed("best/"));
    return arrays
        .with("training", Array.vector(Doubles.toArray(training)))
        .with("validation", Array.vector(Doubles.toArray(validation)));
  }

  public int epoch() {
    return validation.size();
  }

  public double bestLoss() {
    return validation.stream().reduce(Double.POSITIVE_INFINITY, Math::min);
  }

  public int bestEpoch() {
    return validation.indexOf(bestLoss()) + 1;
  }

  /** After an epoch that ended in a state, whose weights have this validation loss. */
  public TrainingState next(
      Named<Array> now, Named<Array> weights, double trainingLoss, double loss) {
    Named<Array> kept = loss < bestLoss() ? weights : best;
    return new TrainingState(now, kept, plus(training, trainingLoss), plus(validation, loss));
  }

  private static List<Double> plus(List<Double> losses, double loss) {
    return Stream.concat(losses.stream(), Stream.of(loss)).toList();
  }
}
