package org.neboa.internal.fitting;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.neboa.api.Family;
import org.neboa.api.InputException;
import org.neboa.api.LearningCurve;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Provenance;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.datasets.internal.models.CheckpointFile;
import org.neboa.domain.internal.evaluation.Candidate;
import org.neboa.domain.internal.evaluation.GivenStructure;
import org.neboa.domain.internal.evaluation.MixtureFamily;
import org.neboa.domain.internal.evaluation.TrainingRows;
import org.neboa.domain.internal.monitoring.Baseline;
import org.neboa.internal.config.Families;

/**
 * Fits models on one engine, choosing the family where the caller has not.
 *
 * @param precision empty when each model uses its own
 * @param configured settings for every fit, which a fit's own override
 */
public record Fitter(
    Families families,
    Supplier<Engine> engine,
    Progress progress,
    long seed,
    Optional<DType> precision,
    Settings configured) {
  /** A model with what its fit learned about it. */
  public record Fit(
      Model model, Provenance provenance, Baseline baseline, Optional<LearningCurve> curve) {}

  /** The rows without their empty columns, and with the states that a structure declares. */
  public static Table prepared(
      Table given, Optional<GivenStructure> structure, Consumer<String> notes) {
    Table filled = TrainingRows.withoutEmptyColumns(given, notes);
    return structure.map(graph -> graph.withDeclaredStates(filled, notes)).orElse(filled);
  }

  public Fit fit(Optional<String> name, FitRequest request, Table given) {
    return fit(
        name.or(request::impliedFamily).map(families::named),
        request.settingsOver(configured),
        request,
        given);
  }

  /** The configuration's settings are already among the members'. */
  public Fit fitMixture(List<Candidate> members, FitRequest request, Table given) {
    Family mixture = new MixtureFamily(members, name -> new QuietProgress(progress, name));
    return fit(Optional.of(mixture), request.settingsOver(Settings.defaults()), request, given);
  }

  private Fit fit(Optional<Family> named, Settings asked, FitRequest request, Table given) {
    if (request.start.isPresent()
        && (request.weights.isPresent() || request.structure.isPresent())) {
      throw new InputException("a fit that goes on from a model takes no weights or structure");
    }
    Table rows =
        request.start.isPresent() ? given : prepared(given, request.structure, progress::note);
    // An index counts the empty columns too.
    Optional<String> label =
        request.start.isPresent()
            ? request.start.get().label()
            : request.label.map(
                column -> given.schema().names().get(given.schema().indexOf(column)));
    Family family = named.orElseGet(() -> byDefault(request, asked, rows, label));
    Settings settings =
        request
            .structure
            .map(graph -> graph.withHidden(asked, family, rows.schema(), progress::note))
            .orElse(asked);
    return new Fitting(this, family, settings, request, label).run(rows, named.isEmpty());
  }

  private Family byDefault(
      FitRequest request, Settings settings, Table rows, Optional<String> label) {
    Optional<Table> features =
        label.map(
            name -> rows.width() > 1 ? rows.withoutColumn(rows.schema().indexOf(name)) : rows);
    DefaultFamily choice =
        request
            .checkpoint
            .filter(file -> request.resume)
            .flatMap(CheckpointFile::familyOf)
            .map(name -> new DefaultFamily(name, "the checkpoint is of that family"))
            .or(() -> features.map(DefaultFamily::withoutTable))
            .orElseGet(() -> DefaultFamily.of(rows, settings, families));
    progress.note(
        "Chose %s, because %s; 'neboa compare' tries the others."
            .formatted(choice.name(), choice.reason()));
    return families.named(choice.name());
  }
}
