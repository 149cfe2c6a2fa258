package org.neboa.internal.report;

import java.awt.Color;
import java.awt.image.BufferedImage;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.knowm.xchart.CategoryChart;
import org.neboa.api.tensor.Named;

/**
 * Bars over labels, for one series or for two side by side.
 *
 * @param series each one's height at every label, by its name
 */
record BarChart(String title, String unit, List<String> labels, Named<double[]> series) {
  static final int MOST_BARS = 20;

  /** Only the labels with the tallest bars are drawn. One series alone is sorted by height. */
  BufferedImage draw(int width, int height, int most) {
    List<double[]> all = series.values();
    Stream<Integer> tallest =
        IntStream.range(0, labels.size())
            .boxed()
            .sorted(
                Comparator.comparingDouble(
                    i -> -Math.max(all.get(0)[i], all.get(all.size() - 1)[i])))
            .limit(most);
    List<Integer> shown = (all.size() > 1 ? tallest.sorted() : tallest).toList();
    List<String> names = shown.stream().map(labels::get).map(ChartStyle::shortened).toList();
    return ChartStyle.render(
        () -> {
          CategoryChart chart = new CategoryChart(width, height);
          ChartStyle.apply(chart, title, unit);
          chart
              .getStyler()
              .setXAxisLabelRotation(String.join("  ", names).length() > 40 ? 45 : 0)
              .setYAxisMin(0.0)
              .setLegendVisible(all.size() > 1);
          for (String name : series.names()) {
            Color colour = chart.getSeriesMap().isEmpty() ? ChartStyle.DATA : ChartStyle.MODEL;
            chart
                .addSeries(name, names, shown.stream().map(i -> series.get(name)[i]).toList())
                .setFillColor(colour);
          }
          return chart;
        });
  }
}
