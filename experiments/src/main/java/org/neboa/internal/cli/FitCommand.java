package org.neboa.internal.cli;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.neboa.Neboa;
import org.neboa.api.Settings;
import org.neboa.api.Table;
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

  @Mixin private SettingOptions settingOptions;

  @Override
  void run(Neboa neboa) {
    Settings settings =
        settingOptions.over(Settings.defaults(), neboa).validated(neboa.family(family).settings());
    Optional<String> validation =
        Optional.ofNullable(valid)
            .or(() -> Optional.of(data.source()).filter(name -> data.isWholeDataset()));
    Table train = data.read(data.source(), "train", neboa, terminal());
    Optional<Table> validationRows =
        validation.map(
            source ->
                DataOptions.aligned(
                    data.read(source, "valid", neboa, terminal()), source, train.schema()));
    Outputs.checked(out, data.source(), validation.orElse(data.source()));

    progress().note("Fitting " + family + " to " + train + ".");
    validationRows
        .map(rows -> neboa.fit(family, settings, train, rows))
        .orElseGet(() -> neboa.fit(family, settings, train))
        .save(out);
    progress().note("Saved " + out + ".");
  }
}
