package org.neboa.internal.cli;

import java.nio.file.Path;
import java.util.OptionalInt;
import org.neboa.FitOptions;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Evaluation;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Randomness;
import org.neboa.datasets.internal.catalogue.NoisyShapes;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.tables.write.CsvOutput;
import org.neboa.datasets.internal.tables.write.ImageGrid;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = "Fit NADE to generated images whose true distribution is known. Needs no data.",
    footer = "%nExample:%n  neboa demo --out demo")
final class DemoCommand extends Subcommand {
  private static final int TRAINING_ROWS = 20_000;
  private static final int HELD_OUT_ROWS = 2_000;
  private static final int DRAWN = 64;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where to write the pictures, rows and model (default: neboa-demo).")
  private Path folder = Path.of("neboa-demo");

  @Mixin private SettingOptions settingOptions;

  @Override
  void run(Neboa neboa) {
    Settings network = Settings.of("activation", "relu").with("hidden", 256);
    Settings own = network.with("epochs", 15).with("learning-rate", 0.01);
    Settings settings = settingOptions.over(own, neboa).validated(neboa.family("nade").settings());
    Path modelFile = folder.resolve("model.neboa");
    OutputChecks.forModel(modelFile);
    OutputFile dataPicture = OutputFile.at(folder.resolve("data.png"));
    OutputFile samplePicture = OutputFile.at(folder.resolve("samples.png"));
    OutputFile testRows = OutputFile.at(folder.resolve("test.csv"));

    NoisyShapes truth = new NoisyShapes();
    Randomness randomness = Randomness.of(neboa.configuration().seed());
    Table train = truth.sample(TRAINING_ROWS, randomness.branch("train"));
    Table test = truth.sample(HELD_OUT_ROWS, randomness.branch("test"));
    progress().note("The data: " + truth + ".");
    Table valid = truth.sample(HELD_OUT_ROWS, randomness.branch("valid"));
    FittedModel model = neboa.fit("nade", FitOptions.of(settings).withValidation(valid), train);

    ImageGrid grid = new ImageGrid(DRAWN, train.width(), OptionalInt.empty(), OptionalInt.empty());
    dataPicture.write(out -> grid.write(train.head(DRAWN).toArray(), out));
    samplePicture.write(out -> grid.write(model.sample(DRAWN).toArray(), out));
    testRows.write(out -> new CsvOutput(out, false).write(test));
    model.save(modelFile);

    print(
        "Mean log-likelihood of %d held-out images, in nats (higher is better):\n", HELD_OUT_ROWS);
    printMean("the true distribution", truth.score(test));
    printMean("NADE", model.score(test));
    printMean("independent pixels", truth.scoreAsIndependent(test));
    note("Wrote data.png, samples.png, test.csv and model.neboa in %s.", folder);
  }

  private void printMean(String name, Scores scores) {
    Evaluation mean = scores.evaluation();
    print("  %-21s  %.2f +/- %.2f\n", name, mean.meanLogDensity(), mean.stdError().orElseThrow());
  }
}
