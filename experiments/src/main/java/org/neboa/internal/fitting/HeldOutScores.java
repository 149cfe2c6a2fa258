package org.neboa.internal.fitting;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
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

/**
 * The scores that percentiles are taken among. They are those of the validation rows, if there are
 * any. A family that is fitted on every row is fitted again without some, to score those.
 */
public record HeldOutScores(
    Family family, Settings settings, TrainingRows train, FitContext context) {
  /** With fewer scores, a percentile says nothing. */
  private static final int LEAST = 5;

  /** Equal rows in different batches may differ by rounding, so scores this close are a tie. */
  private static final double TIE = 1e-5;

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

  /** The percentage of the held-out scores that are below a score, with ties counting half. */
  public static double percentile(double score, double[] heldOut) {
    int halves =
        Arrays.stream(heldOut)
            .mapToInt(
                other ->
                    other == score || Math.abs(other - score) < TIE ? 1 : other < score ? 2 : 0)
            .sum();
    return 50.0 * halves / heldOut.length;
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

  /** Repeats the split that a family makes when it holds out its own validation rows. */
  private Optional<Table> heldOutByFamily(FitContext quiet) {
    if (!family.settings().contains(TrainingSettings.HOLDOUT)) {
      return Optional.empty();
    }
    Table rows = train.table();
    Map<Double, List<Integer>> rowsByClass =
        IntStream.range(0, rows.rows())
            .boxed()
            .collect(
                Collectors.groupingBy(
                    r -> train.label().isPresent() ? rows.get(r, train.label().getAsInt()) : 0,
                    LinkedHashMap::new,
                    Collectors.toList()));
    Table.Builder held = new Table.Builder(rows.schema());
    for (List<Integer> members : rowsByClass.values()) {
      Table own = rows.selectRows(members.stream().mapToInt(r -> r).toArray());
      Table validation = Split.of(own, quiet, settings).validation();
      IntStream.range(0, validation.rows()).mapToObj(validation::row).forEach(held::add);
    }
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
