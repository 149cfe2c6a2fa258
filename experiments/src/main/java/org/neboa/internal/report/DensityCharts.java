package org.neboa.internal.report;

import java.awt.Color;
import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.markers.SeriesMarkers;
import org.neboa.api.Column;
import org.neboa.api.Table;

/**
 * A density over the data of its one or two columns: a curve on a histogram, or contours on points.
 */
public record DensityCharts(Marginal marginal, Table data) {
  private static final int LARGE_WIDTH = 720;
  private static final int CURVE_POINTS = 800;
  private static final int GRID_POINTS = 120;
  private static final int MOST_DOTS = 3000;

  /** Each contour encloses this percentage of the mass in view. */
  private static final List<Integer> ENCLOSED = List.of(50, 80, 95);

  private static final List<Color> SHADES =
      List.of(new Color(0x7c2d12), new Color(0xea580c), new Color(0xfdba74));

  public BufferedImage draw(boolean large) {
    int width = large ? LARGE_WIDTH : ChartStyle.SMALL_WIDTH;
    int height = width * ChartStyle.SMALL_HEIGHT / ChartStyle.SMALL_WIDTH;
    return ChartStyle.render(
        () -> data.width() == 1 ? curve(width, height) : contours(width, height));
  }

  private XYChart curve(int width, int height) {
    Column column = data.schema().columns().get(0);
    Axis axis = Axis.over(data, 0);
    String yTitle = column.type() == Column.Type.REAL ? "density" : "probability";
    XYChart chart = ChartStyle.chart(width, height, column.name(), yTitle);
    ChartStyle.labelTimes(chart, column);
    ChartStyle.bars(chart, "data", axis, data.known(0).toArray());
    double[] x = axis.points(CURVE_POINTS, column);
    double[] heights = marginal.densities(Arrays.stream(x).mapToObj(at -> new double[] {at}));
    ChartStyle.line(chart, marginal.name(), x, heights, ChartStyle.MODEL);
    return chart;
  }

  private XYChart contours(int width, int height) {
    List<Column> columns = data.schema().columns();
    double[] x = Axis.over(data, 0).points(GRID_POINTS, columns.get(0));
    double[] y = Axis.over(data, 1).points(GRID_POINTS, columns.get(1));
    XYChart chart = ChartStyle.chart(width, height, columns.get(0).name(), columns.get(1).name());
    ChartStyle.labelTimes(chart, columns.get(0), columns.get(1));
    chart.getStyler().setMarkerSize(5);
    chart
        .getStyler()
        .setXAxisMin(x[0])
        .setXAxisMax(x[x.length - 1])
        .setYAxisMin(y[0])
        .setYAxisMax(y[y.length - 1]);
    IntStream complete = IntStream.range(0, data.rows()).filter(r -> data.firstBlank(r).isEmpty());
    Table dots = data.selectRows(complete.toArray()).spread(MOST_DOTS);
    if (dots.rows() > 0) {
      chart
          .addSeries("data", dots.column(0), dots.column(1))
          .setXYSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.Scatter)
          .setMarker(SeriesMarkers.CIRCLE)
          .setMarkerColor(ChartStyle.DATA);
    }
    Stream<double[]> grid =
        IntStream.range(0, x.length * y.length)
            .mapToObj(cell -> new double[] {x[cell / y.length], y[cell % y.length]});
    Contours contours = new Contours(x, y, marginal.densities(grid));
    for (int i = 0; i < ENCLOSED.size(); i++) {
      double[][] line = contours.enclosing(ENCLOSED.get(i) / 100.0);
      if (line[0].length > 0) {
        String name = (i == 0 ? marginal.name() + ": " : "") + ENCLOSED.get(i) + "%";
        ChartStyle.line(chart, name, line[0], line[1], SHADES.get(i));
      }
    }
    return chart;
  }
}
