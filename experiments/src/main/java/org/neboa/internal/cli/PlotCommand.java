package org.neboa.internal.cli;

import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.tables.write.ImageGrid;
import org.neboa.internal.report.ColumnCharts;
import org.neboa.internal.report.DensityChart;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "plot",
    description =
        "Draw a model's density over its data, or its samples against the data column by column.",
    footer =
        "%nExamples:%n  neboa plot m.neboa --data wine.csv --out columns.png%n  neboa plot m.neboa --data wine.csv --column pH --column alcohol --out density.png")
final class PlotCommand extends ModelCommand {
  @Parameters(
      index = "1..*",
      paramLabel = "OTHER",
      description = "More models, whose densities are drawn over the same data.")
  private List<Path> others = new ArrayList<>();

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
    Stream<String> read =
        Stream.concat(Stream.of(source.name()), others.stream().map(Path::toString));
    OutputFile file = png(out, read.toArray(String[]::new));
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
          boolean isDensity = !samples && DensityChart.canDraw(own.schema());
          if (!others.isEmpty() && !isDensity) {
            throw new InputException(
                "several models are drawn only as densities; choose one or two numeric columns with --column");
          }
          return isDensity
              ? DensityChart.overlay(densities(model, names, own, neboa), true)
              : ColumnCharts.sheet(
                  own, model.sample(ColumnCharts.SAMPLES).alignedTo(schema).selectColumns(shown));
        };
    BufferedImage picture = source.apply(source.forModel(model), draw);
    file.write(stream -> ImageGrid.writePng(picture, stream));
  }

  /** Models of one family are told apart by their places on the command line. */
  private List<DensityChart> densities(
      FittedModel first, List<String> names, Table rows, Neboa neboa) {
    List<DensityChart> charts = new ArrayList<>();
    for (FittedModel model :
        Stream.concat(Stream.of(first), others.stream().map(neboa::load)).toList()) {
      int[] places = names.stream().mapToInt(model.schema()::indexOf).toArray();
      DensityChart chart = DensityChart.of(model, places, rows, neboa);
      boolean isTaken = charts.stream().anyMatch(other -> other.name().equals(chart.name()));
      charts.add(isTaken ? chart.named(chart.name() + " (" + (charts.size() + 1) + ")") : chart);
    }
    return charts;
  }
}
