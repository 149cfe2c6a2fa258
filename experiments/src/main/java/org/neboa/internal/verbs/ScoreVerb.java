package org.neboa.internal.verbs;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Anomaly;
import org.neboa.api.Explainer;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.tensor.Array;
import org.neboa.domain.internal.monitoring.AnomalyDetector;

/** How usual each row is, by the chosen measures. One object answers one file or request. */
public final class ScoreVerb implements RowVerb {
  public static final double USUAL_RATE = 0.01;
  private static final String RATE = "the false-alarm rate";

  /** A cell is named only if it is at least this many nats less likely than the likeliest value. */
  private static final double LEAST_SURPRISE = 1;

  private final boolean density;
  private final boolean percentile;
  private final int explained;
  private final boolean anomaly;
  private final double rate;

  /** Decided by the first batch, since every batch must have the same columns. */
  private @Nullable Boolean hasInterval;

  /**
   * @param density gives {@code log_density}, {@code kind} and, for an estimate, its interval
   * @param explained how many of a row's surprising cells to name
   * @param anomaly with it, an invalid number gives its row probability 0, and is otherwise a blank
   * @param rate the share of ordinary rows that are flagged, or in which a cell is named
   */
  public ScoreVerb(
      boolean density, boolean percentile, int explained, boolean anomaly, double rate) {
    this.density = density;
    this.percentile = percentile;
    this.explained = explained;
    this.anomaly = anomaly;
    this.rate = ModelContext.requireShare(rate, RATE);
  }

  public static double[] percentiles(ModelContext model, Binding rows) {
    return model.run(scorer -> model.baseline().percentiles(scorer, rows));
  }

  public static Array surprises(ModelContext model, Binding rows) {
    Explainer explainer = explainer(model);
    return model.run(
        scorer ->
            scorer.surprises(model.baseline().movedBack(scorer, rows), Optional.of(explainer)));
  }

  public static Explainer explainer(ModelContext model) {
    return model.as(
        Explainer.class, "cannot name surprising columns; families such as gmm and deep-nade can");
  }

  public static List<Anomaly> anomalies(ModelContext model, Binding rows, double rate) {
    ModelContext.requireShare(rate, RATE);
    return model.run(
        scorer -> new AnomalyDetector(model.baseline(), scorer, model.unknown()).find(rows, rate));
  }

  @Override
  public Input input() {
    return anomaly ? Input.ANY_CELLS : Input.STRICT;
  }

  @Override
  public Results answer(ModelContext model, Table asked) {
    Table given = model.withPasts(asked);
    Binding rows = anomaly ? Binding.ofAnyCells(model.schema(), given) : model.bind(given);
    Results results = new Results(rows.rows());
    if (density) {
      Scores scores = model.run(scorer -> anomaly ? scorer.scoreAny(rows) : scorer.score(rows));
      results.numbers("log_density", scores::logDensity).kinds(scores::kind);
      if (model.schema().inputs().length > 0) {
        results.add("conditional", row -> 1, yes -> true);
      }
      hasInterval =
          requireNonNullElse(hasInterval, scores.error().high() > 0 || scores.hasStdErrors());
      if (hasInterval) {
        results.numbers("low", row -> scores.interval(row).low());
        results.numbers("high", row -> scores.interval(row).high());
      }
    }
    if (percentile) {
      double[] percentiles = percentiles(model, rows);
      results.numbers("percentile", row -> percentiles[row]);
    }
    if (explained > 0) {
      addSurprises(results, model, rows);
    }
    return anomaly ? withAnomalies(results, anomalies(model, rows, rate)) : results;
  }

  private static Results withAnomalies(Results results, List<Anomaly> found) {
    IntToDoubleFunction ifFlagged = row -> found.get(row).flagged() ? row : Double.NaN;
    return results
        .numbers("anomaly_score", row -> found.get(row).score())
        .numbers("p_value", row -> found.get(row).pValue())
        .add("flagged", row -> found.get(row).flagged() ? 1 : 0, flag -> flag == 1)
        .labels("column", ifFlagged, Lists.transform(found, own -> own.column().orElse("")))
        .labels("expected", ifFlagged, Lists.transform(found, own -> own.expected().orElse("")));
  }

  /** For each rank, a column of the surprising cell's name and another of its nats. */
  private void addSurprises(Results results, ModelContext model, Binding rows) {
    List<String> names = model.schema().names();
    int width = names.size();
    Array nats = surprises(model, rows);
    IntFunction<double[]> notable = model.baseline().notableSurprises(rate, rows);
    double[] unnamed = nats.toDoubles();
    Arrays.setAll(
        unnamed,
        cell ->
            unnamed[cell] >= Math.max(LEAST_SURPRISE, notable.apply(cell / width)[cell % width])
                ? unnamed[cell]
                : 0);
    for (int rank = 1; rank <= Math.min(explained, width); rank++) {
      String name = "surprise_" + rank;
      int[] cells = new int[rows.rows()];
      Arrays.setAll(cells, row -> takeLargest(unnamed, row * width, width));
      results.labels(name, row -> cells[row] < 0 ? Double.NaN : cells[row] % width, names);
      results.numbers(name + "_nats", row -> cells[row] < 0 ? Double.NaN : nats.get(cells[row]));
    }
  }

  /** Sets a row's largest cell to 0, and gives its index, or -1 if all are 0 already. */
  private static int takeLargest(double[] cells, int first, int width) {
    int best = first;
    for (int cell = first + 1; cell < first + width; cell++) {
      best = cells[cell] > cells[best] ? cell : best;
    }
    int found = cells[best] > 0 ? best : -1;
    cells[best] = 0;
    return found;
  }
}
