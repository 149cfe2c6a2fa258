package org.neboa.internal.fitting;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Evaluation;
import org.neboa.api.Family;
import org.neboa.api.Findings;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Randomness;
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
   * {@code gmm} for numbers or {@code bayes-net} for labels, if it is ahead by two standard errors
   * and the table has no rules, which it would break.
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
        || rows.rows() < LEAST_ROWS
        || rows.rows() > MOST_ROWS
        || rows.hasBlanks()) {
      return Optional.empty();
    }
    Family simpler = families.apply(labels ? "bayes-net" : "gmm");
    List<Split> folds = Split.folds(rows, FOLDS, context.seed());
    List<Split> ofSimpler =
        Split.folds(numbers ? dequantised(rows, context.seed()) : rows, FOLDS, context.seed());
    int needed = Math.min(FOLDS, (ENOUGH - 1) / (rows.rows() / FOLDS) + 1);
    DoubleStream.Builder leads = DoubleStream.builder();
    try (Progress.Task task = progress.begin("Choosing a family", needed)) {
      // A fold may be too small to show a rule. They are found before training, so one epoch will
      // do.
      if (usual.estimator(Settings.of("epochs", 1)).fit(rows, context) instanceof Findings found
          && !found.rules().isEmpty()) {
        return Optional.empty();
      }
      for (int fold = 0; fold < needed; fold++) {
        Model model = fit(usual, folds.get(fold), context);
        Scores own = model.score(folds.get(fold).validation(), context.engine());
        Scores other =
            fit(simpler, ofSimpler.get(fold), context)
                .score(ofSimpler.get(fold).validation(), context.engine());
        IntStream.range(0, own.rows())
            .forEach(r -> leads.add(other.logDensity(r) - own.logDensity(r)));
        task.advance(1);
      }
    } catch (InputException cannotFit) {
      return Optional.empty();
    }
    Evaluation lead = new Scores(leads.build().toArray(), Kind.EXACT).evaluation();
    return Optional.of(simpler.name())
        .filter(name -> lead.meanLogDensity() > 2 * lead.stdError().orElse(0));
  }

  private static Model fit(Family family, Split fold, FitContext context) {
    return family.estimator(Settings.defaults()).fit(fold.train(), context);
  }

  /**
   * Spreads each number evenly over its last digit, or a density could win by peaking at round
   * values.
   */
  private static Table dequantised(Table rows, long seed) {
    double[] steps =
        IntStream.range(0, rows.width())
            .mapToDouble(
                i ->
                    Math.pow(
                        10,
                        -rows.known(i)
                            .mapToInt(
                                x ->
                                    Math.max(0, BigDecimal.valueOf(x).stripTrailingZeros().scale()))
                            .max()
                            .orElse(0)))
            .toArray();
    Table.Builder spread = new Table.Builder(rows.schema().map(Column::asReal), rows.rows());
    Randomness randomness = Randomness.of(seed).branch("dequantise");
    for (int r = 0; r < rows.rows(); r++) {
      double[] row = rows.row(r);
      double[] u = randomness.branch(r).uniforms(row.length);
      Arrays.setAll(row, i -> row[i] + (u[i] - 0.5) * steps[i]);
      spread.add(row);
    }
    return spread.build();
  }
}
