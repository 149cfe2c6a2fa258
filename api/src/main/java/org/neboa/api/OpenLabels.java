package org.neboa.api;

/**
 * A model that keeps some probability for labels that it has never seen. Its methods take rows
 * whose columns have such labels, and all of a column's unseen labels score alike.
 */
public interface OpenLabels extends Model {}
