package org.neboa.api;

import org.neboa.api.tensor.Engine;

/**
 * A fitted distribution over rows. It is immutable, holds only heap arrays and runs on any engine.
 */
public interface Model {
  /** Everything needed to make this model again, through {@link Family#restore}. */
  Snapshot snapshot();

  default Schema schema() {
    return snapshot().schema();
  }

  /** The log-density of each row. Columns are matched as in {@link Table#alignedTo}. */
  Scores score(Table rows, Engine engine);

  /** Draws rows. A seed gives the same rows on every backend, up to rounding. */
  Table sample(int count, long seed, Engine engine);
}
