package org.neboa.api;

import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;

/** A model that can tell with what probability it would have set each bit of a row. */
public interface BitProbabilities extends Model {
  /**
   * A matrix with an entry for each cell, in the schema's column order. For an autoregressive model
   * it is {@code P(v_i = 1 | the bits before i)}.
   */
  Array probabilities(Table rows, Engine engine);
}
