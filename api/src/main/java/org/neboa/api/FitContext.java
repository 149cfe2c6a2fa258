package org.neboa.api;

import java.util.Optional;
import org.neboa.api.tensor.Engine;

/**
 * What a fit needs besides its training rows.
 *
 * @param validation rows that choose when to stop; without them, some training rows are held out
 */
public record FitContext(
    Engine engine,
    long seed,
    Optional<Table> validation,
    Progress progress,
    Checkpoints checkpoints) {
  /** A silent fit with no validation rows and no checkpoints. */
  public FitContext(Engine engine, long seed) {
    this(engine, seed, Optional.empty(), Progress.SILENT, Checkpoints.NONE);
  }

  public FitContext withValidation(Table rows) {
    return new FitContext(engine, seed, Optional.of(rows), progress, checkpoints);
  }

  public FitContext withProgress(Progress listener) {
    return new FitContext(engine, seed, validation, listener, checkpoints);
  }

  public FitContext withCheckpoints(Checkpoints store) {
    return new FitContext(engine, seed, validation, progress, store);
  }
}
