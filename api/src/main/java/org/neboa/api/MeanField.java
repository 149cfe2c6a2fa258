package org.neboa.api;

import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;

/** A model with hidden units that has a mean-field approximation, whose updates start from 0. */
public interface MeanField extends Model {
  /**
   * For each cell, the mean-field {@code P(v_i = 1 | v_1..v_(i-1))} after some iterations; for a
   * real unit its mean, in the model's own scale.
   */
  Array conditionals(Table rows, int iterations, Engine engine);

  /**
   * For each row, a lower bound on the log of the unnormalised density summed over its blanks (log
   * Z, if all are blank), after each of an iteration's two updates: {@code [rows, 2 iterations]}.
   */
  Array bounds(Table rows, int iterations, Engine engine);
}
