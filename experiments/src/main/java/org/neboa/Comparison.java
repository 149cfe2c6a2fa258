package org.neboa;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.neboa.api.Family;
import org.neboa.api.InputException;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.domain.Split;
import org.neboa.domain.internal.evaluation.Candidates;
import org.neboa.domain.internal.evaluation.CrossValidation;
import org.neboa.domain.internal.evaluation.Mixing;
import org.neboa.domain.internal.evaluation.Standing;
import org.neboa.domain.internal.evaluation.TrainingRows;
import org.neboa.domain.internal.monitoring.Baseline;
import org.neboa.internal.fitting.Contest;
import org.neboa.internal.fitting.Fitter;

/**
 * Fits several families to one table and ranks them on the same held-out rows: a random fifth,
 * unless folds or test rows are given. Immutable; start from {@link Neboa#compare}.
 */
public final class Comparison {

  private final Neboa neboa;
  private final Table rows;

  // Set only on a fresh copy, before it is returned.
  private List<String> families = List.of();
  private Settings settings = Settings.defaults();
  private Optional<Integer> folds = Optional.empty();
  private boolean standardised;
  private double budget = Double.POSITIVE_INFINITY;
  private Optional<Table> validation = Optional.empty();
  private Optional<Table> test = Optional.empty();

  Comparison(Neboa neboa, Table rows) {
    this.neboa = neboa;
    this.rows = TrainingRows.withoutEmptyColumns(rows, neboa.progress()::note);
  }

  /** Compares only these families, rather than all that suit the table. */
  public Comparison among(List<String> names) {
    return changed(copy -> copy.families = List.copyOf(names));
  }

  /** Each setting goes to the families that have it. */
  public Comparison withSettings(Settings given) {
    return changed(copy -> copy.settings = given);
  }

  /** Holds out every row once, in this many parts. */
  public Comparison withFolds(int count) {
    if (count < 2 || count > rows.rows()) {
      throw new InputException(
          "the folds must number from 2 to the " + rows.rows() + " rows, not " + count);
    }
    return changed(copy -> copy.folds = Optional.of(count));
  }

  /**
   * Gives figures as if each real column were divided by its training part's standard deviation.
   */
  public Comparison standardised() {
    return changed(copy -> copy.standardised = true);
  }

  /**
   * Stops training so that the comparison takes about this long. Each family gets an even share of
   * the time that is left, and keeps its best model so far. Results then depend on the machine.
   */
  public Comparison withBudget(Duration time) {
    if (time.isNegative() || time.isZero()) {
      throw new InputException("a time budget must be positive");
    }
    return changed(copy -> copy.budget = time.toSeconds() + time.toNanosPart() / 1e9);
  }

  /** Rows that decide when each fit stops. */
  public Comparison withValidation(Table given) {
    return changed(copy -> copy.validation = Optional.of(given));
  }

  /** Ranks on these rows, and fits on the whole table. */
  public Comparison withTest(Table given) {
    return changed(copy -> copy.test = Optional.of(given));
  }

  public Ranking run() {
    Split.requireRows(rows, CrossValidation.PARTS, "a comparison");
    if (folds.isPresent() && test.isPresent()) {
      throw new InputException("give either folds or test rows");
    }
    Fitter fitter = neboa.fitter();
    boolean named = !families.isEmpty();
    List<Family> offered =
        named ? families.stream().distinct().map(neboa::family).toList() : neboa.families();
    Candidates candidates =
        Candidates.of(rows, offered, named, fitter.configured().with(settings.asMap()));
    Table common = candidates.rows();
    Optional<Table> aligned = test.map(given -> given.alignedTo(common.schema()));
    CrossValidation parts =
        CrossValidation.of(common, validation, aligned, folds, fitter.seed(), standardised);
    fitter
        .progress()
        .note("Comparing on " + new TrainingRows(common, OptionalInt.empty()).described() + ".");
    if (!common.schema().equals(rows.schema())) {
      fitter
          .progress()
          .note("Some families give only densities, so all read every numeric column as real.");
    }
    Map<String, String> skipped = new TreeMap<>(candidates.skipped());
    List<Contest.Entry> ranked =
        new Contest(fitter, neboa.remedies(), parts, budget).rank(candidates.all(), skipped);
    List<Ranking.Entry> entries = ranked.stream().map(this::entry).toList();
    Optional<Ranking.Mixture> mixture =
        Mixing.search(
                ranked.stream().map(Contest.Entry::outcome).toList(),
                validation.filter(any -> folds.isEmpty()),
                neboa.engine())
            .map(
                best ->
                    new Ranking.Mixture(
                        best.mixing().among(entries), best.mixing().weights(), best.scores()));
    return new Ranking(entries, skipped, common, parts.folds().get(0).test(), mixture);
  }

  private Ranking.Entry entry(Contest.Entry own) {
    CrossValidation.Tested<Contest.Training> first = own.outcome().first();
    Standing standing = own.outcome().standing();
    return new Ranking.Entry(
        own.candidate().name(),
        own.candidate().settings(),
        new FittedModel(
            first.model(), Optional.empty(), Baseline.NONE, first.details().curve(), neboa),
        standing.evaluation(),
        standing.seconds(),
        standing.bySeed().get(0),
        standing.lowerBound());
  }

  private Comparison changed(Consumer<Comparison> change) {
    Comparison copy = new Comparison(neboa, rows);
    copy.families = families;
    copy.settings = settings;
    copy.folds = folds;
    copy.budget = budget;
    copy.standardised = standardised;
    copy.validation = validation;
    copy.test = test;
    change.accept(copy);
    return copy;
  }
}
