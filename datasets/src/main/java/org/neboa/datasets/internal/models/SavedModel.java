package org.neboa.datasets.internal.models;

import java.util.Optional;
import org.neboa.api.Provenance;
import org.neboa.api.Snapshot;
import org.neboa.api.tensor.Array;

/**
 * The contents of a model file.
 *
 * @param provenance absent for a model that was built from given parameters
 * @param heldOut the sorted log-densities of rows that the model was not fitted on, for percentiles
 */
public record SavedModel(
    Snapshot snapshot, Optional<Provenance> provenance, Optional<Array> heldOut) {
  public SavedModel(Snapshot snapshot, Optional<Provenance> provenance) {
    this(snapshot, provenance, Optional.empty());
  }
}
