package org.neboa.internal.fitting;

import static org.neboa.api.tensor.DType.FLOAT64;

import com.google.common.primitives.Ints;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.neboa.api.BlanksException;
import org.neboa.api.Checkpoints;
import org.neboa.api.Column;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.LearningCurve;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Provenance;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.StandIn;
import org.neboa.api.Table;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Classifier;
import org.neboa.api.internal.binding.Sequences;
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
import org.neboa.domain.internal.evaluation.GivenStructure;
import org.neboa.domain.internal.evaluation.HeldOutRows;
import org.neboa.domain.internal.evaluation.MixtureFamily;
import org.neboa.domain.internal.evaluation.RareColumns;
import org.neboa.domain.internal.evaluation.TrainingRows;
import org.neboa.domain.internal.monitoring.Baseline;
import org.neboa.domain.internal.monitoring.BaselineFit;
import org.neboa.domain.internal.privacy.PrivateFamily;
import org.neboa.internal.config.Families;
import org.neboa.internal.config.Version;

/**
 * Makes one fit, with its checkpoints, its provenance and its held-out scores.
 *
 * @param precision empty when each model uses its own
 */
public record Fitter(
    FitRequest request,
    Families families,
    Supplier<Engine> engine,
    Progress progress,
    long seed,
    Optional<DType> precision) {
  /** A large table is shuffled and split in another way, so its checkpoints are of another fit. */
  private static final String STORAGE =
      "heap size (-Xmx), which decides whether the rows go to a file";

  /** A model with what its fit learned about it. */
  public record Fit(
      Model model, Provenance provenance, Baseline baseline, Optional<LearningCurve> curve) {}

  /** The rows without their empty columns, and with the states that a structure declares. */
  public static Table prepared(
      Table given, Optional<GivenStructure> structure, Consumer<String> notes) {
    Table filled = TrainingRows.withoutEmptyColumns(given, notes);
    return structure.map(graph -> graph.withDeclaredStates(filled, notes)).orElse(filled);
  }

  /** Chooses a family if none is named. The request's settings override the configured ones. */
  public Fit fit(Optional<String> name, Settings configured, Table given) {
    Settings asked = request.settingsOver(configured);
    Optional<String> implied =
        asked.isAuto(PrivateFamily.EPSILON)
            ? request.impliedFamily()
            : Optional.of(PrivateFit.FAMILY);
    return run(name.or(() -> implied).map(families::named), asked, given);
  }

  /** The configuration's settings are already among the members'. */
  public Fit fitMixture(List<Candidate> members, Table given) {
    Family mixture = new MixtureFamily(members, name -> new QuietProgress(progress, name));
    return run(Optional.of(mixture), request.settingsOver(Settings.defaults()), given);
  }

  private Fit run(Optional<Family> named, Settings asked, Table given) {
    if (named.orElse(null) instanceof PrivateFamily family) {
      PrivateFamily.Fitted own = PrivateFit.run(family, asked, request, given, progress);
      Provenance provenance = provenance(own.model(), own.rows(), "");
      return new Fit(own.model(), provenance, Baseline.NONE, Optional.empty());
    }
    boolean hasDomain = !request.labels.isEmpty() || !request.bounds.isEmpty();
    if (hasDomain || !asked.isAuto(PrivateFamily.EPSILON)) {
      throw new InputException(
          "only %s takes an epsilon or a domain, and it takes no other model"
              .formatted(PrivateFit.FAMILY));
    }
    return request.start.isPresent()
        ? continued(request.start.get(), named.orElseThrow(), asked, given)
        : fresh(named, asked, given);
  }

  private Fit fresh(Optional<Family> named, Settings asked, Table given) {
    Table rows = prepared(given, request.structure, progress::note);
    // An index counts the empty columns too.
    Optional<String> label =
        request.label.map(column -> given.schema().names().get(given.schema().indexOf(column)));
    Family family = named.orElseGet(() -> byDefault(asked, rows, label));
    Settings settings =
        request.structure.isPresent()
            ? request.structure.get().withHidden(asked, family, rows.schema(), progress::note)
            : asked;
    Candidate candidate = Candidate.validated(family, settings);
    int least = leastSubjects(candidate, asked);
    Table kept = rareColumns(least).withheldFrom(family, rows, label, named.isEmpty());
    if (request.keepsSpelling || family.keepsSpelling()) {
      kept = kept.alignedTo(kept.schema().keepingSpelling());
    }
    requireInputs(kept.schema(), label);
    if (kept.schema().isSequential()) {
      if (label.isPresent()) {
        throw new InputException(
            "a fit takes a label or a sequence, but not both; 'predict' gives any column");
      }
      kept = Sequences.withShared(kept);
    }
    TrainingRows train = TrainingRows.of(kept, candidate, label);
    return train(candidate, train, context(request.validation), rows.rows(), least);
  }

  private static void requireInputs(Schema kept, Optional<String> label) {
    List<String> inputs = kept.layout().inputs();
    List<String> lost = inputs.stream().filter(name -> !kept.names().contains(name)).toList();
    if (!lost.isEmpty()) {
      throw new InputException(
          "these inputs are empty, or too few subjects hold their values: "
              + Messages.listed(lost));
    }
    if (!inputs.isEmpty() && (label.isPresent() || inputs.size() == kept.width())) {
      throw new InputException(
          label.isPresent()
              ? "a fit takes inputs or a label, but not both"
              : "no column is left to model besides the inputs");
    }
  }

  private Fit continued(Continuation start, Family family, Settings asked, Table rows) {
    Continuation old = start.as(family, asked);
    if (request.weights.isPresent() || request.structure.isPresent()) {
      throw new InputException("a fit that goes on from a model takes no weights or structure");
    }
    boolean afresh = old.startsAfresh(family, rows, progress);
    Settings settings = old.settings(family, Subjects.forFamily(asked, family), afresh);
    Candidate candidate = new Candidate(family, settings);
    int least = leastSubjects(candidate, asked);
    Continuation.Rows parts =
        old.rows(rows, request.remembered, settings, afresh, context(request.validation));
    Table kept = parts.train();
    FitContext context = context(parts.validation());
    if (afresh) {
      kept = TrainingRows.withoutEmptyColumns(kept, progress::note);
      kept = rareColumns(least).withheldFrom(family, kept, old.label(), false);
    } else {
      context = context.withStart(old.old().snapshot());
    }
    TrainingRows train = TrainingRows.of(kept, candidate, old.label());
    if (!afresh && old.old() instanceof Classifier) {
      train = new TrainingRows(train.table(), train.label(), Optional.empty());
    }
    return train(candidate, train, context, rows.rows(), least);
  }

  private FitContext context(Optional<Table> validation) {
    FitContext plain = new FitContext(engine.get(), seed).withProgress(progress);
    return validation.map(plain::withValidation).orElse(plain);
  }

  private RareColumns rareColumns(int least) {
    return new RareColumns(least, Fitter::unmodelled, progress::note);
  }

  private Fit train(
      Candidate candidate, TrainingRows train, FitContext given, long newRows, int least) {
    Estimator estimator =
        request.elsewhere.map(FitRequest.Elsewhere::estimator).orElseGet(candidate::estimator);
    Table rows = train.table();
    Optional<Table> validation =
        given.validation().map(own -> validation(own, candidate, rows.schema()));
    String checksum = Sha256.of(rows);
    Checkpoints checkpoints = checkpoints(candidate, checksum, rows, validation);
    progress.note("Fitting " + candidate.name() + " to " + TrainingRows.described(rows) + ".");
    List<String> constants = train.constants();
    if (!constants.isEmpty()) {
      progress.note(
          "These columns are constant, so any other value in them will score very low: %s."
              .formatted(Messages.listed(constants)));
    }
    CurveRecorder recorder = new CurveRecorder(progress);
    FitContext context =
        new FitContext(engine.get(), seed, validation, recorder, checkpoints, given.start());
    Model model = train.fit(estimator, rows, context);
    long seen =
        request.elsewhere.map(FitRequest.Elsewhere::rows).orElse(newRows)
            + request.start.map(Continuation::oldRows).orElse(0L);
    Provenance provenance = provenance(model, seen, checksum);
    Baseline baseline =
        request.percentiles && !progress.wantsToStop()
            ? BaselineFit.of(model, HeldOutRows.of(candidate, train, provenance, context), least)
            : Baseline.NONE;
    Optional<LearningCurve> curve = recorder.curve().filter(one -> !train.isByClass());
    return new Fit(model, provenance, baseline, curve);
  }

  private Family byDefault(Settings settings, Table rows, Optional<String> label) {
    Optional<Table> features =
        label.map(
            name -> rows.width() > 1 ? rows.withoutColumn(rows.schema().indexOf(name)) : rows);
    Optional<Path> resumed = request.checkpoint.filter(file -> request.resume);
    DefaultFamily choice =
        resumed
            .flatMap(CheckpointFile::familyOf)
            .map(name -> new DefaultFamily(name, "the checkpoint is of that family"))
            .orElseGet(() -> DefaultFamily.of(features.orElse(rows), settings, families));
    progress.note(
        "Chose %s, because %s; 'neboa compare' tries the others."
            .formatted(choice.name(), choice.reason()));
    return families.named(choice.name());
  }

  private static int leastSubjects(Candidate candidate, Settings asked) {
    boolean isItsOwn = candidate.family().settings().contains(Subjects.LEAST);
    return (isItsOwn ? candidate.settings() : asked).get(Subjects.LEAST);
  }

  /** A column of rare labels is free text, or else an identifier whose pattern samples follow. */
  private static Unmodelled unmodelled(Table rows, int index) {
    Column column = rows.schema().columns().get(index);
    List<String> labels = column.labels();
    if (2 * labels.stream().filter(Cells::isPhrase).count() > labels.size()) {
      return new Unmodelled(column.name(), Unmodelled.Reason.FREE_TEXT, Optional.empty());
    }
    long cells = rows.known(index).count();
    double blank = 1 - (double) cells / rows.rows();
    StandIn standIn = Templates.of(Optional.empty(), labels, labels.size() == cells, blank);
    return new Unmodelled(column.name(), Unmodelled.Reason.IDENTIFIER, Optional.of(standIn));
  }

  private static Table validation(Table rows, Candidate candidate, Schema schema) {
    try {
      return candidate.family().withAnyBlanks().contains(BlanksException.Task.FIT)
          ? Binding.of(schema, rows).requireValid().known()
          : rows.alignedTo(schema);
    } catch (InputException fault) {
      throw fault.at("the validation rows");
    }
  }

  /** A checkpoint belongs to this fit if all that it lists is the same. The backend may change. */
  private Checkpoints checkpoints(
      Candidate candidate, String checksum, Table train, Optional<Table> validation) {
    if (request.checkpoint.isEmpty()) {
      return Checkpoints.NONE;
    }
    Settings identity =
        Settings.of("family", candidate.name())
            .with("training table", checksum)
            .with("validation table", validation.map(Sha256::of).orElse("none"))
            .with("label", request.label.orElse(""))
            .with("seed", seed)
            .with("precision", precision.map(DType::toString).orElse("usual"))
            .with("start", request.start.map(own -> checksum(own.old().snapshot())).orElse("none"))
            .with(STORAGE, train.isLarge() ? "file" : "heap")
            .with(candidate.settings().asMap());
    List<Setting<?>> declared = candidate.family().settings();
    Settings defaults =
        Settings.defaults().validated(declared).with("start", "none").with(STORAGE, "heap");
    if (declared.contains(Subjects.LEAST)) {
      // Checkpoints that lack this setting are of fits that withheld nothing.
      defaults = defaults.with(Subjects.LEAST.name(), 1);
    }
    return new CheckpointFile(
        request.checkpoint.get(), identity, defaults, request.resume, progress::note);
  }

  /** Tells one start from another. */
  private static String checksum(Snapshot start) {
    Stream<Snapshot> parts = Stream.concat(Stream.of(start), start.children().stream());
    Stream<Array> arrays = parts.flatMap(part -> part.arrays().values().stream());
    List<Integer> hashes = arrays.map(array -> Arrays.hashCode(array.toDoubles())).toList();
    return Sha256.of(hashes.toString().getBytes(StandardCharsets.UTF_8));
  }

  private Provenance provenance(Model model, long rows, String checksum) {
    Snapshot weights = model.snapshot().children().stream().findFirst().orElse(model.snapshot());
    Stream<DType> types = weights.arrays().values().stream().map(Array::type);
    DType stored = types.filter(DType::isFloat).findFirst().orElse(FLOAT64);
    Backend backend = engine.get().backend();
    String java = Runtime.version().toString();
    String device = backend.device().toString();
    String type = engine.get().precision(stored).toString();
    Map<String, String> versions =
        Map.of("neboa", Version.NEBOA, "java", java, "backend", backend.version());
    int count = Ints.saturatedCast(rows);
    return new Provenance(seed, backend.name(), device, type, count, checksum, versions);
  }
}
