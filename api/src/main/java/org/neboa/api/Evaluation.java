package org.neboa.api;

import java.util.Optional;
import java.util.OptionalDouble;

/**
 * How well a model fits some rows.
 *
 * @param meanLogDensity in nats
 * @param stdError of that mean over rows; absent for one row, or when the mean is not finite
 * @param zeroDensityRows how many rows the model calls impossible
 * @param interval of an estimate or a random bound, from its own randomness rather than from the
 *     choice of rows
 */
public record Evaluation(
    double meanLogDensity,
    OptionalDouble stdError,
    long rows,
    long zeroDensityRows,
    Kind kind,
    Optional<Interval> interval) {}
