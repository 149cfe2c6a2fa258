package org.neboa.internal.fitting;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.Imputer;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.Split;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * The scores that percentiles are taken among. They are those of the validation rows, if there are
 * any. A family that is fitted on every row is fitted again without some, to score those.
 */
public record HeldOutScores(
    Family family, Settings settings, TrainingRows train, FitContext context) {
  /** With fewer, a percentile says nothing. */
  static final int LEAST = 5;

  private static final int FOLDS = 5;

  /** More fits are made only to reach this many rows. */
  private static final int ENOUGH = 200;

  private static final int MOST = 2000;

  /** A wide row is slow to score, so fewer are. */
  private static final int MOST_CELLS = 200_000;

  /**
   * Rows as percentiles compare them: blanks take their best guesses, so that all rows are whole.
   */
  public static double[] comparable(Model model, Table rows, Engine engine) {
    Table whole =
        rows.hasBlanks() && model instanceof Imputer imputer
            ? imputer.guess(rows, 0, engine)
            : rows;
    return model.score(whole, engine).logDensities();
  }

  /** Sorted; empty if too few rows can be held out. */
  public Optional<Array> of(Model model) {
    FitContext quiet = new FitContext(context.engine(), context.seed());
    try {
      Optional<Table> unused = context.validation().or(() -> heldOutByFamily(quiet));
      double[] scores =
          unused.map(rows -> scores(model, rows)).orElseGet(() -> byRefitting(model, quiet));
      return Optional.of(scores)
          .filter(all -> all.length >= LEAST)
          .map(all -> Array.vector(Arrays.stream(all).sorted().toArray()));
    } catch (InputException tooFewRows) {
      context
          .progress()
          .note(
              "The model will give no percentiles, since without some rows: "
                  + tooFewRows.getMessage()
                  + ".");
      return Optional.empty();
    }
  }

  private Optional<Table> heldOutByFamily(FitContext quiet) {
    if (!family.settings().contains(TrainingSettings.HOLDOUT)) {
      return Optional.empty();
    }
    Table rows = train.table();
    int[] classOfRow =
        IntStream.range(0, rows.rows())
            .map(r -> train.label().isPresent() ? (int) rows.get(r, train.label().getAsInt()) : 0)
            .toArray();
    Table.Builder held = new Table.Builder(rows.schema());
    Arrays.stream(classOfRow)
        .distinct()
        .mapToObj(
            c ->
                Split.of(rows.selectRows(RowGroups.members(classOfRow, c)), quiet, settings)
                    .validation())
        .forEach(own -> IntStream.range(0, own.rows()).mapToObj(own::row).forEach(held::add));
    return Optional.of(held.build());
  }

  /** What the first fit chose, such as the number of components, is not chosen again. */
  private double[] byRefitting(Model model, FitContext quiet) {
    if (train.table().rows() < 2 * FOLDS) {
      return new double[0];
    }
    Estimator estimator =
        family.estimator(train.label().isPresent() ? settings : model.snapshot().settings());
    List<Split> folds = Split.folds(train.table(), FOLDS, context.seed());
    int needed = Math.min(FOLDS, (ENOUGH - 1) / folds.get(0).validation().rows() + 1);
    try (Progress.Task task = context.progress().begin("Percentiles", needed)) {
      return folds.stream()
          .limit(needed)
          .flatMapToDouble(
              fold -> {
                double[] own = scores(train.fit(estimator, fold.train(), quiet), fold.validation());
                task.advance(1);
                return Arrays.stream(own);
              })
          .toArray();
    }
  }

  private double[] scores(Model model, Table rows) {
    return comparable(
        model,
        rows.spread(Math.max(ENOUGH, Math.min(MOST, MOST_CELLS / rows.width()))),
        context.engine());
  }
}
