package org.neboa.internal.report;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.BlanksException;
import org.neboa.api.Estimator;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;

/**
 * A model's density over a few of its columns.
 *
 * @param name for the legend
 * @param columns the places in the model's rows that a point's coordinates take
 */
public record Marginal(String name, Model model, List<Integer> columns, Engine engine) {
  private static final int SAMPLES = 10_000;

  /** Exact if the other columns can be left blank; else a kernel estimate from samples. */
  public static Marginal of(FittedModel model, int[] columns, Neboa neboa) {
    Snapshot snapshot = model.model().snapshot();
    List<Snapshot> parts = snapshot.children().isEmpty() ? List.of(snapshot) : snapshot.children();
    String family =
        parts.stream().map(Snapshot::family).distinct().collect(Collectors.joining(" + "));
    if (columns.length == model.schema().width()
        || parts.stream()
            .allMatch(
                part ->
                    neboa
                        .family(part.family())
                        .withAnyBlanks()
                        .contains(BlanksException.Task.SCORE))) {
      List<Integer> places = Arrays.stream(columns).boxed().toList();
      return new Marginal(family, model.model(), places, neboa.engine());
    }
    Table samples = model.sample(SAMPLES).alignedTo(model.schema()).selectColumns(columns);
    Estimator kde = neboa.family("kde").estimator(Settings.defaults());
    Model smoothed = kde.fit(samples, new FitContext(neboa.engine(), 0));
    List<Integer> all = IntStream.range(0, columns.length).boxed().toList();
    return new Marginal(family + " (smoothed samples)", smoothed, all, neboa.engine());
  }

  double[] densities(Stream<double[]> points) {
    Table.Builder rows = new Table.Builder(model.schema());
    for (double[] point : points.toList()) {
      double[] row = new double[model.schema().width()];
      Arrays.setAll(row, i -> columns.contains(i) ? point[columns.indexOf(i)] : Double.NaN);
      rows.add(row);
    }
    return Arrays.stream(model.score(rows.build(), engine).logDensities()).map(Math::exp).toArray();
  }
}
