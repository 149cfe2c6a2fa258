package org.neboa.internal.report;

import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.List;
import org.knowm.xchart.XYChart;
import org.neboa.api.CellDistribution;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.tensor.Named;

/** One column's distribution under some conditions. */
public final class DistributionChart {
  /** The axis is laid out over this many evenly spaced quantiles. */
  private static final int QUANTILES = 500;

  private static final int WIDTH = 640;
  private static final int HEIGHT = 400;

  private DistributionChart() {}

  public static BufferedImage draw(Column column, CellDistribution cell, List<String> conditions) {
    String title =
        column.name() + (conditions.isEmpty() ? "" : ", given " + String.join(" and ", conditions));
    return column.hasStates()
        ? new BarChart(
                title,
                "probability",
                column.stateNames(),
                Named.of("model", cell.probabilities(column.states())))
            .draw(WIDTH, HEIGHT, BarChart.MOST_BARS)
        : ChartStyle.render(() -> numbers(column, cell, title));
  }

  private static XYChart numbers(Column column, CellDistribution cell, String title) {
    double[][] quantiles = new double[QUANTILES][];
    Arrays.setAll(quantiles, i -> new double[] {cell.quantile((i + 0.5) / QUANTILES)});
    Axis axis = Axis.over(Table.of(Schema.of(column), quantiles), 0);
    double[] edges = axis.edges();
    double[] heights = new double[edges.length];
    Arrays.setAll(
        heights,
        i -> cell.probability(edges[i], Math.nextDown(edges[i] + axis.width())) / axis.width());
    XYChart chart = ChartStyle.chart(WIDTH, HEIGHT, column, "density");
    chart.setXAxisTitle(title.isBlank() ? "?" : title);
    chart.getStyler().setLegendVisible(false);
    ChartStyle.steps(chart, "model", edges, heights);
    return chart;
  }
}
