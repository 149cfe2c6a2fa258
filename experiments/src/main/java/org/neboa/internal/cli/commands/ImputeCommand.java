package org.neboa.internal.cli.commands;

import java.nio.file.Path;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Table;
import org.neboa.datasets.internal.OutputFile;
import org.neboa.datasets.internal.tables.BlockSize;
import org.neboa.datasets.internal.tables.ImageGrid;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.internal.charts.Pixels;
import org.neboa.internal.cli.options.DataOptions;
import org.neboa.internal.cli.options.PictureOptions;
import org.neboa.internal.cli.options.TextOptions;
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
    OutputFile.Content content =
        PictureOptions.isPicture(out)
            ? beforeAndAfter(data.forModel(model, neboa, terminal()), model, neboa)
            : csv(model, neboa);
    if (out == null) {
      terminal().write(content);
    } else {
      output(out, data.source()).write(content);
    }
  }

  private OutputFile.Content csv(FittedModel model, Neboa neboa) {
    picture.refuseWithoutPicture();
    return stream ->
        data.inBlocks(
            model,
            neboa,
            terminal(),
            block ->
                block.writeFilled(
                    filled(block, model, neboa), text.csv(stream, block.separator())));
  }

  private Table filled(TableText block, FittedModel model, Neboa neboa) {
    return DataOptions.naming(
        data.source(),
        block,
        rows ->
            model.impute(
                rows, method, BlockSize.seed(neboa.configuration().seed(), block.block())));
  }

  /** Each row twice, side by side: with its blanks grey, and filled. */
  private OutputFile.Content beforeAndAfter(TableText all, FittedModel model, Neboa neboa) {
    Table input = all.table();
    int rows = input.rows();
    ImageGrid grid =
        picture.grid(2 * rows, model, OptionalInt.of(2 * (int) Math.ceil(Math.sqrt(rows / 2.0))));
    return stream -> {
      Table after = PictureOptions.pixels(filled(all, model, neboa), model);
      Table before =
          input.width() == after.width()
              ? input.alignedTo(after.schema())
              : PictureOptions.pixels(input.alignedTo(model.schema()), model);
      grid.write(Pixels.beforeAndAfter(before, after), stream);
    };
  }
}
