package org.neboa;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.neboa.api.BlanksException;
import org.neboa.api.Checkpoints;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Provenance;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.privacy.Subjects;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.datasets.internal.io.Sha256;
import org.neboa.datasets.internal.models.CheckpointFile;
import org.neboa.domain.Split;
import org.neboa.domain.TrainingSettings;
import org.neboa.internal.config.Version;
import org.neboa.internal.fitting.CurveRecorder;
import org.neboa.internal.fitting.HeldOutScores;
import org.neboa.internal.fitting.RareColumns;
import org.neboa.internal.fitting.TrainingRows;
import org.neboa.internal.monitoring.Reference;

/** One fit, with its checkpoints, its provenance and its held-out scores. */
record Fitting(Family family, FitOptions options, Configuration configuration, Progress progress) {
  /** A large table is shuffled and split in another way, so its checkpoints are of another fit. */
  private static final String STORAGE =
      "heap size (-Xmx), which decides whether the rows go to a file";

  /** {@code given} is the table as the user has it, and {@code rows} is what there is to fit. */
  FittedModel run(Table given, Table rows, Neboa neboa) {
    Optional<Continuation> from = options.continuation();
    Settings all = configuration.settings().with(options.settings.asMap());
    Settings asked = Subjects.forFamily(all, family);
    Settings settings =
        from.map(old -> old.settings(family, asked))
            .orElseGet(() -> asked.validated(family.settings()));
    Estimator estimator =
        options
            .elsewhere
            .map(FitOptions.Elsewhere::estimator)
            .orElseGet(() -> family.estimator(settings));
    Optional<Continuation.Rows> joined =
        from.map(old -> old.rows(rows, settings, options.validation.isPresent(), neboa));
    Optional<String> label =
        from.isPresent()
            ? from.get().label()
            : options.label.map(
                column -> given.schema().names().get(given.schema().indexOf(column)));
    int least = (family.settings().contains(Subjects.LEAST) ? settings : all).get(Subjects.LEAST);
    TrainingRows train =
        TrainingRows.of(
            joined.map(Continuation.Rows::train).orElseGet(() -> fresh(rows, label, least)),
            family,
            settings,
            label);
    Optional<Table> validation =
        options
            .validation
            .or(() -> joined.flatMap(Continuation.Rows::validation))
            .map(held -> validation(held, train.table().schema()));
    String checksum = Sha256.of(train.table());
    Checkpoints checkpoints =
        options.checkpoint.isPresent()
            ? checkpoints(options.checkpoint.get(), settings, checksum, train.table(), validation)
            : Checkpoints.NONE;
    progress.note("Fitting " + family.name() + " to " + train.described() + ".");
    if (!train.constants().isEmpty()) {
      progress.note(
          "These columns are constant, so any other value in them will score very low: %s."
              .formatted(Messages.listed(train.constants())));
    }
    CurveRecorder recorder = new CurveRecorder(progress);
    FitContext context =
        new FitContext(
            neboa.engine(),
            configuration.seed(),
            validation,
            recorder,
            checkpoints,
            from.map(Continuation::snapshot));
    Model model = train.fit(estimator, train.table(), context);
    long seen =
        options.elsewhere.map(FitOptions.Elsewhere::rows).orElse((long) rows.rows())
            + from.map(Continuation::oldRows).orElse(0L);
    Provenance provenance =
        provenance(model, (int) Math.min(Integer.MAX_VALUE, seen), checksum, context.engine());
    Reference reference =
        options.percentiles && !progress.wantsToStop()
            ? heldOutScores(settings, train, context).reference(model, provenance, least)
            : Reference.NONE;
    return new FittedModel(
        model,
        Optional.of(provenance),
        reference,
        recorder.curve().filter(one -> train.label().isEmpty()),
        neboa);
  }

  /**
   * The rows of a fit that starts afresh. The default model is kept from what few subjects hold.
   */
  private Table fresh(Table rows, Optional<String> label, int least) {
    RareColumns rare = new RareColumns(least, progress::note);
    boolean withholds = family.settings().contains(Subjects.LEAST);
    boolean blanks =
        options.isDefault
            && !withholds
            && family.withAnyBlanks().contains(BlanksException.Task.FIT);
    Table classes =
        options.isDefault && label.isPresent() ? rare.withoutRareClasses(rows, label.get()) : rows;
    Table shared = withholds || blanks ? rare.setAside(classes, label) : classes;
    Table kept = blanks ? rare.blankRareLabels(shared, label) : shared;
    return options.keepsSpelling || family.keepsSpelling()
        ? kept.alignedTo(kept.schema().keepingSpelling())
        : kept;
  }

  /** A large table is not copied or fitted again: the rows held out of it will do, or a sample. */
  private HeldOutScores heldOutScores(Settings settings, TrainingRows train, FitContext context) {
    if (!train.table().isLarge() || train.label().isPresent() || context.validation().isPresent()) {
      return new HeldOutScores(family, settings, train, context);
    }
    TrainingRows sample = new TrainingRows(train.table().spread(Table.SAMPLE_ROWS), train.label());
    return new HeldOutScores(
        family,
        settings,
        sample,
        family.settings().contains(TrainingSettings.HOLDOUT)
            ? context.withValidation(
                Split.of(train.table(), context.withProgress(Progress.SILENT), settings)
                    .validation())
            : context);
  }

  private Table validation(Table rows, Schema schema) {
    try {
      boolean takesBlanks = family.withAnyBlanks().contains(BlanksException.Task.FIT);
      return takesBlanks ? Binding.of(schema, rows).requireValid().known() : rows.alignedTo(schema);
    } catch (InputException fault) {
      throw fault.at("the validation rows");
    }
  }

  /** A checkpoint belongs to this fit if all that it lists is the same. The backend may change. */
  private Checkpoints checkpoints(
      Path file, Settings settings, String checksum, Table train, Optional<Table> validation) {
    Settings identity =
        Settings.of("family", family.name())
            .with("training table", checksum)
            .with("validation table", validation.map(Sha256::of).orElse("none"))
            .with("label", options.label.orElse(""))
            .with("seed", configuration.seed())
            .with("precision", configuration.precision().map(DType::toString).orElse("usual"))
            .with("start", options.continuation().map(Continuation::checksum).orElse("none"))
            .with(STORAGE, train.isLarge() ? "file" : "heap")
            .with(settings.asMap());
    Settings defaults =
        Settings.defaults()
            .validated(family.settings())
            .with("start", "none")
            .with(STORAGE, "heap")
            // Checkpoints that lack this setting are of fits that withheld nothing.
            .with(
                family.settings().contains(Subjects.LEAST)
                    ? Map.of(Subjects.LEAST.name(), 1)
                    : Map.of());
    return new CheckpointFile(file, identity, defaults, options.resume, progress::note);
  }

  private Provenance provenance(Model model, int rows, String checksum, Engine engine) {
    Snapshot weights = model.snapshot().children().stream().findFirst().orElse(model.snapshot());
    DType stored =
        weights.arrays().values().stream()
            .map(Array::type)
            .filter(DType::isFloat)
            .findFirst()
            .orElse(FLOAT64);
    Backend backend = engine.backend();
    String java = Runtime.version().toString();
    return new Provenance(
        configuration.seed(),
        backend.name(),
        backend.device().toString(),
        engine.precision(stored).toString(),
        rows,
        checksum,
        Map.of("neboa", Version.NEBOA, "java", java, "backend", backend.version()));
  }
}
