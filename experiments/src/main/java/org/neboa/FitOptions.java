package org.neboa;

import java.nio.file.Path;
import java.util.Optional;
import org.neboa.api.Settings;
import org.neboa.api.Table;

/**
 * Everything about a fit but its family and training rows.
 *
 * @param validation rows that decide when to stop; without them, some rows are held out if need be
 * @param label the name or index of a column for each of whose classes a model is fitted
 * @param checkpoint a file in which to keep the fit's state; the caller deletes it afterwards
 * @param resume whether to go on from that file, which ends in the same model as an unbroken fit
 */
public record FitOptions(
    Settings settings,
    Optional<Table> validation,
    Optional<String> label,
    Optional<Path> checkpoint,
    boolean resume) {
  public static FitOptions of(Settings settings) {
    return new FitOptions(settings, Optional.empty(), Optional.empty(), Optional.empty(), false);
  }

  public FitOptions withValidation(Table rows) {
    return new FitOptions(settings, Optional.of(rows), label, checkpoint, resume);
  }

  public FitOptions withLabel(String column) {
    return new FitOptions(settings, validation, Optional.of(column), checkpoint, resume);
  }

  public FitOptions withCheckpoint(Path file, boolean resuming) {
    return new FitOptions(settings, validation, label, Optional.of(file), resuming);
  }
}
