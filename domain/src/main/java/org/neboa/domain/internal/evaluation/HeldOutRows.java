package org.neboa.domain.internal.evaluation;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.hipparchus.util.MathArrays;
import org.neboa.api.Estimator;
import org.neboa.api.Fingerprints;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Provenance;
import org.neboa.api.Sequential;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Tables;
import org.neboa.api.internal.privacy.RareLabels;
import org.neboa.api.internal.privacy.Subjects;
import org.neboa.domain.Split;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.rows.RowGroups;
import org.neboa.domain.internal.training.Jobs;

/**
 * Finds rows that a model was not fitted on, among whose scores it gives percentiles: the
 * validation rows and, if those are too few, rows of further fits to parts of the table.
 */
public record HeldOutRows(
    Candidate candidate, TrainingRows train, Provenance provenance, FitContext context) {
  /** With fewer held-out rows, a rank among them says nothing. */
  public static final int LEAST = 5;

  /**
   * Further folds are fitted until this many rows are held out. A threshold for 1% of them then
   * lets over 3% pass in only one fit of 150.
   */
  private static final int ENOUGH = 300;

  /** A table of up to so many cells is quick to fit again, and has more rows held out. */
  private static final int FEW_CELLS = 50_000;

  private static final int ENOUGH_OF_SMALL = 500;

  private static final int MOST = 2000;

  /** With so many, a model flatters its own rows by only a twentieth of a nat (Akaike 1974). */
  private static final int ROWS_FOR_A_PARAMETER = 20;

  /** A wide row is slow to score, so fewer are. */
  private static final int MOST_CELLS = 200_000;

  /** Some rows, with a model that was not fitted on them. */
  public record Part(RowScorer scorer, Table rows) {}

  /** A large table is not copied or fitted again: the rows held out of it will do, or a sample. */
  public static HeldOutRows of(
      Candidate candidate, TrainingRows train, Provenance provenance, FitContext context) {
    Table rows = train.table();
    if (!rows.isLarge() || train.isByClass() || context.validation().isPresent()) {
      return new HeldOutRows(candidate, train, provenance, context);
    }
    TrainingRows sample = new TrainingRows(Tables.bounded(rows), train.label(), train.together());
    FitContext own =
        holdsOut(candidate) ? context.withValidation(heldOutOf(rows, candidate, context)) : context;
    return new HeldOutRows(candidate, sample, provenance, own);
  }

  /** Empty if too few rows can be held out. */
  public List<Part> parts(Model model) {
    Optional<Table> held =
        context.validation().or(() -> heldOutByFamily().map(rows -> asIfNew(rows, model)));
    List<Part> parts = new ArrayList<>(held.stream().map(rows -> part(model, rows)).toList());
    boolean isSmall = (long) train.table().rows() * train.table().width() <= FEW_CELLS;
    int lacking =
        (isSmall ? ENOUGH_OF_SMALL : ENOUGH) - held.map(HeldOutRows::independent).orElse(0);
    if (lacking > 0
        && !train.table().isLarge()
        && train.table().rows() >= 2 * CrossValidation.PARTS) {
      try {
        parts.addAll(byRefitting(model, lacking));
      } catch (InputException tooFewRows) {
        if (parts.isEmpty()) {
          throw tooFewRows;
        }
      }
    }
    return parts;
  }

  /** Copies of a row tell no more than it does. */
  private static int independent(Table rows) {
    return rows.schema().isSequential()
        ? rows.rows()
        : RowGroups.related(Tables.bounded(rows).with(Fingerprints.NONE), 1).size();
  }

  private Table asIfNew(Table rows, Model model) {
    Snapshot own = model.snapshot().children().stream().findFirst().orElse(model.snapshot());
    return RareLabels.asIfNew(rows, train.table(), Subjects.leastIn(own));
  }

  /** Repeats the split of a family that holds out its own validation rows, class by class. */
  private Optional<Table> heldOutByFamily() {
    if (!holdsOut(candidate)) {
      return Optional.empty();
    }
    Table rows = train.table();
    if (!train.isByClass()) {
      return Optional.of(heldOutOf(rows, candidate, context));
    }
    IntFunction<Double> label = r -> rows.get(r, train.label().getAsInt());
    Table.Builder held = new Table.Builder(rows.schema());
    for (int[] members : RowGroups.by(rows.rows(), label)) {
      held.addAll(heldOutOf(rows.selectRows(members), candidate, context));
    }
    return Optional.of(held.build());
  }

  /** What the first fit chose, such as the number of components, is not chosen again. */
  private List<Part> byRefitting(Model model, int wanted) {
    Estimator estimator =
        train.isByClass()
            ? candidate.estimator()
            : candidate.family().estimator(model.snapshot().settings());
    List<Split> folds = Split.folds(train.table(), CrossValidation.PARTS, context.seed());
    int count = Math.min(folds.size(), (wanted - 1) / independent(folds.get(0).validation()) + 1);
    FitContext quiet = new FitContext(context.engine(), context.seed());
    int parameters =
        model.snapshot().arrays().values().stream().mapToInt(own -> own.shape().size()).sum();
    boolean hardlyOverfits =
        !(model instanceof Sequential)
            && model.snapshot().children().isEmpty()
            && parameters < train.table().rows() / ROWS_FOR_A_PARAMETER;
    IntFunction<Part> one =
        k -> {
          Split fold = folds.get(k);
          Part refitted =
              part(train.fit(estimator, fold.train(), quiet), asIfNew(fold.validation(), model));
          Part own = part(model, refitted.rows);
          // A fit that ended in another optimum does not speak for the model.
          return hardlyOverfits && differ(refitted, own) ? own : refitted;
        };
    return Jobs.run(context, "Percentiles", count, one);
  }

  /** Whether two models' scores of the same rows are a nat apart, on average. */
  private static boolean differ(Part first, Part second) {
    Function<Part, double[]> scores =
        own -> own.scorer.comparable(Binding.of(own.scorer.model().schema(), own.rows));
    return MathArrays.distance1(scores.apply(first), scores.apply(second)) > first.rows.rows();
  }

  private Part part(Model model, Table rows) {
    Table alone = model instanceof Sequential own ? own.withPasts(rows, context.engine()) : rows;
    return new Part(
        new RowScorer(model, Optional.of(provenance), context.engine(), Progress.SILENT),
        alone.spread(Math.max(ENOUGH, Math.min(MOST, MOST_CELLS / rows.width()))));
  }

  private static boolean holdsOut(Candidate candidate) {
    return candidate.family().settings().contains(TrainingSettings.HOLDOUT);
  }

  private static Table heldOutOf(Table rows, Candidate candidate, FitContext context) {
    return Split.of(rows, context.withProgress(Progress.SILENT), candidate.settings()).validation();
  }
}
