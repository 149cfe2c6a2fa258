package org.neboa.internal.fitting;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.neboa.api.Estimator;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.domain.internal.evaluation.Continuation;
import org.neboa.domain.internal.evaluation.GivenStructure;

/** What a caller asks of a fit, besides its family and rows. Each fit has its own. */
public final class FitRequest {
  /** For rows that lie elsewhere: how many there are, and what makes the model of them all. */
  public record Elsewhere(long rows, Estimator estimator) {}

  public Settings settings = Settings.defaults();
  public Optional<Table> validation = Optional.empty();
  public Optional<String> label = Optional.empty();
  public Optional<String> weights = Optional.empty();
  public Optional<GivenStructure> structure = Optional.empty();
  public Optional<Path> checkpoint = Optional.empty();
  public boolean resume;
  public Optional<Continuation> start = Optional.empty();
  public OptionalInt remembered = OptionalInt.empty();
  public Optional<Elsewhere> elsewhere = Optional.empty();
  public boolean percentiles = true;

  /** For a private fit: whom the guarantee is for, and the labels and bounds that are public. */
  public Optional<String> subject = Optional.empty();

  public final Map<String, List<String>> labels = new LinkedHashMap<>();
  public final Map<String, List<String>> bounds = new LinkedHashMap<>();
  public boolean keepsSpelling;

  /** The family that follows from the rest, if any does. */
  Optional<String> impliedFamily() {
    Optional<String> own = start.map(Continuation::family).or(() -> weights.map(column -> "gmm"));
    return own.or(() -> structure.map(GivenStructure::family));
  }

  /** Its own settings, then the configuration's, and last those that follow from the rest. */
  Settings settingsOver(Settings configured) {
    Map<String, String> implied = new LinkedHashMap<>();
    weights.ifPresent(column -> implied.put("weights", column));
    structure.ifPresent(given -> implied.put("structure", given.edges()));
    return Settings.of(implied).with(configured.asMap()).with(settings.asMap());
  }
}
