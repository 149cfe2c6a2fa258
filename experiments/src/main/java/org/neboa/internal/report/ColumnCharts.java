package org.neboa.internal.report;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.stream.IntStream;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.api.tensor.Named;

/** A model's samples against the data, with a small chart for each column. */
public final class ColumnCharts {
  public static final int MOST = 36;
  public static final int SAMPLES = 5000;

  private static final int MOST_LABELS = 12;

  private ColumnCharts() {}

  /** The two tables have the same columns in the same order. */
  public static BufferedImage draw(Table data, Table samples) {
    int across = (int) Math.ceil(Math.sqrt(data.width()));
    List<BufferedImage> charts =
        IntStream.range(0, data.width()).mapToObj(i -> draw(data, samples, i)).toList();
    int width = charts.get(0).getWidth();
    int height = charts.get(0).getHeight();
    BufferedImage sheet =
        new BufferedImage(
            across * width, ((data.width() - 1) / across + 1) * height, BufferedImage.TYPE_INT_RGB);
    Graphics2D graphics = sheet.createGraphics();
    graphics.fillRect(0, 0, sheet.getWidth(), sheet.getHeight());
    for (int i = 0; i < data.width(); i++) {
      graphics.drawImage(charts.get(i), i % across * width, i / across * height, null);
    }
    graphics.dispose();
    return sheet;
  }

  static BufferedImage draw(Table data, Table samples, int column) {
    return data.schema().columns().get(column).hasStates()
        ? bars(data, samples, column)
            .draw(ChartStyle.SMALL_WIDTH, ChartStyle.SMALL_HEIGHT, MOST_LABELS)
        : ChartStyle.render(() -> histograms(data, samples, column));
  }

  private static XYChart histograms(Table data, Table samples, int column) {
    Axis axis = Axis.over(data, column);
    XYChart chart =
        ChartStyle.chart(
            ChartStyle.SMALL_WIDTH,
            ChartStyle.SMALL_HEIGHT,
            data.schema().columns().get(column),
            "density");
    // The ticks fall on bins' edges, which XChart would write with all their digits.
    int decimals = (int) Math.ceil(-Math.log10(axis.width())) + 1;
    String pattern =
        Math.abs(decimals) > 6 ? "0.###E0" : decimals > 0 ? "0." + "#".repeat(decimals) : "0";
    chart.getStyler().setXAxisLabelRotation(45).setXAxisDecimalPattern(pattern);
    ChartStyle.bars(chart, "data", axis, data.known(column).toArray());
    ChartStyle.line(
            chart,
            "samples",
            axis.edges(),
            axis.densities(samples.known(column).toArray()),
            ChartStyle.MODEL)
        .setXYSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.Step);
    return chart;
  }

  private static BarChart bars(Table data, Table samples, int column) {
    Column own = data.schema().columns().get(column);
    List<String> labels = own.stateNames();
    return new BarChart(
        own.name() + (own.states() > MOST_LABELS ? " (the commonest " + MOST_LABELS + ")" : ""),
        "share",
        labels,
        Named.of("data", shares(data, column, labels))
            .with("samples", shares(samples, column, labels)));
  }

  private static double[] shares(Table rows, int column, List<String> labels) {
    Multiset<String> counts =
        HashMultiset.create(
            rows.known(column).mapToObj(rows.schema().columns().get(column)::spell).toList());
    return labels.stream()
        .mapToDouble(label -> (double) counts.count(label) / Math.max(1, counts.size()))
        .toArray();
  }
}
