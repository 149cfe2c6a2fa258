package org.neboa.internal.report;

import static org.neboa.internal.report.ChartStyle.SMALL_HEIGHT;
import static org.neboa.internal.report.ChartStyle.SMALL_WIDTH;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.knowm.xchart.CategoryChart;
import org.knowm.xchart.HeatMapChart;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.HeatMapStyler;
import org.knowm.xchart.style.Styler;
import org.neboa.api.CellDistribution;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.quality.ColumnBins;

/** Charts of columns: samples against the data, or what a model says of one column. */
public final class ColumnCharts {
  public static final int MOST = 36;
  public static final int SAMPLES = 5000;
  static final int MOST_BARS = 20;

  private static final int MOST_LABELS = 12;
  private static final int LONGEST_LABEL = 14;
  private static final Color TOO_FEW = new Color(0x1d4ed8);

  private static final int WIDTH = 640;
  private static final int HEIGHT = 400;

  private ColumnCharts() {}

  /** A small chart for each column. The two tables have the same columns in the same order. */
  public static BufferedImage sheet(Table data, Table samples) {
    int across = (int) Math.ceil(Math.sqrt(data.width()));
    int down = (data.width() - 1) / across + 1;
    List<BufferedImage> charts =
        IntStream.range(0, data.width()).mapToObj(i -> column(data, samples, i)).toList();
    int width = charts.get(0).getWidth();
    int height = charts.get(0).getHeight();
    BufferedImage sheet = new BufferedImage(across * width, down * height, charts.get(0).getType());
    Graphics2D graphics = sheet.createGraphics();
    graphics.fillRect(0, 0, sheet.getWidth(), sheet.getHeight());
    for (int i = 0; i < data.width(); i++) {
      graphics.drawImage(charts.get(i), i % across * width, i / across * height, null);
    }
    graphics.dispose();
    return sheet;
  }

  static BufferedImage column(Table data, Table samples, int index) {
    Column column = data.schema().columns().get(index);
    if (column.hasStates()) {
      List<String> labels = column.stateNames();
      String ending = labels.size() > MOST_LABELS ? " (the commonest " + MOST_LABELS + ")" : "";
      Named<double[]> shares =
          Named.of("data", data).with("samples", samples).map(rows -> shares(rows, index, labels));
      return shares(column.name() + ending, labels, shares, MOST_LABELS);
    }
    Axis axis = Axis.over(data, index);
    XYChart chart = ChartStyle.chart(SMALL_WIDTH, SMALL_HEIGHT, column, "density");
    // The ticks fall on bins' edges, which XChart would write with all their digits.
    int decimals = (int) Math.ceil(-Math.log10(axis.width())) + 1;
    String pattern =
        Math.abs(decimals) > 6 ? "0.###E0" : decimals > 0 ? "0." + "#".repeat(decimals) : "0";
    chart.getStyler().setXAxisLabelRotation(ChartStyle.LABEL_DEGREES);
    chart.getStyler().setXAxisDecimalPattern(pattern);
    ChartStyle.histogram(chart, "data", axis, axis.densities(data, index));
    ChartStyle.line(
            chart, "samples", axis.edges(), axis.densities(samples, index), ChartStyle.MODEL)
        .setXYSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.Step);
    return ChartStyle.render(chart);
  }

  static BufferedImage shares(String title, List<String> labels, Named<double[]> series, int most) {
    CategoryChart chart = new CategoryChart(SMALL_WIDTH, SMALL_HEIGHT);
    ChartStyle.apply(chart, title, "share");
    return bars(chart, labels, series, most);
  }

  private static double[] shares(Table rows, int index, List<String> labels) {
    Column column = rows.schema().columns().get(index);
    Multiset<String> all = HashMultiset.create(rows.known(index).mapToObj(column::spell).toList());
    double total = Math.max(1, all.size());
    return labels.stream().mapToDouble(label -> all.count(label) / total).toArray();
  }

  /** One column's distribution under some conditions. */
  public static BufferedImage distribution(
      Column column, CellDistribution cell, List<String> given) {
    String title =
        column.name() + (given.isEmpty() ? "" : ", given " + String.join(" and ", given));
    if (column.hasStates()) {
      CategoryChart chart = new CategoryChart(WIDTH, HEIGHT);
      ChartStyle.apply(chart, title, "probability");
      Named<double[]> heights = Named.of("model", cell.probabilities(column.states()));
      return bars(chart, column.stateNames(), heights, MOST_BARS);
    }
    int count = 500;
    Table.Cells quantiles = (i, only) -> cell.quantile((i + 0.5) / count);
    Axis axis = Axis.over(Table.computed(Schema.of(column), count, quantiles), 0);
    DoubleUnaryOperator density =
        edge -> cell.probability(edge, Math.nextDown(edge + axis.width())) / axis.width();
    XYChart chart = ChartStyle.chart(WIDTH, HEIGHT, column, "density");
    ChartStyle.apply(chart, title, "density");
    chart.getStyler().setLegendVisible(false);
    ChartStyle.histogram(chart, "model", axis, Arrays.stream(axis.edges()).map(density).toArray());
    return ChartStyle.render(chart);
  }

  /** One series sorted by height, or two side by side, over the labels with the tallest bars. */
  private static BufferedImage bars(
      CategoryChart chart, List<String> labels, Named<double[]> series, int most) {
    List<double[]> all = series.values();
    ToDoubleFunction<Integer> depth = i -> -Math.max(all.get(0)[i], all.get(all.size() - 1)[i]);
    Stream<Integer> tallest =
        IntStream.range(0, labels.size()).boxed().sorted(Comparator.comparingDouble(depth));
    List<Integer> shown =
        (all.size() > 1 ? tallest.limit(most).sorted() : tallest.limit(most)).toList();
    List<String> names = shortened(shown, labels::get);
    int rotation = String.join("  ", names).length() > 40 ? ChartStyle.LABEL_DEGREES : 0;
    chart.getStyler().setXAxisLabelRotation(rotation).setYAxisMin(0.0);
    chart.getStyler().setLegendVisible(all.size() > 1);
    for (String name : series.names()) {
      Color colour = chart.getSeriesMap().isEmpty() ? ChartStyle.DATA : ChartStyle.MODEL;
      List<Double> heights = shown.stream().map(i -> series.get(name)[i]).toList();
      chart.addSeries(name, names, heights).setFillColor(colour);
    }
    return ChartStyle.render(chart);
  }

  /**
   * Where samples have too many or too few rows. The two tables have the same two columns, with the
   * same codes for the data's labels.
   */
  static BufferedImage pair(Table data, Table samples) {
    ColumnBins across = new ColumnBins(data, 0);
    ColumnBins up = new ColumnBins(data, 1);
    Function<Table, long[]> counted =
        rows -> ColumnBins.pairCounts(across, across.of(rows.column(0)), up, up.of(rows.column(1)));
    long[] real = counted.apply(data);
    long[] drawn = counted.apply(samples);
    List<Integer> filled =
        IntStream.range(0, real.length).filter(i -> real[i] + drawn[i] > 0).boxed().toList();
    List<Integer> xs = filled.stream().map(i -> i / up.count()).distinct().sorted().toList();
    List<Integer> ys = filled.stream().map(i -> i % up.count()).distinct().sorted().toList();
    List<Number[]> cells = new ArrayList<>();
    double widest = 1;
    for (int i : filled) {
      double gap = 100 * (double) drawn[i] / samples.rows() - 100 * (double) real[i] / data.rows();
      cells.add(new Number[] {xs.indexOf(i / up.count()), ys.indexOf(i % up.count()), gap});
      widest = Math.max(widest, Math.ceil(Math.abs(gap)));
    }
    // Without a theme, a heat map has no axes and no legend.
    HeatMapChart chart = new HeatMapChart(SMALL_WIDTH, SMALL_WIDTH, Styler.ChartTheme.XChart);
    ChartStyle.apply(chart, data.schema().names().get(0), data.schema().names().get(1));
    HeatMapStyler style = chart.getStyler().setMin(-widest).setMax(widest);
    style.setRangeColors(new Color[] {TOO_FEW, Color.WHITE, ChartStyle.MODEL});
    style.setXAxisLabelRotation(ChartStyle.LABEL_DEGREES).setPlotContentSize(1);
    style.setLegendPosition(Styler.LegendPosition.OutsideE);
    style.setLegendLayout(Styler.LegendLayout.Vertical);
    chart.addSeries("gap", shortened(xs, across::name), shortened(ys, up::name), cells);
    return ChartStyle.render(chart);
  }

  private static List<String> shortened(List<Integer> used, Function<Integer, String> label) {
    return used.stream().map(i -> Ascii.truncate(label.apply(i), LONGEST_LABEL, "\u2026")).toList();
  }
}
