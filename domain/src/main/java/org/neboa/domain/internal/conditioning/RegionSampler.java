package org.neboa.domain.internal.conditioning;

import org.neboa.api.Table;

/** Importance sampling of a model's rows within a region. */
public interface RegionSampler {

  /** Up to this many rows of a region. Cells that it does not restrict may still be blank. */
  Particles drawWithin(Region region, int count, long seed);

  /** A sampler of the same distribution whose rows {@link #complete} can finish. */
  default RegionSampler ofRows() {
    return this;
  }

  /** Draws the rest of some rows that {@link #drawWithin} gave. */
  Table complete(Table partial, Region region, long seed);
}
