package org.neboa;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Map;
import java.util.Optional;
import org.neboa.api.Checkpoints;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Provenance;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.datasets.internal.Sha256;
import org.neboa.datasets.internal.models.CheckpointFile;
import org.neboa.domain.internal.classes.PerClass;
import org.neboa.internal.Version;

/** One fit, with its checkpoints and its provenance. */
record Fitting(
    Family family,
    FitOptions options,
    Table train,
    Configuration configuration,
    Progress progress) {
  FittedModel run(Neboa neboa) {
    Settings settings =
        configuration.settings().with(options.settings().asMap()).validated(family.settings());
    Estimator estimator = family.estimator(settings);
    Optional<Integer> label = options.label().map(train.schema()::indexOf);
    Optional<Table> validation = options.validation().map(rows -> rows.alignedTo(train.schema()));
    String checksum = Sha256.of(train);
    Checkpoints checkpoints =
        options
            .checkpoint()
            .<Checkpoints>map(
                file ->
                    new CheckpointFile(
                        file,
                        identity(settings, checksum, validation),
                        options.resume(),
                        progress::note))
            .orElse(Checkpoints.NONE);
    FitContext context =
        new FitContext(neboa.engine(), configuration.seed(), validation, progress, checkpoints);
    Model model =
        label
            .map(column -> PerClass.fit(estimator, train, column, context))
            .orElseGet(() -> estimator.fit(train, context));
    return new FittedModel(
        model, Optional.of(provenance(model, checksum, context.engine())), neboa);
  }

  /** What must be the same for a checkpoint to belong to this fit. The backend may change. */
  private Settings identity(Settings settings, String checksum, Optional<Table> validation) {
    return Settings.of("family", family.name())
        .with("training table", checksum)
        .with("validation table", validation.map(Sha256::of).orElse("none"))
        .with("label", options.label().orElse(""))
        .with("seed", configuration.seed())
        .with("precision", configuration.precision().map(DType::toString).orElse("usual"))
        .with(settings.asMap());
  }

  private Provenance provenance(Model model, String checksum, Engine engine) {
    Snapshot weights = model.snapshot().children().stream().findFirst().orElse(model.snapshot());
    DType stored =
        weights.arrays().values().stream()
            .map(Array::type)
            .filter(DType::isFloat)
            .findFirst()
            .orElse(FLOAT64);
    Backend backend = engine.backend();
    return new Provenance(
        configuration.seed(),
        backend.name(),
        backend.device().toString(),
        engine.precision(stored).toString(),
        train.rows(),
        checksum,
        Map.of(
            "neboa",
            Version.NEBOA,
            "java",
            Runtime.version().toString(),
            "backend",
            backend.version()));
  }
}
