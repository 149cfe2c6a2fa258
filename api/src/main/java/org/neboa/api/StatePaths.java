package org.neboa.api;

import org.neboa.api.tensor.Engine;

/** A model of sequences with one hidden state in each row. Its features are their probabilities. */
public interface StatePaths extends Sequential, LatentFeatures {
  /** Each row's state, in the likeliest path through its sequence (Viterbi 1967). */
  int[] likeliestStates(Table rows, Engine engine);
}
