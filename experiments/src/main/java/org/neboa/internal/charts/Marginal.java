package org.neboa.internal.charts;

import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.BlanksException;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;

/**
 * A model's density over a few of its columns.
 *
 * @param name for the legend
 */
public record Marginal(String name, Function<double[][], double[]> densities) {
  private static final int SAMPLES = 10_000;

  /** Exact if the other columns can be left blank; else smoothed from samples. */
  public static Marginal of(FittedModel model, int[] columns, Neboa neboa) {
    Schema schema = model.schema();
    Snapshot snapshot = model.model().snapshot();
    String family = snapshot.children().stream().findFirst().orElse(snapshot).family();
    if (columns.length == schema.width()
        || neboa.family(family).withAnyBlanks().contains(BlanksException.Task.SCORE)) {
      return new Marginal(
          family, points -> densities(model.model(), widened(points, columns, schema), neboa));
    }
    Model smoothed =
        neboa
            .family("kde")
            .estimator(Settings.defaults())
            .fit(model.sample(SAMPLES).selectColumns(columns), new FitContext(neboa.engine(), 0));
    return new Marginal(
        family + " (smoothed samples)",
        points -> densities(smoothed, Table.of(smoothed.schema(), points), neboa));
  }

  private static double[] densities(Model model, Table rows, Neboa neboa) {
    return Arrays.stream(model.score(rows, neboa.engine()).logDensities()).map(Math::exp).toArray();
  }

  private static Table widened(double[][] points, int[] columns, Schema schema) {
    Table.Builder rows = new Table.Builder(schema, points.length);
    for (double[] point : points) {
      double[] row = new double[schema.width()];
      Arrays.fill(row, Double.NaN);
      IntStream.range(0, columns.length).forEach(i -> row[columns[i]] = point[i]);
      rows.add(row);
    }
    return rows.build();
  }
}
