package org.neboa.api;

import java.util.Optional;
import org.neboa.api.tensor.Engine;

/**
 * What a fit needs besides its training rows.
 *
 * @param validation rows that choose when to stop; without them, some training rows are held out
 * @param start a model to go on from, for a family that {@link Family#takesStart}. The rows must
 *     have its schema, and the settings must give arrays of its shapes. Whatever it worked out
 *     about the columns, such as their scales or their order, is kept
 */
public record FitContext(
    Engine engine,
    long seed,
    Optional<Table> validation,
    Progress progress,
    Checkpoints checkpoints,
    Optional<Snapshot> start) {
  /** A silent fit with no validation rows and no checkpoints. */
  public FitContext(Engine engine, long seed) {
    this(engine, seed, Optional.empty(), Progress.SILENT, Checkpoints.NONE, Optional.empty());
  }

  public FitContext withValidation(Table rows) {
    return new FitContext(engine, seed, Optional.of(rows), progress, checkpoints, start);
  }

  public FitContext withProgress(Progress listener) {
    return new FitContext(engine, seed, validation, listener, checkpoints, start);
  }

  public FitContext withCheckpoints(Checkpoints store) {
    return new FitContext(engine, seed, validation, progress, store, start);
  }

  public FitContext withStart(Snapshot model) {
    return new FitContext(engine, seed, validation, progress, checkpoints, Optional.of(model));
  }
}
