package org.neboa.domain.internal.conditioning;

import org.neboa.api.Imputer;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;

/** A model that cannot draw blanks given the known cells, but can weigh the draws that it makes. */
public interface WeightedImputer extends Imputer {
  /** Each row filled once, and weighted by the density of its known cells. */
  Particles drawWeighted(Table rows, long seed, Engine engine);
}
