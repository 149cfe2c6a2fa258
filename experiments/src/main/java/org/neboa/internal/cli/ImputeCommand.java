package org.neboa.internal.cli;

import org.neboa.internal.charts.Pixels;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;
import org.neboa.datasets.internal.OutputFile;
import org.neboa.datasets.internal.tables.ImageGrid;
import org.neboa.datasets.internal.tables.TableText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "impute",
    description = "Print the input as CSV with its blanks filled.",
    footer =
        "%nA blank is an empty cell, ?, NA or NaN. Example:%n  neboa impute m.neboa --data gaps.csv --method best > filled.csv")
final class ImputeCommand extends ModelCommand {
  @Mixin private DataOptions data;

  @Option(
      names = "--method",
      paramLabel = "draw|best",
      description =
          "One joint draw (the default), or each cell's best guess: its most likely label, or its mean.")
  private FittedModel.Fill method = FittedModel.Fill.DRAW;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description =
          "Where to write (default: standard output). A name ending in .png draws each row before and after.")
  private @Nullable Path out;

  @Mixin private PictureOptions picture;
  @Mixin private TextOptions text;

  @Override
  void run(FittedModel model, Neboa neboa) {
    TableText input = data.forModel(model, neboa, terminal());
    Supplier<Table> filled =
        () -> DataOptions.naming(data.source(), input, rows -> model.impute(rows, method));
    OutputFile.Content content =
        PictureOptions.isPicture(out)
            ? beforeAndAfter(input.table(), filled, model)
            : csv(input, filled);
    if (out == null) {
      terminal().write(content);
    } else {
      output(out, data.source()).write(content);
    }
  }

  private OutputFile.Content csv(TableText input, Supplier<Table> filled) {
    picture.refuseWithoutPicture();
    return stream -> input.writeFilled(filled.get(), text.csv(stream, input.separator()));
  }

  /** Each row twice, side by side: with its blanks grey, and filled. */
  private OutputFile.Content beforeAndAfter(
      Table input, Supplier<Table> filled, FittedModel model) {
    int rows = input.rows();
    ImageGrid grid =
        picture.grid(2 * rows, model, OptionalInt.of(2 * (int) Math.ceil(Math.sqrt(rows / 2.0))));
    return stream -> {
      Table after = PictureOptions.pixels(filled.get(), model);
      Table before =
          input.width() == after.width()
              ? input.alignedTo(after.schema())
              : PictureOptions.pixels(input.alignedTo(model.schema()), model);
      grid.write(Pixels.beforeAndAfter(before, after), stream);
    };
  }
}
