package org.neboa.internal.bench;

import org.neboa.api.tensor.DType;

/**
 * Our side of one piece of work.
 *
 * @param operations the multiplications and additions in one unit, if its products were dense; 0 if
 *     it has none
 */
public record Measured(String task, String unit, Rate rate, double operations, DType type) {}
