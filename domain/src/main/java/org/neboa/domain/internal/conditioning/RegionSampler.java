package org.neboa.domain.internal.conditioning;

import java.util.List;
import org.neboa.api.Region;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;

/** Importance sampling of a model's rows within a region. */
public interface RegionSampler {
  /** A model that has samplers of its own. The most exact comes first, and the surest last. */
  interface Provider {
    List<RegionSampler> regionSamplers(Engine engine);
  }

  /** Up to this many rows of a region. Cells that it does not restrict may still be blank. */
  Particles meet(Region region, int count, long seed);

  /** A sampler of the same distribution whose rows {@link #complete} can finish. */
  default RegionSampler ofRows() {
    return this;
  }

  /** Draws the rest of some rows that {@link #meet} gave. */
  Table complete(Table partial, Region region, long seed);
}
