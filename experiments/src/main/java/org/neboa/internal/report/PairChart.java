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
import org.neboa.internal.quality.measures.Bins;
import org.neboa.internal.quality.measures.Distance;
import org.neboa.internal.quality.rows.Sample;

/** Where samples have too many or too few rows, over two columns at once. */
public final class PairChart {
  private static final Color TOO_FEW = new Color(0x1d4ed8);

  private PairChart() {}

  /** The two tables have the same two columns, with the same codes for the data's labels. */
  public static BufferedImage draw(Sample data, Sample samples) {
    Bins across = new Bins(data.column(0), data.cells(0));
    Bins up = new Bins(data.column(1), data.cells(1));
    Function<Sample, int[]> counted =
        rows -> Distance.pairCounts(across, across.of(rows.cells(0)), up, up.of(rows.cells(1)));
    int[] real = counted.apply(data);
    int[] drawn = counted.apply(samples);
    int[] filled = IntStream.range(0, real.length).filter(i -> real[i] + drawn[i] > 0).toArray();
    List<Integer> xs =
        Arrays.stream(filled).map(i -> i / up.count()).distinct().sorted().boxed().toList();
    List<Integer> ys =
        Arrays.stream(filled).map(i -> i % up.count()).distinct().sorted().boxed().toList();
    List<Number[]> cells = new ArrayList<>();
    double widest = 1;
    for (int i : filled) {
      double gap = 100.0 * drawn[i] / samples.rows() - 100.0 * real[i] / data.rows();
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
          ChartStyle.apply(chart, data.column(0).name(), data.column(1).name());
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

  private static List<String> names(Bins bins, List<Integer> used) {
    return used.stream().map(bins::name).map(ColumnCharts::shortened).toList();
  }
}
