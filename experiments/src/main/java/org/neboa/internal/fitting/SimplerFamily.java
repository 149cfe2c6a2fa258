package org.neboa.internal.fitting;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Evaluation;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.domain.Split;

/**
 * Finds by cross-validation whether a classical family fits a small table better than a network
 * does.
 */
public final class SimplerFamily {
  private static final int LEAST_ROWS = 8;
  private static final int MOST_ROWS = 2000;
  private static final int FOLDS = 4;

  /** Further folds are fitted only to reach this many held-out rows. */
  private static final int ENOUGH = 100;

  private SimplerFamily() {}

  /**
   * {@code gmm} for numbers or {@code bayes-net} for labels, if it is ahead by two standard errors.
   */
  public static Optional<String> betterThan(
      Family usual,
      Function<String, Family> families,
      Table rows,
      FitContext context,
      Progress progress) {
    List<Column> columns = rows.schema().columns();
    boolean labels =
        columns.stream()
            .allMatch(column -> column.hasStates() && column.states() <= Column.MAX_LABELS);
    boolean numbers =
        columns.stream()
            .allMatch(column -> !column.hasStates() && column.notation().time().isEmpty());
    // Neither family draws blanks.
    if (!(labels || numbers)
        || rows.hasBlanks()
        || rows.rows() < LEAST_ROWS
        || rows.rows() > MOST_ROWS) {
      return Optional.empty();
    }
    Family simpler = families.apply(labels ? "bayes-net" : "gmm");
    List<Split> folds = Split.folds(rows, FOLDS, context.seed());
    int needed = Math.min(FOLDS, (ENOUGH - 1) / (rows.rows() / FOLDS) + 1);
    DoubleStream.Builder leads = DoubleStream.builder();
    try (Progress.Task task = progress.begin("Choosing a family", needed)) {
      for (Split fold : folds.subList(0, needed)) {
        double[] ofSimpler = scores(simpler, fold, context);
        double[] ofUsual = scores(usual, fold, context);
        IntStream.range(0, ofUsual.length).forEach(r -> leads.add(ofSimpler[r] - ofUsual[r]));
        task.advance(1);
      }
    } catch (InputException cannotFit) {
      return Optional.empty();
    }
    Evaluation lead = new Scores(leads.build().toArray(), Kind.EXACT).evaluation();
    return Optional.of(simpler.name())
        .filter(name -> lead.meanLogDensity() > 2 * lead.stdError().orElse(0));
  }

  private static double[] scores(Family family, Split fold, FitContext context) {
    return family
        .estimator(Settings.defaults())
        .fit(fold.train(), context)
        .score(fold.validation(), context.engine())
        .logDensities();
  }
}
