package org.neboa.datasets.internal.models;

import java.util.Optional;
import org.neboa.api.Provenance;
import org.neboa.api.Snapshot;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;

/**
 * The contents of a model file.
 *
 * @param provenance absent for a model that was built from given parameters
 * @param heldOut what the fit found on rows that it held out, for percentiles, anomalies and drift
 */
public record SavedModel(Snapshot snapshot, Optional<Provenance> provenance, Named<Array> heldOut) {
  public SavedModel(Snapshot snapshot, Optional<Provenance> provenance) {
    this(snapshot, provenance, Named.none());
  }
}
