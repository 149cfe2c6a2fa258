package org.neboa.internal.report;

import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.knowm.xchart.CategoryChart;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.neboa.api.Column;
import org.neboa.api.Table;

/** A model's samples against the data, with a small chart for each column. */
public final class ColumnCharts {
  public static final int MOST = 36;
  public static final int SAMPLES = 5000;

  private static final int MOST_LABELS = 12;
  private static final int LONGEST_LABEL = 14;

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

  public static BufferedImage draw(Table data, Table samples, int column) {
    return ChartStyle.render(
        () ->
            data.schema().columns().get(column).hasStates()
                ? shares(data, samples, column)
                : histograms(data, samples, column));
  }

  private static XYChart histograms(Table data, Table samples, int column) {
    Axis axis = Axis.over(data, column);
    XYChart chart =
        ChartStyle.chart(
            ChartStyle.SMALL_WIDTH,
            ChartStyle.SMALL_HEIGHT,
            data.schema().names().get(column),
            "density");
    ChartStyle.labelTimes(chart, data.schema().columns().get(column));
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

  /** The data's commonest labels. */
  private static CategoryChart shares(Table data, Table samples, int column) {
    Column own = data.schema().columns().get(column);
    Map<String, Double> inData = shares(data, column);
    List<String> commonest =
        own.stateNames().stream()
            .sorted(Comparator.comparingDouble(label -> -inData.getOrDefault(label, 0.0)))
            .limit(MOST_LABELS)
            .toList();
    List<String> labels = own.stateNames().stream().filter(commonest::contains).toList();
    String title =
        own.name() + (own.states() > MOST_LABELS ? " (the commonest " + MOST_LABELS + ")" : "");
    CategoryChart chart =
        ShareChart.empty(ChartStyle.SMALL_WIDTH, ChartStyle.SMALL_HEIGHT, title, "share", labels);
    ShareChart.add(chart, "data", labels, heights(labels, inData), ChartStyle.DATA);
    ShareChart.add(
        chart, "samples", labels, heights(labels, shares(samples, column)), ChartStyle.MODEL);
    return chart;
  }

  private static List<Double> heights(List<String> labels, Map<String, Double> shares) {
    return labels.stream().map(label -> shares.getOrDefault(label, 0.0)).toList();
  }

  static String shortened(String label) {
    return label.length() > LONGEST_LABEL
        ? label.substring(0, LONGEST_LABEL - 1) + "\u2026"
        : label;
  }

  private static Map<String, Double> shares(Table rows, int column) {
    double each = 1.0 / rows.known(column).count();
    return rows.known(column)
        .mapToObj(rows.schema().columns().get(column)::spell)
        .collect(Collectors.toMap(label -> label, label -> each, Double::sum));
  }
}
