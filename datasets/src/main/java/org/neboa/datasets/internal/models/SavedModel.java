package org.neboa.datasets.internal.models;

import java.util.Optional;
import org.neboa.api.Provenance;
import org.neboa.api.Snapshot;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;

/**
 * The contents of a model file. A model built from given parameters has no provenance. What the fit
 * found on held-out rows serves for percentiles, anomalies and drift.
 */
public record SavedModel(Snapshot snapshot, Optional<Provenance> provenance, Named<Array> heldOut) {
  public SavedModel(Snapshot snapshot, Optional<Provenance> provenance) {
    this(snapshot, provenance, Named.none());
  }
}
