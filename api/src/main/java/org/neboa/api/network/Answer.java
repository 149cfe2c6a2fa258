package org.neboa.api.network;

import java.util.List;
import java.util.Optional;
import org.neboa.api.Figure;
import org.neboa.api.Kind;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;

/**
 * What a {@link Query} found. Parts that were not asked for, or that its method does not give, are
 * empty.
 *
 * @param logZ over the states that agree with the evidence
 * @param marginals each variable's probabilities, in the order of its states
 * @param stdErrors of those, if they are estimates
 * @param assignment the likeliest joint state, by names
 * @param diagnostics such as {@code r_hat} and {@code effective_sample_size}, or the assignment's
 *     {@code log_potential}
 * @param warnings reasons to doubt the answer
 * @param method the one that gave the answer, which is never {@code AUTO}
 * @param joint the distribution of the variables that the query is over, with an axis for each
 */
public record Answer(
    Kind kind,
    Optional<Figure> logZ,
    Named<Array> marginals,
    Named<Array> stdErrors,
    Named<String> assignment,
    Named<Double> diagnostics,
    List<String> warnings,
    Optional<Query.Method> method,
    Optional<Array> joint) {
  public Answer {
    warnings = List.copyOf(warnings);
  }
}
