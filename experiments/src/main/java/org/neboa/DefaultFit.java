package org.neboa;

import java.util.Optional;
import org.neboa.api.InputException;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.privacy.Subjects;
import org.neboa.datasets.internal.models.CheckpointFile;

/**
 * A fit for which no family was named. Its {@code rows} are the given ones without empty columns.
 */
record DefaultFit(Neboa neboa, FitOptions options, Table given, Table rows) {
  private static final String TABLE = Suggestion.TABLE.family();

  FittedModel run() {
    Optional<String> resumed =
        options.checkpoint.filter(file -> options.resume).flatMap(CheckpointFile::familyOf);
    Settings settings = neboa.configuration().settings().with(options.settings.asMap());
    Suggestion choice =
        resumed
            .map(family -> new Suggestion(family, "the checkpoint is of that family"))
            .orElseGet(() -> choose(settings));
    neboa
        .progress()
        .note(
            "Chose %s, because %s; 'neboa compare' tries the others."
                .formatted(choice.family(), choice.reason()));
    return neboa.fit(neboa.family(choice.family()), options.byDefault(), given, rows);
  }

  private Suggestion choose(Settings settings) {
    if (options.label.isPresent()) {
      return Suggestion.withoutTable(
          rows.width() > 1 ? rows.withoutColumn(rows.schema().indexOf(options.label.get())) : rows);
    }
    Suggestion usual = Suggestion.of(rows);
    Suggestion other = Suggestion.withoutTable(rows);
    return !usual.equals(Suggestion.TABLE)
            || takes(TABLE, settings)
            || !takes(other.family(), settings)
        ? usual
        : new Suggestion(other.family(), "these settings are its own");
  }

  private boolean takes(String family, Settings settings) {
    try {
      neboa.family(family).estimator(Subjects.forFamily(settings, neboa.family(family)));
      return true;
    } catch (InputException notItsOwn) {
      return false;
    }
  }
}
