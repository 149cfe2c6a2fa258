package org.neboa.internal.verbs;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Explainer;
import org.neboa.api.Interval;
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

  public ScoreVerb() {
    this(false, false, 0, AnomalyVerb.USUAL_RATE);
  }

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
    List<ResultColumn> last =
        withAnomalies ? anomalies.answer(model, rows.all()).columns() : List.of();
    List<ResultColumn> columns = columnsOf(scores(model, rows));
    if (withPercentiles) {
      columns.add(ResultColumn.numbers("percentile", percentiles(model, rows)));
    }
    if (explained > 0) {
      columns.addAll(mostSurprising(model, rows));
    }
    columns.addAll(last);
    return new Results(columns);
  }

  private List<ResultColumn> columnsOf(Scores scores) {
    double[] logs = scores.logDensities();
    Interval error = scores.error();
    List<ResultColumn> columns = new ArrayList<>();
    columns.add(ResultColumn.numbers("log_density", logs));
    columns.add(ResultColumn.kinds(logs.length, scores::kind));
    hasInterval = requireNonNullElse(hasInterval, error.high() > 0);
    if (hasInterval) {
      columns.add(
          ResultColumn.numbers("low", Results.values(logs.length, row -> logs[row] + error.low())));
      columns.add(
          ResultColumn.numbers(
              "high", Results.values(logs.length, row -> logs[row] + error.high())));
    }
    return columns;
  }

  /** For each rank, a column of the surprising cell's name and another of its nats. */
  private List<ResultColumn> mostSurprising(ModelContext model, Binding rows) {
    List<String> names = model.schema().names();
    int width = names.size();
    double[] left = surprises(model, rows).toDoubles();
    double[] notable = model.baseline().notableSurprises(anomalies.rate(), width);
    List<ResultColumn> columns = new ArrayList<>();
    for (int rank = 1; rank <= Math.min(explained, width); rank++) {
      double[] named = Results.values(rows.rows(), row -> Double.NaN);
      double[] nats = named.clone();
      for (int row = 0; row < named.length; row++) {
        for (int i = 0; i < width; i++) {
          double own = left[row * width + i];
          if (own >= Math.max(LEAST_SURPRISE, notable[i])
              && (Double.isNaN(nats[row]) || own > nats[row])) {
            named[row] = i;
            nats[row] = own;
          }
        }
        if (!Double.isNaN(named[row])) {
          left[row * width + (int) named[row]] = 0;
        }
      }
      columns.add(ResultColumn.labels("surprise_" + rank, named, names));
      columns.add(ResultColumn.numbers("surprise_" + rank + "_nats", nats));
    }
    return columns;
  }
}
