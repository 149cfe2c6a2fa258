package org.neboa.internal.report;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.font.FontRenderContext;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.Locale;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.internal.chartpart.Chart;
import org.knowm.xchart.style.AxesChartStyler;
import org.knowm.xchart.style.Styler;
import org.knowm.xchart.style.markers.SeriesMarkers;
import org.neboa.api.Column;
import org.neboa.api.NeboaException;

/** The look that all the charts share. */
final class ChartStyle {
  static final Color DATA = new Color(0x9fb3c8);
  static final Color MODEL = new Color(0xc2410c);
  private static final List<Color> LINES =
      List.of(
          MODEL,
          new Color(0x1d4ed8),
          new Color(0x15803d),
          new Color(0x64748b),
          new Color(0xa21caf),
          new Color(0x0e7490));

  /** The size of a chart that stays legible on a phone. */
  static final int SMALL_WIDTH = 400;

  static final int SMALL_HEIGHT = 310;
  static final int LABEL_DEGREES = 45;

  /** Pixels to a point, so that charts stay sharp in print. */
  private static final int ZOOM = 2;

  private static final Font TEXT = new Font(Font.SANS_SERIF, Font.PLAIN, 13);

  private ChartStyle() {}

  /** A chart over a column's numbers, whose axis is labelled with times if it holds those. */
  static XYChart chart(int width, int height, Column x, String yTitle) {
    XYChart chart = new XYChart(width, height);
    apply(chart, x.name(), yTitle);
    if (x.notation().time().isPresent()) {
      chart.getStyler().setXAxisLabelRotation(LABEL_DEGREES);
      chart.getStyler().setxAxisTickLabelsFormattingFunction(x.notation().time().get()::spell);
    }
    return chart;
  }

  static void apply(Chart<? extends AxesChartStyler, ?> chart, String xTitle, String yTitle) {
    // The library cannot lay out a blank title.
    chart.setXAxisTitle(xTitle.isBlank() ? "?" : xTitle);
    chart.setYAxisTitle(yTitle.isBlank() ? "?" : yTitle);
    AxesChartStyler style = chart.getStyler();
    style.setLocale(Locale.ROOT).setChartBackgroundColor(Color.WHITE);
    style.setPlotGridLinesVisible(false).setPlotBorderColor(Color.LIGHT_GRAY);
    style.setAxisTitleFont(TEXT).setAxisTickLabelsFont(TEXT.deriveFont(11f));
    style.setLegendFont(TEXT).setLegendBorderColor(Color.WHITE);
    style.setLegendPosition(Styler.LegendPosition.OutsideS);
    style.setLegendLayout(Styler.LegendLayout.Horizontal);
  }

  static BufferedImage render(Chart<?, ?> chart) {
    requireFonts();
    BufferedImage picture =
        new BufferedImage(
            ZOOM * chart.getWidth(), ZOOM * chart.getHeight(), BufferedImage.TYPE_INT_RGB);
    Graphics2D graphics = picture.createGraphics();
    graphics.scale(ZOOM, ZOOM);
    chart.paint(graphics, chart.getWidth(), chart.getHeight());
    graphics.dispose();
    return picture;
  }

  /** Lays out some text first, since each JDK reports missing fonts by a different exception. */
  private static void requireFonts() {
    try {
      TEXT.getStringBounds("0", new FontRenderContext(null, true, false));
    } catch (RuntimeException | LinkageError | InternalError noFonts) {
      String problem = "charts need fonts, which this Java cannot load";
      throw new NeboaException(problem + "; install fontconfig and a font such as DejaVu", noFonts);
    }
  }

  static void histogram(XYChart chart, String name, Axis axis, double[] heights) {
    XYSeries series = chart.addSeries(name, axis.edges(), heights);
    series.setXYSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.StepArea);
    series.setMarker(SeriesMarkers.NONE).setLineColor(DATA).setFillColor(DATA);
    chart.getStyler().setYAxisMin(0.0);
  }

  /** For the line of this number, from 0. */
  static Color colour(int line) {
    return LINES.get(line % LINES.size());
  }

  static XYSeries line(XYChart chart, String name, double[] x, double[] y, Color colour) {
    XYSeries series = chart.addSeries(name, x, y);
    series.setLineStyle(new BasicStroke(1.8f, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
    series.setMarker(SeriesMarkers.NONE).setLineColor(colour);
    return series;
  }
}
