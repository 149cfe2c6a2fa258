package org.neboa.domain.internal.frameworks.tabular.columns;

import java.util.Map;

/**
 * Which values a model gives a probability to.
 *
 * @param open whether labels and numbers that were never seen keep some
 * @param leastSubjects how many subjects must hold a label or a number for it to have its own
 * @param withheld how many labels each column lost for that reason, by its name
 */
public record Support(boolean open, int leastSubjects, Map<String, Integer> withheld) {}
