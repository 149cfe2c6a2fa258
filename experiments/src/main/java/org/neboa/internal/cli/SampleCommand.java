package org.neboa.internal.cli;

import java.nio.file.Path;
import java.util.Locale;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.BitProbabilities;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.datasets.internal.OutputFile;
import org.neboa.datasets.internal.tables.CsvOutput;
import org.neboa.datasets.internal.tables.ImageGrid;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "sample",
    description = "Draw new rows, as CSV or as a picture.",
    footer = "%nExample:%n  neboa sample m.neboa -n 100 --out digits.png --probabilities")
final class SampleCommand extends ModelCommand {
  @Option(names = "-n", required = true, paramLabel = "N", description = "How many rows.")
  private int count;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description =
          "Where to write (default: standard output). A name ending in .png gives a grid of images.")
  private @Nullable Path out;

  @Option(
      names = "--probabilities",
      description = "In place of each bit, give the probability with which it was drawn as 1.")
  private boolean probabilities;

  @Option(
      names = "--width",
      paramLabel = "PIXELS",
      description = "The width of an image (default: images are square).")
  private @Nullable Integer width;

  @Option(
      names = "--raw-text",
      description = "Do not put ' before text that a spreadsheet would run as a formula.")
  private boolean rawText;

  @Override
  void run(FittedModel model, Neboa neboa) {
    if (count < 1) {
      throw new InputException("-n must be at least 1, not " + count);
    }
    if (probabilities && !(model.model() instanceof BitProbabilities)) {
      throw new InputException(
          "this model has no probabilities for single bits; leave out --probabilities");
    }
    OutputFile.Content content = isPicture() ? picture(model, neboa) : csv(model, neboa);
    if (out == null) {
      terminal().write(content);
    } else {
      Outputs.checked(out, modelFile().toString()).write(content);
    }
  }

  private boolean isPicture() {
    return out != null && out.toString().toLowerCase(Locale.ROOT).endsWith(".png");
  }

  private OutputFile.Content picture(FittedModel model, Neboa neboa) {
    ImageGrid grid =
        new ImageGrid(
            count,
            model.schema().width(),
            width == null ? OptionalInt.empty() : OptionalInt.of(width));
    return stream -> {
      Table rows = model.sample(count);
      grid.write(probabilities ? probabilitiesOf(rows, model, neboa) : rows.toArray(), stream);
    };
  }

  private OutputFile.Content csv(FittedModel model, Neboa neboa) {
    if (width != null) {
      throw new InputException("--width is for pictures; give --out a name that ends in .png");
    }
    return stream -> {
      Table rows = model.sample(count);
      CsvOutput csv = new CsvOutput(stream, rawText);
      if (probabilities) {
        csv.write(rows.schema().names(), probabilitiesOf(rows, model, neboa));
      } else {
        csv.write(rows);
      }
    };
  }

  private static Array probabilitiesOf(Table rows, FittedModel model, Neboa neboa) {
    return ((BitProbabilities) model.model()).probabilities(rows, neboa.engine());
  }
}
