package org.neboa.datasets.internal.models;

import java.util.Optional;
import org.neboa.api.Provenance;
import org.neboa.api.Snapshot;

/** The contents of a model file. A model built from given parameters has no provenance. */
public record SavedModel(Snapshot snapshot, Optional<Provenance> provenance) {}
