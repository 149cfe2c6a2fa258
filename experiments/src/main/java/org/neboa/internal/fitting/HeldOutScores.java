package org.neboa.internal.fitting;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.Imputer;
import org.neboa.api.InformativeBlanks;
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
 * The reference scores for percentiles: those of the validation rows, if there are any. A family
 * that trains on every row is fitted again with some rows held out, and those are scored.
 */
public record HeldOutScores(
    Family family, Settings settings, TrainingRows train, FitContext context) {
  /** With fewer scores, a percentile says nothing. */
  private static final int LEAST = 5;

  /** Equal rows in different batches may differ by rounding, so scores this close are a tie. */
  private static final double TIE = 1e-5;

  private static final int FOLDS = 5;

  /** Further folds are fitted only until this many rows are scored. */
  private static final int ENOUGH = 200;

  private static final int MOST = 2000;

  /** A wide row is slow to score, so fewer are. */
  private static final int MOST_CELLS = 200_000;

  /**
   * Scores rows after filling their blanks with best guesses, so that every score covers all the
   * columns.
   */
  public static double[] comparable(Model model, Table rows, Engine engine) {
    if (!rows.hasBlanks() || !(model instanceof Imputer imputer)) {
      return model.score(rows, engine).logDensities();
    }
    // A blank that the model expects is information, and stays.
    IntPredicate stays =
        i -> model instanceof InformativeBlanks learned && learned.expectsBlanks(i);
    if (IntStream.range(0, model.schema().width()).noneMatch(stays)) {
      return model.score(imputer.guess(rows, 0, engine), engine).logDensities();
    }
    int[] sources = model.schema().locateIn(rows.schema());
    if (IntStream.range(0, sources.length)
        .allMatch(i -> stays.test(i) || rows.known(sources[i]).count() == rows.rows())) {
      return model.score(rows, engine).logDensities();
    }
    Table guessed = imputer.guess(rows, 0, engine);
    Table.Builder filled = new Table.Builder(guessed.schema(), rows.rows());
    for (int r = 0; r < rows.rows(); r++) {
      double[] given = rows.row(r);
      double[] row = guessed.row(r);
      Arrays.setAll(
          row, i -> stays.test(i) && Double.isNaN(given[sources[i]]) ? Double.NaN : row[i]);
      filled.add(row);
    }
    return model.score(filled.build(), engine).logDensities();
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
      String why = "fitting or scoring with some rows held out failed: " + tooFewRows.getMessage();
      context.progress().note("The model will give no percentiles, since " + why + ".");
      return Optional.empty();
    }
  }

  /** Repeats the split that a family makes when it holds out its own validation rows. */
  private Optional<Table> heldOutByFamily(FitContext quiet) {
    if (!family.settings().contains(TrainingSettings.HOLDOUT)) {
      return Optional.empty();
    }
    Table rows = train.table();
    Map<Double, IntStream.Builder> rowsByClass = new LinkedHashMap<>();
    for (int r = 0; r < rows.rows(); r++) {
      double label = train.label().isPresent() ? rows.get(r, train.label().getAsInt()) : 0;
      rowsByClass.computeIfAbsent(label, absent -> IntStream.builder()).add(r);
    }
    Table.Builder held = new Table.Builder(rows.schema());
    for (IntStream.Builder members : rowsByClass.values()) {
      Table own = rows.selectRows(members.build().toArray());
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
      DoubleStream.Builder all = DoubleStream.builder();
      for (Split fold : folds.subList(0, needed)) {
        Model refitted = train.fit(estimator, fold.train(), quiet);
        Arrays.stream(scores(refitted, fold.validation())).forEach(all);
        task.advance(1);
      }
      return all.build().toArray();
    }
  }

  private double[] scores(Model model, Table rows) {
    int most = Math.max(ENOUGH, Math.min(MOST, MOST_CELLS / rows.width()));
    return comparable(model, rows.spread(most), context.engine());
  }
}
