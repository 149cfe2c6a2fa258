package org.neboa.internal.scoring;

import java.util.List;
import java.util.OptionalDouble;
import org.neboa.api.Evaluation;
import org.neboa.api.Model;

/**
 * What a model is ranked by.
 *
 * @param lowerBound for an estimate, what its mean is proven to reach, if anything
 */
public record Standing(Evaluation evaluation, OptionalDouble lowerBound) {
  /** For scores that came from these models, such as one for each fold. */
  public static Standing of(Evaluation evaluation, List<Model> models) {
    double excess =
        models.stream()
            .mapToDouble(
                model ->
                    evaluation.interval().isPresent()
                        ? model.maxOverestimate()
                        : Double.POSITIVE_INFINITY)
            .max()
            .orElseThrow();
    double bound = evaluation.meanLogDensity() - excess;
    return new Standing(
        evaluation, Double.isFinite(bound) ? OptionalDouble.of(bound) : OptionalDouble.empty());
  }
}
