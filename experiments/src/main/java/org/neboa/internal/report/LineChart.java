package org.neboa.internal.report;

import java.awt.Color;
import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.markers.Marker;
import org.knowm.xchart.style.markers.SeriesMarkers;
import org.neboa.api.tensor.Array;

/** A small chart of a few named lines. */
public final class LineChart {
  private static final List<Color> COLOURS =
      List.of(ChartStyle.MODEL, new Color(0x1d4ed8), new Color(0x15803d), new Color(0x64748b));

  /** Shapes tell the lines apart in black and white. */
  private static final List<Marker> MARKERS =
      List.of(
          SeriesMarkers.CIRCLE,
          SeriesMarkers.SQUARE,
          SeriesMarkers.TRIANGLE_UP,
          SeriesMarkers.DIAMOND);

  private static final int MOST_MARKED = 30;

  private record Line(String name, Array x, Array y) {}

  private final String xTitle;
  private final String yTitle;
  private final List<Line> lines = new ArrayList<>();
  private boolean logarithmic;

  public LineChart(String xTitle, String yTitle) {
    this.xTitle = xTitle;
    this.yTitle = yTitle;
  }

  public LineChart logarithmicX() {
    logarithmic = true;
    return this;
  }

  /** Points that are not finite are left out. */
  public LineChart line(String name, List<? extends Number> x, List<Double> y) {
    int[] finite = IntStream.range(0, y.size()).filter(i -> Double.isFinite(y.get(i))).toArray();
    if (finite.length > 0) {
      double[] xs = Arrays.stream(finite).mapToDouble(i -> x.get(i).doubleValue()).toArray();
      double[] ys = Arrays.stream(finite).mapToDouble(y::get).toArray();
      lines.add(new Line(name, Array.vector(xs), Array.vector(ys)));
    }
    return this;
  }

  /** A line over 1, 2, 3... */
  public LineChart line(String name, List<Double> y) {
    return line(name, IntStream.rangeClosed(1, y.size()).boxed().toList(), y);
  }

  public BufferedImage draw() {
    return ChartStyle.render(this::chart);
  }

  private XYChart chart() {
    XYChart chart =
        ChartStyle.chart(ChartStyle.SMALL_WIDTH, ChartStyle.SMALL_HEIGHT, xTitle, yTitle);
    chart.getStyler().setMarkerSize(6);

    chart.getStyler().setXAxisLogarithmic(logarithmic);
    if (!logarithmic) {
      // Epochs and columns are whole. With labels of our own, a logarithmic axis would get linear
      // ticks.
      chart
          .getStyler()
          .setxAxisTickLabelsFormattingFunction(
              x -> Math.abs(x - Math.rint(x)) < 1e-6 ? Long.toString(Math.round(x)) : " ");
    }
    for (int i = 0; i < lines.size(); i++) {
      Line line = lines.get(i);
      Color colour = COLOURS.get(i % COLOURS.size());
      boolean crowded = line.x().shape().size() > MOST_MARKED;
      ChartStyle.line(chart, line.name(), line.x().toDoubles(), line.y().toDoubles(), colour)
          .setMarker(crowded ? SeriesMarkers.NONE : MARKERS.get(i % MARKERS.size()))
          .setMarkerColor(colour);
    }
    lines.stream().findFirst().ifPresent(line -> addHiddenPoint(chart, line));
    return chart;
  }

  /** The library puts a tick at every value if they are evenly spaced, and round ones otherwise. */
  private static void addHiddenPoint(XYChart chart, Line line) {
    XYSeries point = chart.addSeries("hidden", inside(line.x()), inside(line.y()));
    point.setMarker(SeriesMarkers.NONE).setShowInLegend(false);
  }

  private static double[] inside(Array values) {
    DoubleSummaryStatistics range = Arrays.stream(values.toDoubles()).summaryStatistics();
    return new double[] {range.getMin() + (range.getMax() - range.getMin()) / Math.PI};
  }
}
