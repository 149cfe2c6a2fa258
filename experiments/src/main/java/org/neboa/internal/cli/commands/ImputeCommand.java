package org.neboa.internal.cli.commands;

import java.util.OptionalInt;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Table;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.datasets.internal.tables.write.ImageGrid;
import org.neboa.internal.charts.Pixels;
import org.neboa.internal.cli.options.DataOptions;
import org.neboa.internal.cli.options.DataSource;
import org.neboa.internal.cli.options.OutputOptions;
import org.neboa.internal.cli.options.PictureOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "impute",
    description = "Print the input as CSV with its blanks filled.",
    footer =
        "%nA blank is an empty cell, ?, NA or NaN. If --out ends in .png, each row is drawn before and after. Example:%n  neboa impute m.neboa --data gaps.csv --method best > filled.csv")
final class ImputeCommand extends ModelCommand {
  @Mixin private DataOptions data;

  @Option(
      names = "--method",
      paramLabel = "draw|best",
      description =
          "One joint draw (the default), or each cell's best guess: its most likely label, or its mean.")
  private FittedModel.Fill method = FittedModel.Fill.DRAW;

  @Mixin private OutputOptions out;
  @Mixin private PictureOptions picture;

  private long rowsBefore;

  @Override
  void run(FittedModel model, Neboa neboa) {
    DataSource source = data.source(neboa, terminal());
    write(out, out.isPicture() ? beforeAndAfter(source, model) : csv(source, model), source.name());
  }

  private OutputFile.Content csv(DataSource source, FittedModel model) {
    picture.refuseWithoutPicture();
    return out.rows(
        rows ->
            source.inBlocks(model, block -> block.writeFilled(filled(source, block, model), rows)));
  }

  private Table filled(DataSource source, TableText block, FittedModel model) {
    long seed = source.neboa().configuration().seed();
    Table filled = source.apply(block, rows -> model.impute(rows, method, seed, rowsBefore));
    rowsBefore += filled.rows();
    return filled;
  }

  /** Each row twice, side by side: with its blanks grey, and filled. */
  private OutputFile.Content beforeAndAfter(DataSource source, FittedModel model) {
    TableText all = source.forModel(model);
    Table input = all.table();
    int rows = input.rows();
    ImageGrid grid =
        picture.grid(2 * rows, model, OptionalInt.of(2 * (int) Math.ceil(Math.sqrt(rows / 2.0))));
    return stream -> {
      Table after = PictureOptions.pixels(filled(source, all, model), model);
      Table before =
          input.width() == after.width()
              ? input.alignedTo(after.schema())
              : PictureOptions.pixels(input.alignedTo(model.schema()), model);
      grid.write(Pixels.beforeAndAfter(before, after), stream);
    };
  }
}
