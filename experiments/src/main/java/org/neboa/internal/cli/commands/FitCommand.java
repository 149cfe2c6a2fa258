package org.neboa.internal.cli.commands;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.neboa.FitOptions;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.Suggestion;
import org.neboa.api.Column;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.network.Network;
import org.neboa.datasets.internal.tables.TableReader;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.domain.internal.frameworks.factorised.EdgeLists;
import org.neboa.internal.cli.options.ColumnOptions;
import org.neboa.internal.cli.options.DataOptions;
import org.neboa.internal.cli.options.OutputChecks;
import org.neboa.internal.cli.options.SettingOptions;
import org.neboa.internal.cli.terminal.InterruptHandler;
import org.neboa.internal.cli.terminal.StoppedException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "fit",
    description = "Fit a model to rows and save it.",
    footer =
        "%nExamples:%n  neboa fit --data orders.csv --ignore id --out orders.neboa%n  neboa fit --model nade --data mnist --out m.neboa --set hidden=100")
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
  private @Nullable String valid;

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
      description = "Fit a model for each class in this column: its name, or its index from 0.")
  private Optional<String> label = Optional.empty();

  @Option(
      names = "--weights",
      paramLabel = "COLUMN",
      description = "For gmm: the column that holds each row's weight.")
  private Optional<String> weights = Optional.empty();

  @Option(
      names = "--structure",
      paramLabel = "NETWORK",
      description = "For bayes-net and markov-net: take the graph from this network file.")
  private Optional<Path> structure = Optional.empty();

  @Option(
      names = "--resume",
      description = "Go on from MODEL.checkpoint, which a killed fit leaves behind.")
  private boolean resume;

  @Option(
      names = "--no-percentiles",
      description = "Do not score held-out rows, which for some families takes a second fit.")
  private boolean noPercentiles;

  @Mixin private SettingOptions settingOptions;

  @Override
  void run(Neboa neboa) {
    Optional<Network> graph = structure.map(file -> neboa.load(file).network());
    Optional<String> named =
        family
            .or(() -> weights.map(column -> "gmm"))
            .or(() -> graph.map(network -> network.directed() ? "bayes-net" : "markov-net"));
    Map<String, String> implied = new HashMap<>();
    weights.ifPresent(column -> implied.put("weights", column));
    graph.ifPresent(
        network ->
            implied.put(
                "structure",
                EdgeLists.of(
                    network, network.directed() && named.equals(Optional.of("bayes-net")))));
    Settings settings = settingOptions.over(Settings.of(implied), neboa);
    named.ifPresent(name -> settings.validated(neboa.family(name).settings()));
    TableFormat format = columns.over(data.format());
    TableReader reader =
        new TableReader(
            label.map(column -> format.withType(column, Column.Type.CATEGORICAL)).orElse(format),
            progress()::note);
    TableText train = DataOptions.open(data.source(), "train", neboa, terminal(), reader::readText);
    Optional<String> validation =
        Optional.ofNullable(valid)
            .or(() -> Optional.of(data.source()).filter(name -> data.isWholeDataset()));
    FitOptions options = FitOptions.of(settings);
    if (validation.isPresent()) {
      options =
          options.withValidation(
              DataOptions.open(
                  validation.get(),
                  "valid",
                  neboa,
                  terminal(),
                  data.alike(train.table(), progress())::read));
    }
    Path checkpoint = Path.of(out + ".checkpoint");
    if (OutputChecks.checked(out, data.source(), validation.orElse(data.source())).isFile()) {
      options = options.withCheckpoint(checkpoint, resume);
    }
    FitOptions labelled = label.map(options::withLabel).orElse(options);
    String chosen = named.orElseGet(() -> suggested(train.table()));
    Supplier<FittedModel> fit =
        () ->
            DataOptions.naming(
                data.source(),
                train,
                rows ->
                    neboa.fit(
                        chosen, noPercentiles ? labelled.withoutPercentiles() : labelled, rows));
    // Stopped early, a classifier would have some classes trained and others not.
    save(label.isPresent() ? fit.get() : interruptibly(fit), checkpoint);
  }

  @SuppressWarnings("try")
  private FittedModel interruptibly(Supplier<FittedModel> fit) {
    try (InterruptHandler unused =
        new InterruptHandler(
            () -> {
              progress()
                  .note("\nStopping, to save the best model so far. Ctrl-C again ends at once.");
              terminal().stop().set(true);
            })) {
      return fit.get();
    }
  }

  /** A model that is not finished replaces no file. */
  private void save(FittedModel model, Path checkpoint) {
    if (terminal().stop().get()) {
      Path file = Files.isRegularFile(out) ? Path.of(out + ".interrupted") : out;
      model.save(file);
      throw new StoppedException(
          "interrupted; the best model so far is in "
              + file
              + ", and the same command with --resume goes on");
    }
    model.save(out);
    checkpoint.toFile().delete();
    progress().note("Saved " + out + ".");
  }

  private String suggested(Table rows) {
    Suggestion suggestion =
        Suggestion.of(
            label
                .filter(column -> rows.width() > 1)
                .map(column -> rows.withoutColumn(rows.schema().indexOf(column)))
                .orElse(rows));
    progress()
        .note(
            "Chose "
                + suggestion.family()
                + ", because "
                + suggestion.reason()
                + "; 'neboa compare' tries the others.");
    return suggestion.family();
  }
}
