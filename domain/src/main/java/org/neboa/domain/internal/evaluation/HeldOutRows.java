package org.neboa.domain.internal.evaluation;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.neboa.api.Estimator;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Provenance;
import org.neboa.api.Table;
import org.neboa.domain.Split;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.evaluation.CrossValidation.Fold;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * Finds rows that a model was not fitted on, among whose scores it gives percentiles: the
 * validation rows, if there are any. A family that trains on every row is cross-validated.
 */
public record HeldOutRows(
    Candidate candidate, TrainingRows train, Provenance provenance, FitContext context) {
  /** With fewer held-out rows, a rank among them says nothing. */
  public static final int LEAST = 5;

  /** Further folds are fitted only until this many rows are held out. */
  private static final int ENOUGH = 200;

  private static final int MOST = 2000;

  /** A wide row is slow to score, so fewer are. */
  private static final int MOST_CELLS = 200_000;

  /** Some rows, with a model that was not fitted on them. */
  public record Part(RowScorer scorer, Table rows) {}

  /** A large table is not copied or fitted again: the rows held out of it will do, or a sample. */
  public static HeldOutRows of(
      Candidate candidate, TrainingRows train, Provenance provenance, FitContext context) {
    if (!train.table().isLarge() || train.label().isPresent() || context.validation().isPresent()) {
      return new HeldOutRows(candidate, train, provenance, context);
    }
    TrainingRows sample = new TrainingRows(train.table().spread(Table.SAMPLE_ROWS), train.label());
    Table rows = train.table();
    FitContext own =
        holdsOut(candidate) ? context.withValidation(heldOutOf(rows, candidate, context)) : context;
    return new HeldOutRows(candidate, sample, provenance, own);
  }

  /** Empty if too few rows can be held out. */
  public List<Part> parts(Model model) {
    Optional<Table> held =
        context.validation().or(() -> heldOutByFamily().filter(rows -> rows.rows() >= LEAST));
    return held.isPresent() ? List.of(part(model, held.get())) : byRefitting(model);
  }

  /** Repeats the split of a family that holds out its own validation rows, class by class. */
  private Optional<Table> heldOutByFamily() {
    if (!holdsOut(candidate)) {
      return Optional.empty();
    }
    Table rows = train.table();
    IntFunction<Double> label =
        r -> train.label().isPresent() ? rows.get(r, train.label().getAsInt()) : 0;
    Table.Builder held = new Table.Builder(rows.schema());
    for (int[] members : RowGroups.by(rows.rows(), label)) {
      held.addAll(heldOutOf(rows.selectRows(members), candidate, context));
    }
    return Optional.of(held.build());
  }

  /** What the first fit chose, such as the number of components, is not chosen again. */
  private List<Part> byRefitting(Model model) {
    if (train.table().rows() < 2 * CrossValidation.PARTS) {
      return List.of();
    }
    Estimator estimator =
        train.label().isPresent()
            ? candidate.estimator()
            : candidate.family().estimator(model.snapshot().settings());
    CrossValidation folds = CrossValidation.untilHeldOut(ENOUGH, train.table(), context.seed());
    FitContext quiet = new FitContext(context.engine(), context.seed());
    try (Progress.Task task = context.progress().begin("Percentiles", folds.folds().size())) {
      List<Part> parts = new ArrayList<>();
      for (Fold fold : folds.folds()) {
        parts.add(part(train.fit(estimator, fold.train(), quiet), fold.test()));
        task.advance(1);
      }
      return parts;
    }
  }

  private Part part(Model model, Table rows) {
    return new Part(
        new RowScorer(model, Optional.of(provenance), context.engine(), Progress.SILENT),
        rows.spread(Math.max(ENOUGH, Math.min(MOST, MOST_CELLS / rows.width()))));
  }

  private static boolean holdsOut(Candidate candidate) {
    return candidate.family().settings().contains(TrainingSettings.HOLDOUT);
  }

  private static Table heldOutOf(Table rows, Candidate candidate, FitContext context) {
    return Split.of(rows, context.withProgress(Progress.SILENT), candidate.settings()).validation();
  }
}
