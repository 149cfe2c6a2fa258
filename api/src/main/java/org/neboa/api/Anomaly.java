package org.neboa.api;

import java.util.Optional;

/**
 * How strange one row is.
 *
 * @param score higher is stranger
 * @param pValue the share of ordinary rows that are at least as strange, judged by held-out rows
 * @param flagged whether the p-value is within the false-alarm rate that was asked for
 * @param column for a flagged row, the column that is most to blame
 * @param expected what the row's other cells lead the model to expect there, as it is written
 */
public record Anomaly(
    double score,
    double pValue,
    boolean flagged,
    Optional<String> column,
    Optional<String> expected) {}
