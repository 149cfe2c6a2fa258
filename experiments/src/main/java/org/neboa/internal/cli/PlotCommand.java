package org.neboa.internal.cli;

import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.tables.write.ImageGrid;
import org.neboa.internal.report.ColumnCharts;
import org.neboa.internal.report.DensityChart;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "plot",
    description =
        "Draw a model's density over its data, or its samples against the data column by column.",
    footer =
        "%nExamples:%n  neboa plot m.neboa --data wine.csv --out columns.png%n  neboa plot m.neboa --data wine.csv --column pH --column alcohol --out density.png")
final class PlotCommand extends ModelCommand {
  @Mixin private DataOptions data;

  @Option(names = "--out", required = true, paramLabel = "FILE", description = "The PNG to write.")
  private Path out;

  @Option(
      names = "--column",
      paramLabel = "NAME",
      description =
          "A column to draw; may be repeated (default: all). One or two numeric columns are drawn as a density.")
  private List<String> columns = new ArrayList<>();

  @Option(
      names = "--samples",
      description = "Draw samples against the data even for one or two columns.")
  private boolean samples;

  @Override
  void run(FittedModel model, Neboa neboa) {
    DataSource source = data.source(neboa, terminal());
    OutputFile file = output(PictureOptions.requirePicture(out), source.name());
    Schema schema = model.schema();
    List<String> chosen = columns.isEmpty() ? schema.names() : columns;
    int[] all = chosen.stream().mapToInt(schema::indexOf).distinct().toArray();
    int[] shown = Arrays.stream(all).limit(ColumnCharts.MOST).toArray();
    if (shown.length < all.length) {
      String notice = "Drawing the first %d of %d columns; choose others with --column.";
      note(notice, shown.length, all.length);
    }
    List<String> names = Arrays.stream(shown).mapToObj(schema.names()::get).toList();
    Function<Table, BufferedImage> draw =
        rows -> {
          Table own = rows.selectColumns(names.stream().mapToInt(rows.schema()::indexOf).toArray());
          return !samples && DensityChart.canDraw(own.schema())
              ? DensityChart.of(model, shown, own, neboa).draw(true)
              : ColumnCharts.sheet(
                  own, model.sample(ColumnCharts.SAMPLES).alignedTo(schema).selectColumns(shown));
        };
    BufferedImage picture = source.apply(source.forModel(model), draw);
    file.write(stream -> ImageGrid.writePng(picture, stream));
  }
}
