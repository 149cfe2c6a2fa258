package org.neboa.internal.report;

import static org.knowm.xchart.style.markers.SeriesMarkers.CIRCLE;
import static org.knowm.xchart.style.markers.SeriesMarkers.DIAMOND;
import static org.knowm.xchart.style.markers.SeriesMarkers.NONE;
import static org.knowm.xchart.style.markers.SeriesMarkers.SQUARE;
import static org.knowm.xchart.style.markers.SeriesMarkers.TRIANGLE_UP;

import com.google.common.primitives.Doubles;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.style.markers.Marker;

/** A small chart of a few named lines. */
public final class LineChart {

  /** Shapes tell the lines apart in black and white. */
  private static final List<Marker> MARKERS = List.of(CIRCLE, SQUARE, TRIANGLE_UP, DIAMOND);

  private static final int MOST_MARKED = 30;

  private final XYChart chart = new XYChart(ChartStyle.SMALL_WIDTH, ChartStyle.SMALL_HEIGHT);
  private int lines;

  public LineChart(String xTitle, String yTitle) {
    ChartStyle.apply(chart, xTitle, yTitle);
    // Epochs and columns are whole.
    Function<Double, String> wholeOnly =
        x -> Math.abs(x - Math.rint(x)) < 1e-6 ? Long.toString(Math.round(x)) : " ";
    chart.getStyler().setxAxisTickLabelsFormattingFunction(wholeOnly).setMarkerSize(6);
  }

  /** With labels of our own, a logarithmic axis would get linear ticks. */
  public LineChart logarithmicX() {
    chart.getStyler().setXAxisLogarithmic(true).setxAxisTickLabelsFormattingFunction(null);
    return this;
  }

  /** Points that are not finite are left out. */
  public LineChart line(String name, List<? extends Number> x, List<Double> y) {
    int[] finite = IntStream.range(0, y.size()).filter(i -> Double.isFinite(y.get(i))).toArray();
    if (finite.length == 0) {
      return this;
    }
    double[] xs = Arrays.stream(finite).mapToDouble(i -> x.get(i).doubleValue()).toArray();
    double[] ys = Arrays.stream(finite).mapToDouble(y::get).toArray();
    Color colour = ChartStyle.colour(lines);
    Marker marker = xs.length > MOST_MARKED ? NONE : MARKERS.get(lines % MARKERS.size());
    ChartStyle.line(chart, name, xs, ys, colour).setMarker(marker).setMarkerColor(colour);
    if (lines++ == 0) {
      // The library puts a tick at every value if they are evenly spaced, and round ones otherwise.
      chart.addSeries("hidden", inside(xs), inside(ys)).setMarker(NONE).setShowInLegend(false);
    }
    return this;
  }

  /** A line over 1, 2, 3... */
  public LineChart line(String name, List<Double> y) {
    return line(name, IntStream.rangeClosed(1, y.size()).boxed().toList(), y);
  }

  public BufferedImage draw() {
    return ChartStyle.render(chart);
  }

  private static double[] inside(double[] values) {
    double least = Doubles.min(values);
    return new double[] {least + (Doubles.max(values) - least) / Math.PI};
  }
}
