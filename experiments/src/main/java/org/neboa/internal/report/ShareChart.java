package org.neboa.internal.report;

import java.awt.Color;
import java.awt.image.BufferedImage;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.knowm.xchart.CategoryChart;
import org.neboa.api.Shift;

/** Bars of shares, over labels or named bins. */
public final class ShareChart {
  static final int MOST_BARS = 20;

  private ShareChart() {}

  /** A batch beside the training rows, in their fullest bins. */
  public static BufferedImage draw(String title, List<Shift.Bin> bins) {
    Set<Shift.Bin> fullest =
        bins.stream()
            .filter(bin -> bin.before() + bin.now() > 0)
            .sorted(Comparator.comparingDouble(bin -> -Math.max(bin.before(), bin.now())))
            .limit(MOST_BARS)
            .collect(Collectors.toSet());
    List<Shift.Bin> shown = bins.stream().filter(fullest::contains).toList();
    List<String> names = shown.stream().map(Shift.Bin::name).toList();
    return ChartStyle.render(
        () -> {
          CategoryChart chart =
              empty(ChartStyle.SMALL_WIDTH, ChartStyle.SMALL_HEIGHT, title, "share", names);
          add(
              chart,
              "at the fit",
              names,
              shown.stream().map(Shift.Bin::before).toList(),
              ChartStyle.DATA);
          add(chart, "batch", names, shown.stream().map(Shift.Bin::now).toList(), ChartStyle.MODEL);
          return chart;
        });
  }

  static CategoryChart empty(
      int width, int height, String xTitle, String yTitle, List<String> labels) {
    CategoryChart chart = new CategoryChart(width, height);
    ChartStyle.apply(chart, xTitle, yTitle);
    int length = String.join("  ", labels.stream().map(ColumnCharts::shortened).toList()).length();
    chart.getStyler().setXAxisLabelRotation(length > 40 ? 45 : 0).setYAxisMin(0.0);
    return chart;
  }

  static void add(
      CategoryChart chart, String name, List<String> labels, List<Double> heights, Color colour) {
    chart
        .addSeries(name, labels.stream().map(ColumnCharts::shortened).toList(), heights)
        .setFillColor(colour);
  }
}
