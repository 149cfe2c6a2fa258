package org.neboa.api;

/**
 * A model that keeps some probability for labels that it has never seen. Its methods take rows
 * whose columns have such labels, and all of a column's unseen labels count as one outcome.
 */
public interface OpenLabels extends Model {}
