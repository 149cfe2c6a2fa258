package org.neboa.internal.verbs;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Explainer;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.tensor.Array;

/**
 * Each row's {@code log_density} and {@code kind}, with {@code low} and {@code high} for an
 * estimate, and then the columns of any options. One object answers one file or request.
 */
public final class ScoreVerb implements RowVerb {
  /** A cell is named only if it is at least this many nats less likely than the likeliest value. */
  private static final double LEAST_SURPRISE = 1;

  private final boolean withAnomalies;
  private final boolean withPercentiles;
  private final int explained;
  private final AnomalyVerb anomalies;

  /** Decided by the first batch, since every batch must have the same columns. */
  private @Nullable Boolean hasInterval;

  /**
   * @param withAnomalies adds the columns of {@link AnomalyVerb}. An invalid number then stops
   *     nothing: its row has probability 0, and to the other options it is a blank
   * @param explained how many of a row's surprising cells to name
   * @param rate the share of ordinary rows that are flagged, or in which a cell is named
   */
  public ScoreVerb(boolean withAnomalies, boolean withPercentiles, int explained, double rate) {
    this.withAnomalies = withAnomalies;
    this.withPercentiles = withPercentiles;
    this.explained = explained;
    this.anomalies = new AnomalyVerb(rate);
  }

  public static Scores scores(ModelContext model, Binding rows) {
    return model.run(scorer -> scorer.score(rows));
  }

  public static double[] percentiles(ModelContext model, Binding rows) {
    return model.run(scorer -> model.baseline().percentiles(scorer, rows));
  }

  public static Array surprises(ModelContext model, Binding rows) {
    Explainer explainer = explainer(model);
    return model.run(scorer -> scorer.surprises(rows, Optional.of(explainer)));
  }

  public static Explainer explainer(ModelContext model) {
    return model.as(
        Explainer.class, "cannot name surprising columns; families such as gmm and deep-nade can");
  }

  @Override
  public Input input() {
    return withAnomalies ? Input.ANY_NUMBERS : Input.STRICT;
  }

  @Override
  public Results answer(ModelContext model, Table given) {
    Binding rows = withAnomalies ? Binding.of(model.schema(), given) : model.bind(given);
    Scores scores = scores(model, rows);
    Results results =
        new Results(rows.rows()).numbers("log_density", scores::logDensity).kinds(scores::kind);
    hasInterval = requireNonNullElse(hasInterval, scores.error().high() > 0);
    if (hasInterval) {
      results.numbers("low", row -> scores.logDensity(row) + scores.error().low());
      results.numbers("high", row -> scores.logDensity(row) + scores.error().high());
    }
    if (withPercentiles) {
      double[] percentiles = percentiles(model, rows);
      results.numbers("percentile", row -> percentiles[row]);
    }
    if (explained > 0) {
      addSurprises(results, model, rows);
    }
    return withAnomalies ? anomalies.addTo(results, model, rows.all()) : results;
  }

  /** For each rank, a column of the surprising cell's name and another of its nats. */
  private void addSurprises(Results results, ModelContext model, Binding rows) {
    int width = model.schema().width();
    Array nats = surprises(model, rows);
    double[] notable = model.baseline().notableSurprises(anomalies.rate(), width);
    double[] unnamed = nats.toDoubles();
    Arrays.setAll(
        unnamed,
        cell ->
            unnamed[cell] >= Math.max(LEAST_SURPRISE, notable[cell % width]) ? unnamed[cell] : 0);
    for (int rank = 1; rank <= Math.min(explained, width); rank++) {
      String name = "surprise_" + rank;
      results.labels(name, row -> takeLargest(unnamed, row * width, width), model.schema().names());
      results.numbers(
          name + "_nats",
          row -> {
            double column = results.value(name, row);
            return Double.isNaN(column) ? column : nats.get(row * width + (int) column);
          });
    }
  }

  /** Sets a row's largest cell to 0, and gives its column, or NaN if all are 0 already. */
  private static double takeLargest(double[] cells, int first, int width) {
    int best = first;
    for (int cell = first + 1; cell < first + width; cell++) {
      best = cells[cell] > cells[best] ? cell : best;
    }
    double column = cells[best] > 0 ? best - first : Double.NaN;
    cells[best] = 0;
    return column;
  }
}
