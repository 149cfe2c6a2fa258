package org.neboa.internal.report;

import com.google.common.primitives.Ints;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.XYStyler;
import org.knowm.xchart.style.markers.SeriesMarkers;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Column;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.TimeFormat;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.evaluation.Contours;

/**
 * A density over the data of its one or two columns: a curve on a histogram, or contours on points.
 * A point's coordinates take these {@code places} in the model's rows.
 */
public record DensityChart(
    String name, Model model, List<Integer> places, Table data, Engine engine) {
  private static final int SAMPLES = 10_000;
  private static final int LARGE_WIDTH = 720;
  private static final int CURVE_POINTS = 800;
  private static final int GRID_POINTS = 120;
  private static final int MOST_DOTS = 3000;

  /** Each contour encloses this percentage of the mass in view. */
  private static final List<Integer> ENCLOSED = List.of(50, 80, 95);

  private static final List<Color> SHADES =
      List.of(new Color(0x7c2d12), new Color(0xea580c), new Color(0xfdba74));

  public static boolean canDraw(Schema data) {
    return data.width() <= 2 && data.columns().stream().noneMatch(Column::hasStates);
  }

  /** Exact if the model's other columns can be left blank; else a kernel estimate from samples. */
  public static DensityChart of(FittedModel model, int[] columns, Table data, Neboa neboa) {
    Inputs.refuseSample(model.schema());
    Sequences.refuse(model.model(), "a plot");
    Snapshot snapshot = model.model().snapshot();
    List<Snapshot> parts = snapshot.children().isEmpty() ? List.of(snapshot) : snapshot.children();
    String family = String.join(" + ", parts.stream().map(Snapshot::family).distinct().toList());
    Engine engine = neboa.engine();
    DensityChart exact =
        new DensityChart(family, model.model(), Ints.asList(columns), data, engine);
    if (model.model().canScore(exact.rows(1, (point, axis) -> 0), engine)) {
      return exact;
    }
    Table samples = model.sample(SAMPLES).alignedTo(model.schema()).selectColumns(columns);
    Model smoothed =
        neboa.family("kde").estimator(Settings.defaults()).fit(samples, new FitContext(engine, 0));
    List<Integer> all = IntStream.range(0, columns.length).boxed().toList();
    return new DensityChart(family + " (smoothed samples)", smoothed, all, data, engine);
  }

  public DensityChart named(String other) {
    return new DensityChart(other, model, places, data, engine);
  }

  /** Several models' densities over the first one's data, each in its own colour. */
  public static BufferedImage overlay(List<DensityChart> all, boolean large) {
    int width = large ? LARGE_WIDTH : ChartStyle.SMALL_WIDTH;
    int height = width * ChartStyle.SMALL_HEIGHT / ChartStyle.SMALL_WIDTH;
    Table data = all.get(0).data;
    return ChartStyle.render(
        data.width() == 1 ? curves(all, data, width, height) : contours(all, data, width, height));
  }

  private static XYChart curves(List<DensityChart> all, Table data, int width, int height) {
    Column column = data.schema().columns().get(0);
    Axis axis = Axis.over(data, 0);
    String yTitle = column.type() == Column.Type.REAL ? "density" : "probability";
    XYChart chart = ChartStyle.chart(width, height, column, yTitle);
    ChartStyle.histogram(chart, "data", axis, axis.densities(data, 0));
    double[] x = axis.points(CURVE_POINTS, column);
    for (int k = 0; k < all.size(); k++) {
      double[] y = all.get(k).densities(x.length, (point, first) -> x[point]);
      ChartStyle.line(chart, all.get(k).name, x, y, ChartStyle.colour(k));
    }
    return chart;
  }

  private static XYChart contours(List<DensityChart> all, Table data, int width, int height) {
    List<Column> columns = data.schema().columns();
    double[] x = Axis.over(data, 0).points(GRID_POINTS, columns.get(0));
    double[] y = Axis.over(data, 1).points(GRID_POINTS, columns.get(1));
    XYChart chart = ChartStyle.chart(width, height, columns.get(0), columns.get(1).name());
    XYStyler style = chart.getStyler();
    style.setXAxisMin(x[0]).setXAxisMax(x[x.length - 1]);
    style.setYAxisMin(y[0]).setYAxisMax(y[y.length - 1]).setMarkerSize(5);
    Optional<TimeFormat> times = columns.get(1).notation().time();
    times.ifPresent(time -> style.setyAxisTickLabelsFormattingFunction(time::spell));
    IntStream complete = IntStream.range(0, data.rows()).filter(r -> data.firstBlank(r).isEmpty());
    Table dots = data.selectRows(complete.toArray()).spread(MOST_DOTS);
    if (dots.rows() > 0) {
      XYSeries series = chart.addSeries("data", dots.column(0), dots.column(1));
      series.setXYSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.Scatter);
      series.setMarker(SeriesMarkers.CIRCLE).setMarkerColor(ChartStyle.DATA);
    }
    Table.Cells grid = (point, axis) -> axis == 0 ? x[point / y.length] : y[point % y.length];
    for (int k = 0; k < all.size(); k++) {
      String name = all.get(k).name;
      Contours contours = new Contours(x, y, all.get(k).densities(x.length * y.length, grid));
      for (int i = 0; i < ENCLOSED.size(); i++) {
        double[][] line = contours.enclosing(ENCLOSED.get(i) / 100.0);
        if (line[0].length > 0 && all.size() == 1) {
          String legend = (i == 0 ? name + ": " : "") + ENCLOSED.get(i) + "%";
          ChartStyle.line(chart, legend, line[0], line[1], SHADES.get(i));
        } else if (line[0].length > 0) {
          // Each series needs a name of its own.
          ChartStyle.line(chart, name + " ".repeat(i), line[0], line[1], ChartStyle.colour(k))
              .setShowInLegend(i == 0);
        }
      }
    }
    return chart;
  }

  private double[] densities(int count, Table.Cells points) {
    double[] logs = model.score(rows(count, points), engine).logDensities();
    return Arrays.stream(logs).map(Math::exp).toArray();
  }

  private Table rows(int count, Table.Cells points) {
    Table.Cells cells =
        (row, i) -> places.contains(i) ? points.get(row, places.indexOf(i)) : Double.NaN;
    return Table.computed(model.schema(), count, cells);
  }
}
