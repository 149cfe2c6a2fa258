package org.neboa.api;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;

/**
 * The loss after each epoch or EM iteration. It is a negative log-likelihood only for the families
 * that train on one.
 *
 * @param validation empty if the fit computed no validation loss
 */
public record LearningCurve(List<Double> training, List<Double> validation) {
  private static final String TRAINING = "curve_training";
  private static final String VALIDATION = "curve_validation";

  public LearningCurve {
    training = List.copyOf(training);
    validation = List.copyOf(validation);
  }

  /** The curve among a saved model's arrays, if they have one. */
  public static Optional<LearningCurve> restore(Named<Array> saved) {
    Function<String, List<Double>> losses =
        name ->
            saved.has(name)
                ? Arrays.stream(saved.get(name).toDoubles()).boxed().toList()
                : List.of();
    return Optional.of(new LearningCurve(losses.apply(TRAINING), losses.apply(VALIDATION)))
        .filter(curve -> !curve.training.isEmpty());
  }

  public Named<Array> toArrays() {
    Named<List<Double>> both = Named.of(TRAINING, training).with(VALIDATION, validation);
    return both.only(name -> !both.get(name).isEmpty())
        .map(losses -> Array.vector(losses.stream().mapToDouble(loss -> loss).toArray()));
  }
}
