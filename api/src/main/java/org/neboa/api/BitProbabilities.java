package org.neboa.api;

import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;

/** A model that gives, for each bit of a row, the probability with which it would draw a 1. */
public interface BitProbabilities extends Model {
  /**
   * A matrix with an entry for each cell, in the schema's column order. For an autoregressive model
   * it is {@code P(v_i = 1 | the bits before i)}.
   */
  Array probabilities(Table rows, Engine engine);
}
