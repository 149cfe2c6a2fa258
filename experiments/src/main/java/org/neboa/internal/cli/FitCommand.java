package org.neboa.internal.cli;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.neboa.FitOptions;
import org.neboa.Neboa;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.datasets.internal.tables.TableReader;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "fit",
    description = "Fit a model to rows and save it.",
    footer =
        "%nExample:%n  neboa fit --model nade --data rows.csv --out rows.neboa --set hidden=100")
final class FitCommand extends Subcommand {
  @Option(
      names = "--model",
      required = true,
      paramLabel = "FAMILY",
      description = "The family; 'neboa models' lists them.")
  private String family;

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

  @Option(
      names = "--label",
      paramLabel = "COLUMN",
      description = "Fit a model for each class in this column: its name, or its index from 0.")
  private Optional<String> label = Optional.empty();

  @Option(
      names = "--resume",
      description = "Go on from MODEL.checkpoint, which a killed fit leaves behind.")
  private boolean resume;

  @Mixin private SettingOptions settingOptions;

  @Override
  void run(Neboa neboa) {
    Settings settings =
        settingOptions.over(Settings.defaults(), neboa).validated(neboa.family(family).settings());
    Optional<String> validation =
        Optional.ofNullable(valid)
            .or(() -> Optional.of(data.source()).filter(name -> data.isWholeDataset()));
    Table train =
        data.open(data.source(), "train", neboa, terminal(), data.reader(label, progress())::read);
    TableReader alike = data.reader(label, progress()).forModel(train.schema());
    Optional<Table> validationRows =
        validation.map(
            source ->
                DataOptions.naming(
                    source,
                    data.open(source, "valid", neboa, terminal(), alike::read),
                    rows -> rows.alignedTo(train.schema())));
    boolean isFile = Outputs.checked(out, data.source(), validation.orElse(data.source())).isFile();
    Optional<Path> checkpoint = Optional.of(Path.of(out + ".checkpoint")).filter(path -> isFile);

    progress().note("Fitting " + family + " to " + train + ".");
    neboa
        .fit(family, new FitOptions(settings, validationRows, label, checkpoint, resume), train)
        .save(out);
    checkpoint.ifPresent(path -> path.toFile().delete());
    progress().note("Saved " + out + ".");
  }
}
