package org.neboa.domain.internal.quality;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What all the checks found.
 *
 * @param faults what is wrong with each column's invalid cells, by the column's name
 * @param cautions what limits the worth of the figures, as sentences
 */
public record QualityFindings(
    Finding detector,
    List<Finding> columns,
    List<Finding> pairs,
    List<Finding> invalid,
    List<Finding> leaks,
    Finding copies,
    Finding nearer,
    Finding close,
    int syntheticRows,
    Map<String, Set<String>> faults,
    List<String> cautions) {}
