package org.neboa.internal.report;

import java.awt.Color;
import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.knowm.xchart.HeatMapChart;
import org.knowm.xchart.style.Styler;
import org.neboa.api.Table;
import org.neboa.domain.internal.quality.ColumnBins;

/** Where samples have too many or too few rows, over two columns at once. */
final class PairChart {
  private static final Color TOO_FEW = new Color(0x1d4ed8);

  private PairChart() {}

  /** The two tables have the same two columns, with the same codes for the data's labels. */
  static BufferedImage draw(Table data, Table samples) {
    ColumnBins across = new ColumnBins(data, 0);
    ColumnBins up = new ColumnBins(data, 1);
    Function<Table, long[]> counted =
        rows -> ColumnBins.pairCounts(across, across.of(rows.column(0)), up, up.of(rows.column(1)));
    long[] real = counted.apply(data);
    long[] drawn = counted.apply(samples);
    int[] filled = IntStream.range(0, real.length).filter(i -> real[i] + drawn[i] > 0).toArray();
    List<Integer> xs =
        Arrays.stream(filled).map(i -> i / up.count()).distinct().sorted().boxed().toList();
    List<Integer> ys =
        Arrays.stream(filled).map(i -> i % up.count()).distinct().sorted().boxed().toList();
    List<Number[]> cells = new ArrayList<>();
    double widest = 1;
    for (int i : filled) {
      double gap = 100 * (double) drawn[i] / samples.rows() - 100 * (double) real[i] / data.rows();
      cells.add(new Number[] {xs.indexOf(i / up.count()), ys.indexOf(i % up.count()), gap});
      widest = Math.max(widest, Math.ceil(Math.abs(gap)));
    }
    double scale = widest;
    return ChartStyle.render(
        () -> {
          // Without a theme, a heat map has no axes and no legend.
          HeatMapChart chart =
              new HeatMapChart(
                  ChartStyle.SMALL_WIDTH, ChartStyle.SMALL_WIDTH, Styler.ChartTheme.XChart);
          ChartStyle.apply(chart, data.schema().names().get(0), data.schema().names().get(1));
          chart
              .getStyler()
              .setRangeColors(new Color[] {TOO_FEW, Color.WHITE, ChartStyle.MODEL})
              .setMin(-scale)
              .setMax(scale)
              .setXAxisLabelRotation(45)
              .setPlotContentSize(1)
              .setLegendPosition(Styler.LegendPosition.OutsideE)
              .setLegendLayout(Styler.LegendLayout.Vertical);
          chart.addSeries("gap", names(across, xs), names(up, ys), cells);
          return chart;
        });
  }

  private static List<String> names(ColumnBins bins, List<Integer> used) {
    return used.stream().map(bins::name).map(ChartStyle::shortened).toList();
  }
}
