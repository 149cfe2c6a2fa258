package org.neboa;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.neboa.api.Settings;
import org.neboa.api.Table;

/** Everything about a fit but its family and training rows. Immutable. */
public final class FitOptions {
  private final Settings settings;

  // Set only on a fresh copy, before it is returned.
  private Optional<Table> validation = Optional.empty();
  private Optional<String> label = Optional.empty();
  private Optional<Path> checkpoint = Optional.empty();
  private boolean resume;
  private boolean percentiles = true;

  private FitOptions(Settings settings) {
    this.settings = settings;
  }

  public static FitOptions of(Settings settings) {
    return new FitOptions(settings);
  }

  /** Rows that decide when to stop; without them, some rows are held out if need be. */
  public FitOptions withValidation(Table rows) {
    return changed(copy -> copy.validation = Optional.of(rows));
  }

  /** Fits a model for each class in a column, which is given by its name or its index from 0. */
  public FitOptions withLabel(String column) {
    return changed(copy -> copy.label = Optional.of(column));
  }

  /**
   * Keeps the fit's state in a file, which the caller deletes afterwards.
   *
   * @param resuming whether to go on from that file, which ends in the same model as an unbroken
   *     fit
   */
  public FitOptions withCheckpoint(Path file, boolean resuming) {
    FitOptions kept = changed(copy -> copy.checkpoint = Optional.of(file));
    return kept.changed(copy -> copy.resume = resuming);
  }

  /** Saves the work of scoring held-out rows, and so gives up {@link FittedModel#percentiles}. */
  public FitOptions withoutPercentiles() {
    return changed(copy -> copy.percentiles = false);
  }

  Settings settings() {
    return settings;
  }

  Optional<Table> validation() {
    return validation;
  }

  Optional<String> label() {
    return label;
  }

  Optional<Path> checkpoint() {
    return checkpoint;
  }

  boolean resume() {
    return resume;
  }

  boolean percentiles() {
    return percentiles;
  }

  private FitOptions changed(Consumer<FitOptions> change) {
    FitOptions copy = new FitOptions(settings);
    copy.validation = validation;
    copy.label = label;
    copy.checkpoint = checkpoint;
    copy.resume = resume;
    copy.percentiles = percentiles;
    change.accept(copy);
    return copy;
  }
}
