package org.neboa.internal.fitting;

import static org.neboa.api.tensor.DType.FLOAT64;

import com.google.common.primitives.Ints;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.neboa.api.BlanksException;
import org.neboa.api.Checkpoints;
import org.neboa.api.Column;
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
import org.neboa.api.StandIn;
import org.neboa.api.Table;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.privacy.Subjects;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.datasets.internal.io.Sha256;
import org.neboa.datasets.internal.models.CheckpointFile;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.people.Templates;
import org.neboa.domain.internal.evaluation.Candidate;
import org.neboa.domain.internal.evaluation.Continuation;
import org.neboa.domain.internal.evaluation.HeldOutRows;
import org.neboa.domain.internal.evaluation.RareColumns;
import org.neboa.domain.internal.evaluation.TrainingRows;
import org.neboa.domain.internal.monitoring.Baseline;
import org.neboa.internal.config.Version;

/** One fit, with its checkpoints, its provenance and its held-out scores. */
final class Fitting {
  /** A large table is shuffled and split in another way, so its checkpoints are of another fit. */
  private static final String STORAGE =
      "heap size (-Xmx), which decides whether the rows go to a file";

  private final Fitter fitter;
  private final Progress progress;
  private final Family family;
  private final Settings settings;
  private final FitRequest request;
  private final Optional<String> label;
  private final int leastSubjects;

  Fitting(
      Fitter fitter, Family family, Settings asked, FitRequest request, Optional<String> label) {
    this.fitter = fitter;
    this.progress = fitter.progress();
    this.family = family;
    this.settings =
        request
            .start
            .map(old -> old.settings(family, Subjects.forFamily(asked, family)))
            .orElseGet(() -> Candidate.validated(family, asked).settings());
    this.request = request;
    this.label = label;
    this.leastSubjects =
        (family.settings().contains(Subjects.LEAST) ? settings : asked).get(Subjects.LEAST);
  }

  /** {@code byDefault} says whether neboa chose the family. */
  Fitter.Fit run(Table rows, boolean byDefault) {
    Candidate candidate = new Candidate(family, settings);
    Estimator estimator =
        request.elsewhere.map(FitRequest.Elsewhere::estimator).orElseGet(candidate::estimator);
    Continuation.Rows parts =
        request.start.isPresent() ? continued(request.start.get(), rows) : fresh(rows, byDefault);
    TrainingRows train = TrainingRows.of(parts.train(), candidate, label);
    Optional<Table> validation =
        parts.validation().map(held -> validation(held, train.table().schema()));
    String checksum = Sha256.of(train.table());
    Checkpoints checkpoints =
        request
            .checkpoint
            .map(file -> checkpoints(file, checksum, train.table(), validation))
            .orElse(Checkpoints.NONE);
    progress.note("Fitting " + family.name() + " to " + train.described() + ".");
    List<String> constants = train.constants();
    if (!constants.isEmpty()) {
      progress.note(
          "These columns are constant, so any other value in them will score very low: %s."
              .formatted(Messages.listed(constants)));
    }
    CurveRecorder recorder = new CurveRecorder(progress);
    Optional<Snapshot> start = request.start.map(own -> own.old().snapshot());
    FitContext context =
        new FitContext(
            fitter.engine().get(), fitter.seed(), validation, recorder, checkpoints, start);
    Model model = train.fit(estimator, train.table(), context);
    long seen =
        request.elsewhere.map(FitRequest.Elsewhere::rows).orElse((long) rows.rows())
            + request.start.map(Continuation::oldRows).orElse(0L);
    Provenance provenance = provenance(model, Ints.saturatedCast(seen), checksum, context.engine());
    Baseline baseline =
        request.percentiles && !progress.wantsToStop()
            ? Baseline.of(
                model, HeldOutRows.of(candidate, train, provenance, context), leastSubjects)
            : Baseline.NONE;
    return new Fitter.Fit(
        model, provenance, baseline, recorder.curve().filter(one -> label.isEmpty()));
  }

  private Continuation.Rows continued(Continuation from, Table rows) {
    FitContext context =
        new FitContext(
            fitter.engine().get(),
            fitter.seed(),
            request.validation,
            progress,
            Checkpoints.NONE,
            Optional.empty());
    return from.rows(rows, request.remembered, settings, context);
  }

  private Continuation.Rows fresh(Table rows, boolean byDefault) {
    RareColumns rare = new RareColumns(leastSubjects, Fitting::unmodelled, progress::note);
    Table kept = rare.withheldFrom(family, rows, label, byDefault);
    boolean spelled = request.keepsSpelling || family.keepsSpelling();
    return new Continuation.Rows(
        spelled ? kept.alignedTo(kept.schema().keepingSpelling()) : kept, request.validation);
  }

  /** A column of rare labels is free text, or else an identifier whose pattern samples follow. */
  private static Unmodelled unmodelled(Table rows, int index) {
    Column column = rows.schema().columns().get(index);
    List<String> labels = column.labels();
    if (2 * labels.stream().filter(Cells::isPhrase).count() > labels.size()) {
      return new Unmodelled(column.name(), Unmodelled.Reason.FREE_TEXT, Optional.empty());
    }
    long cells = rows.known(index).count();
    StandIn standIn =
        Templates.of(
            Optional.empty(), labels, labels.size() == cells, 1 - (double) cells / rows.rows());
    return new Unmodelled(column.name(), Unmodelled.Reason.IDENTIFIER, Optional.of(standIn));
  }

  private Table validation(Table rows, Schema schema) {
    try {
      return family.withAnyBlanks().contains(BlanksException.Task.FIT)
          ? Binding.of(schema, rows).requireValid().known()
          : rows.alignedTo(schema);
    } catch (InputException fault) {
      throw fault.at("the validation rows");
    }
  }

  /** A checkpoint belongs to this fit if all that it lists is the same. The backend may change. */
  private Checkpoints checkpoints(
      Path file, String checksum, Table train, Optional<Table> validation) {
    Settings identity =
        Settings.of("family", family.name())
            .with("training table", checksum)
            .with("validation table", validation.map(Sha256::of).orElse("none"))
            .with("label", request.label.orElse(""))
            .with("seed", fitter.seed())
            .with("precision", fitter.precision().map(DType::toString).orElse("usual"))
            .with("start", request.start.map(own -> checksum(own.old().snapshot())).orElse("none"))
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
    return new CheckpointFile(file, identity, defaults, request.resume, progress::note);
  }

  /** Tells one start from another. */
  private static String checksum(Snapshot start) {
    return Sha256.of(
        Stream.concat(Stream.of(start), start.children().stream())
            .flatMap(part -> part.arrays().values().stream())
            .map(array -> Arrays.hashCode(array.toDoubles()))
            .toList()
            .toString()
            .getBytes(StandardCharsets.UTF_8));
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
        fitter.seed(),
        backend.name(),
        backend.device().toString(),
        engine.precision(stored).toString(),
        rows,
        checksum,
        Map.of("neboa", Version.NEBOA, "java", java, "backend", backend.version()));
  }
}
