package org.neboa.internal.cli;

import java.nio.file.Path;
import java.util.OptionalInt;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.tensor.Array;
import org.neboa.datasets.internal.tables.write.ImageGrid;
import org.neboa.internal.report.Pixels;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "filters",
    description = "Draw the weights of hidden units or components as a picture.",
    footer = "%nExample:%n  neboa filters rbm.neboa --out filters.png")
final class FiltersCommand extends ModelCommand {
  @Option(names = "--out", required = true, paramLabel = "FILE", description = "The PNG to write.")
  private Path out;

  @Option(
      names = "-n",
      paramLabel = "N",
      description = "At most this many units, from the first (default: 100).")
  private int most = 100;

  @Mixin private PictureOptions picture;

  @Override
  void run(FittedModel model, Neboa neboa) {
    Array filters = RowByRowCommand.Features.latent(model.context()).filters(neboa.engine());
    int count = Math.min(most, filters.shape().extent(0));
    ImageGrid grid = picture.grid(count, model, OptionalInt.empty());
    png(out).write(stream -> grid.write(Pixels.ofFilters(filters, count), stream));
  }
}
