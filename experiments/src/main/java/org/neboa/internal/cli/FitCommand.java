package org.neboa.internal.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.neboa.FitOptions;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Provenance;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.binding.Classifier;
import org.neboa.api.network.Network;
import org.neboa.datasets.internal.io.Sha256;
import org.neboa.datasets.internal.models.CheckpointFile;
import org.neboa.datasets.internal.models.ModelFiles;
import org.neboa.datasets.internal.models.SavedModel;
import org.neboa.datasets.internal.tables.SpillingReader;
import org.neboa.domain.internal.evaluation.Candidate;
import org.neboa.domain.internal.evaluation.GivenStructure;
import org.neboa.internal.fitting.Fitter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "fit",
    description = "Fit a model to rows and save it.",
    footer =
        "%nExamples:%n  neboa fit --data orders.csv --out orders.neboa%n  neboa fit --model nade --data mnist --out m.neboa --set hidden=100")
final class FitCommand extends Subcommand {
  @Option(
      names = "--model",
      paramLabel = "FAMILY",
      description = "The family; 'neboa models' lists them (default: one that suits the table).")
  private Optional<String> family = Optional.empty();

  @Mixin private DataOptions data;

  @Option(
      names = "--valid",
      paramLabel = "DATA",
      description =
          "Rows that decide when to stop (default: a catalogue's valid split, or rows held out).")
  private Optional<String> valid = Optional.empty();

  @Option(
      names = "--out",
      required = true,
      paramLabel = "MODEL",
      description = "The model file to write.")
  private Path out;

  @Mixin private ColumnOptions columns;

  @Option(
      names = "--label",
      paramLabel = "COLUMN",
      description = "Fit a classifier of this column: its name, or its index from 0.")
  private Optional<String> label = Optional.empty();

  @Option(
      names = "--weights",
      paramLabel = "COLUMN",
      description = "The column that holds each row's weight, for a family such as gmm.")
  private Optional<String> weights = Optional.empty();

  @Option(
      names = "--structure",
      paramLabel = "NETWORK",
      description =
          "Take the graph and the states from this network, for a family such as bayes-net.")
  private Optional<Path> structure = Optional.empty();

  @Option(
      names = "--rule",
      paramLabel = "RULE",
      description = "An equation or inequality that samples must obey, such as 'end >= start'.")
  private List<String> rules = new ArrayList<>();

  @Option(
      names = "--from",
      paramLabel = "MODEL",
      description = "Go on from this model with the new rows, keeping its family and columns.")
  private Optional<Path> from = Optional.empty();

  @Option(
      names = "--remember",
      paramLabel = "N",
      description =
          "With --from, how many rows drawn from the model stand for its old ones (default: as many as it had).")
  private Optional<Integer> remember = Optional.empty();

  @Option(
      names = "--resume",
      description = "Continue from MODEL.checkpoint, which an interrupted fit leaves behind.")
  private boolean resume;

  @Option(
      names = "--no-percentiles",
      description = "Do not score held-out rows, which for some families takes a second fit.")
  private boolean noPercentiles;

  @Mixin private PrivacyOptions privacy;

  @Mixin private SettingOptions settingOptions;

  @Override
  void run(Neboa neboa) {
    refuseMisplacedFlags();
    Optional<FittedModel> old = from.map(neboa::load);
    Optional<Network> network = structure.map(neboa::load).map(FittedModel::network);
    Settings asked = privacy.over(settingOptions.over(Settings.defaults(), neboa));
    family.ifPresent(name -> Candidate.validated(neboa.family(name), asked));
    DataSource source = data.source(neboa, terminal());
    if (asked.asMap().containsKey("epsilon")) {
      fitPrivately(source, options(old, network));
      return;
    }
    SpillingReader.Rows text =
        source.toFit(this::withColumnTypes, old.map(FittedModel::model), terminal().err()::println);
    // Validation rows and a finished model are held against the columns that will be fitted.
    Function<Table, Table> prepare =
        rows -> Fitter.prepared(rows, network.map(GivenStructure::new), note -> {});
    Supplier<Table> prepared = old.isPresent() ? text::table : () -> source.apply(text, prepare);
    FitOptions options = withFiles(options(old, network), source, prepared);
    Supplier<FittedModel> fit = () -> fit(source, text, options);
    // Stopped early, a classifier would have some classes trained and others not.
    boolean byClass =
        label.isPresent() || old.filter(model -> model.model() instanceof Classifier).isPresent();
    save(byClass ? fit.get() : interruptibly(fit));
  }

  /** The reader's notes quote cells and count rows, so they are not shown. */
  private void fitPrivately(DataSource source, FitOptions given) {
    if (valid.isPresent() || resume) {
      throw new InputException(
          "a private fit reads its rows once, so it takes neither --valid nor --resume");
    }
    OutputChecks.forModel(out, source.name());
    SpillingReader.Rows text =
        source.toFit(base -> privacy.applyTo(withColumnTypes(base)), Optional.empty(), note -> {});
    List<String> subject = text.table().schema().layout().subject();
    FitOptions options =
        columns.applyTo(TableFormat.DETECTED).subject().isPresent()
            ? given.withSubject(subject.get(0))
            : given;
    save(fit(source, text, options));
  }

  private FittedModel fit(DataSource source, SpillingReader.Rows text, FitOptions options) {
    Neboa neboa = source.neboa();
    return source.apply(
        text,
        rows ->
            family.isPresent() ? neboa.fit(family.get(), options, rows) : neboa.fit(options, rows));
  }

  private void refuseMisplacedFlags() {
    if (from.isEmpty() && remember.isPresent()) {
      throw new InputException("--remember needs --from MODEL");
    }
    boolean givesRoles = label.isPresent() || weights.isPresent() || structure.isPresent();
    if (from.isPresent() && (givesRoles || !columns.isEmpty())) {
      throw new InputException(
          "with --from the columns are the model's, so leave out --type, --ignore, --subject, --sequence, --input, --label, --weights and --structure");
    }
  }

  private TableFormat withColumnTypes(TableFormat base) {
    TableFormat format = columns.applyTo(base);
    return label.map(column -> format.withType(column, Column.Type.CATEGORICAL)).orElse(format);
  }

  private FitOptions options(Optional<FittedModel> old, Optional<Network> network) {
    Settings given = privacy.over(settingOptions.given());
    FitOptions options =
        FitOptions.of(rules.isEmpty() ? given : given.with("rule", String.join("; ", rules)));
    options = old.map(options::from).orElse(options);
    options = remember.map(options::remembering).orElse(options);
    options = label.map(options::withLabel).orElse(options);
    options = weights.map(options::withWeights).orElse(options);
    options = network.map(options::withStructure).orElse(options);
    return privacy.applyTo(noPercentiles ? options.withoutPercentiles() : options);
  }

  /** Adds the validation rows and the checkpoint. */
  private FitOptions withFiles(FitOptions plain, DataSource source, Supplier<Table> rows) {
    String validation = valid.orElse(source.name());
    FitOptions options = plain;
    if (valid.isPresent() || source.isWholeDataset()) {
      DataSource other = data.source(validation, source.neboa(), terminal());
      options = plain.withValidation(other.heldOut("valid", rows.get()));
    }
    if (!OutputChecks.forModel(out, source.name(), validation).isFile()) {
      return options;
    }
    if (resume && !CheckpointFile.recover(checkpoint()) && out.toFile().length() > 0) {
      requireFittedTo(rows.get(), ModelFiles.read(out));
    }
    return options.withCheckpoint(checkpoint(), resume);
  }

  /** With nothing to resume, the fit starts afresh, which must not cost a model of other data. */
  private void requireFittedTo(Table rows, SavedModel finished) {
    String checksum = finished.provenance().map(Provenance::dataSha256).orElse("");
    boolean same = checksum.equals(Sha256.of(rows));
    try {
      // Its family may have recoded the cells, as when whole numbers become labels.
      same = same || checksum.equals(Sha256.of(rows.alignedTo(finished.snapshot().schema())));
    } catch (InputException otherColumns) {
      // Then it is of other data.
    }
    if (!same) {
      throw new InputException(
          "%s: there is no checkpoint to resume, and this model was fitted to other data; give another --out, or leave out --resume to replace it"
              .formatted(out));
    }
  }

  private Path checkpoint() {
    return Path.of(out + ".checkpoint");
  }

  @SuppressWarnings("try")
  private FittedModel interruptibly(Supplier<FittedModel> fit) {

    try (InterruptHandler unused = new InterruptHandler(this::stop)) {
      return fit.get();
    }
  }

  private void stop() {
    note("\nStopping, to save the best model so far. Ctrl-C again ends at once.");
    terminal().stop().set(true);
  }

  /** An interrupted fit's model never replaces an existing file. */
  private void save(FittedModel model) {
    if (terminal().stop().get()) {
      Path file = Files.isRegularFile(out) ? Path.of(out + ".interrupted") : out;
      model.save(file);
      String news =
          "interrupted; the best model so far is in %s, and the same command with --resume goes on";
      throw new NeboaCommand.Exit(NeboaCommand.INTERRUPTED, news.formatted(file));
    }
    model.save(out);
    CheckpointFile.delete(checkpoint());
    progress().note("Saved " + out + ".");
  }
}
