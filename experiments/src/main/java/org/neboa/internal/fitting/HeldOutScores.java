package org.neboa.internal.fitting;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Provenance;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.domain.Split;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.evaluation.RowScorer;
import org.neboa.internal.monitoring.Reference;

/**
 * Finds rows that a model was not fitted on, for its {@link Reference}: the validation rows, if
 * there are any. A family that trains on every row is fitted again with some rows held out.
 */
public record HeldOutScores(
    Family family, Settings settings, TrainingRows train, FitContext context) {
  private static final int FOLDS = 5;

  /** Further folds are fitted only until this many rows are held out. */
  private static final int ENOUGH = 200;

  private static final int MOST = 2000;

  /** A wide row is slow to score, so fewer are. */
  private static final int MOST_CELLS = 200_000;

  /** Empty if too few rows can be held out. */
  public Reference reference(Model model, Provenance provenance, int leastSubjects) {
    FitContext quiet = new FitContext(context.engine(), context.seed());
    BiFunction<Model, Table, Reference.HeldOut> part =
        (own, rows) ->
            new Reference.HeldOut(
                new RowScorer(own, Optional.of(provenance), context.engine(), Progress.SILENT),
                rows.spread(Math.max(ENOUGH, Math.min(MOST, MOST_CELLS / rows.width()))));
    try {
      List<Reference.HeldOut> parts =
          context
              .validation()
              .or(() -> heldOutByFamily(quiet))
              .map(rows -> List.of(part.apply(model, rows)))
              .orElseGet(() -> byRefitting(model, quiet, part));
      return Reference.of(
          model, train.table(), parts, leastSubjects, context.seed(), context.engine());
    } catch (InputException tooFewRows) {
      String why = "fitting or scoring with some rows held out failed: " + tooFewRows.getMessage();
      context.progress().note("The model will give no percentiles, since " + why + ".");
      return Reference.NONE;
    }
  }

  /** Repeats the split of a family that holds out its own validation rows, if they are enough. */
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
    return Optional.of(held.build()).filter(enough -> enough.rows() >= Reference.LEAST);
  }

  /** What the first fit chose, such as the number of components, is not chosen again. */
  private List<Reference.HeldOut> byRefitting(
      Model model, FitContext quiet, BiFunction<Model, Table, Reference.HeldOut> part) {
    if (train.table().rows() < 2 * FOLDS) {
      return List.of();
    }
    Estimator estimator =
        family.estimator(train.label().isPresent() ? settings : model.snapshot().settings());
    List<Split> folds = Split.folds(train.table(), FOLDS, context.seed());
    int needed = Math.min(FOLDS, (ENOUGH - 1) / folds.get(0).validation().rows() + 1);
    try (Progress.Task task = context.progress().begin("Percentiles", needed)) {
      List<Reference.HeldOut> parts = new ArrayList<>();
      for (Split fold : folds.subList(0, needed)) {
        parts.add(part.apply(train.fit(estimator, fold.train(), quiet), fold.validation()));
        task.advance(1);
      }
      return parts;
    }
  }
}
