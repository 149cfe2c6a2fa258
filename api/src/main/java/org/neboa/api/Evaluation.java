package org.neboa.api;

import java.util.OptionalDouble;

/**
 * How well a model fits some rows.
 *
 * @param meanLogDensity in nats
 * @param stdError of that mean over rows; absent for one row, or when the mean is not finite
 * @param zeroDensityRows how many rows the model calls impossible
 */
public record Evaluation(
    double meanLogDensity, OptionalDouble stdError, int rows, int zeroDensityRows, Kind kind) {}
