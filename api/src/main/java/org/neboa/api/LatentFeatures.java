package org.neboa.api;

import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;

/** A model with hidden units or components. */
public interface LatentFeatures extends Model {
  /** For each row, the probability that each unit is on. */
  Array features(Table rows, Engine engine);

  /** For each unit, its weight on each column. A tree of hidden variables gives only its root's. */
  Array filters(Engine engine);
}
