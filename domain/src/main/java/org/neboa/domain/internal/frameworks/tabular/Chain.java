package org.neboa.domain.internal.frameworks.tabular;

/** An order of the extended columns, with what predicts each from those before it. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Chain(Predictor predictor, int[] order) {}
