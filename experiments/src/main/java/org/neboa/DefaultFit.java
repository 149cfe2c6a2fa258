package org.neboa;

import java.util.Optional;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.datasets.internal.models.CheckpointFile;
import org.neboa.internal.fitting.SimplerFamily;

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
    boolean inPlaceOfTable =
        options.label.isEmpty()
            && settings.asMap().isEmpty()
            && Suggestion.of(rows).equals(Suggestion.TABLE);
    return neboa.fit(
        neboa.family(choice.family()),
        inPlaceOfTable ? options.keepingSpelling() : options,
        given,
        rows);
  }

  private Suggestion choose(Settings settings) {
    if (options.label.isPresent()) {
      return Suggestion.withoutTable(
          rows.width() > 1 ? rows.withoutColumn(rows.schema().indexOf(options.label.get())) : rows);
    }
    Suggestion usual = Suggestion.of(rows);
    if (!usual.equals(Suggestion.TABLE)) {
      return usual;
    }
    if (!settings.asMap().isEmpty()) {
      Suggestion other = Suggestion.withoutTable(rows);
      return takes(TABLE, settings) || !takes(other.family(), settings)
          ? usual
          : new Suggestion(other.family(), "these settings are its own");
    }
    FitContext context = new FitContext(neboa.engine(), neboa.configuration().seed());
    return SimplerFamily.betterThan(
            neboa.family(TABLE), neboa::family, rows, context, neboa.progress())
        .map(
            family ->
                new Suggestion(
                    family,
                    "on held-out rows of this small table it scores clearly better than table"))
        .orElse(usual);
  }

  private boolean takes(String family, Settings settings) {
    try {
      neboa.family(family).estimator(settings);
      return true;
    } catch (InputException notItsOwn) {
      return false;
    }
  }
}
