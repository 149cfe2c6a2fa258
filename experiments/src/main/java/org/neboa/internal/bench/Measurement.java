package org.neboa.internal.bench;

import org.neboa.api.tensor.DType;

/**
 * Our rate on one task, in units (such as rows) per second.
 *
 * @param operations the multiplications and additions in one unit, if its products were dense; 0 if
 *     it has none
 */
public record Measurement(String task, String unit, Rate rate, double operations, DType type) {}
