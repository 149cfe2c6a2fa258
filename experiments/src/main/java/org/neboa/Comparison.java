package org.neboa;

import com.google.common.base.Joiner;
import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.LearningCurve;
import org.neboa.api.Model;
import org.neboa.api.NeboaException;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.Split;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.evaluation.Candidate;
import org.neboa.domain.internal.evaluation.Candidates;
import org.neboa.domain.internal.evaluation.CrossValidation;
import org.neboa.domain.internal.evaluation.CrossValidation.Fold;
import org.neboa.domain.internal.evaluation.CrossValidation.Outcome;
import org.neboa.domain.internal.evaluation.CrossValidation.Tested;
import org.neboa.domain.internal.evaluation.Mixing;
import org.neboa.domain.internal.evaluation.Standing;
import org.neboa.domain.internal.evaluation.TrainingRows;
import org.neboa.domain.internal.monitoring.Baseline;
import org.neboa.internal.fitting.CurveRecorder;
import org.neboa.internal.fitting.QuietProgress;

/**
 * Fits several families to one table and ranks them on the same held-out rows: a random fifth,
 * unless folds or test rows are given. Immutable; start from {@link Neboa#compare}.
 */
public final class Comparison {
  /** How one fold's training went. */
  private record Training(Candidate candidate, Optional<LearningCurve> curve, boolean wasCut) {
    /** So that a second fit takes about as long, with a schedule that reaches its end. */
    Settings withEpochsDone(Model model) {
      String epochs = TrainingSettings.EPOCHS.name();
      String planned = model.snapshot().settings().asMap().getOrDefault(epochs, "");
      int done = curve.map(own -> own.training().size()).orElse(0);
      return done > 0 && planned.matches("\\d{1,9}")
          ? candidate.settings().with(epochs, Math.min(Integer.parseInt(planned), done))
          : candidate.settings();
    }
  }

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
    boolean named = !families.isEmpty();
    List<Family> offered =
        named ? families.stream().distinct().map(neboa::family).toList() : neboa.families();
    Settings given = neboa.configuration().settings().with(settings.asMap());
    Candidates candidates = Candidates.of(rows, offered, named, given);
    Table common = candidates.rows();
    Optional<Table> aligned = test.map(own -> own.alignedTo(common.schema()));
    long seed = neboa.configuration().seed();
    CrossValidation parts =
        CrossValidation.of(common, validation, aligned, folds, seed, standardised);
    Progress progress = neboa.progress();
    progress.note("Comparing on " + TrainingRows.described(common) + ".");
    if (!common.schema().equals(rows.schema())) {
      progress.note("Some families give only densities, so all read every numeric column as real.");
    }
    parts.duplicatesWarning().ifPresent(progress::note);
    Map<String, String> skipped = new TreeMap<>(candidates.skipped());
    List<Outcome<Training>> ranked = rank(candidates.all(), parts, skipped);
    List<Ranking.Entry> entries = ranked.stream().map(this::entry).toList();
    Optional<Ranking.Mixture> mixture =
        Mixing.search(ranked, validation.filter(any -> folds.isEmpty()), neboa.engine())
            .filter(best -> !rows.schema().isSequential())
            .map(
                best ->
                    new Ranking.Mixture(
                        best.mixing().among(entries), best.mixing().weights(), best.scores()));
    return new Ranking(entries, skipped, common, parts.folds().get(0).test(), mixture);
  }

  /** The best first. A family that fails is added to {@code skipped}, with the reason. */
  private List<Outcome<Training>> rank(
      List<Candidate> candidates, CrossValidation parts, Map<String, String> skipped) {
    List<Outcome<Training>> outcomes = new ArrayList<>();
    Stopwatch watch = Stopwatch.createStarted();
    int waiting = candidates.size();
    for (Candidate candidate : candidates) {
      // Some work cannot be stopped, and its overrun must not leave the last families no time.
      double left = budget - QuietProgress.seconds(watch);
      double share = Math.max(budget / (2 * candidates.size()), left / waiting--);
      try {
        outcomes.add(neboa.remedies().around(() -> crossValidate(candidate, parts, share)));
      } catch (NeboaException failure) {
        skipped.put(candidate.name(), String.valueOf(failure.getMessage()));
      }
    }
    if (outcomes.isEmpty()) {
      String reasons = Joiner.on("; ").withKeyValueSeparator(": ").join(skipped);
      throw new InputException("no family could be fitted: " + reasons);
    }
    List<Outcome<Training>> ranked = Standing.ranked(outcomes, Outcome::standing);
    for (Outcome<Training> own : ranked) {
      if (!own.standing().isReliable()) {
        note(
            "%s's figure may be far too high, so it ranks above only those that it is proven to beat.",
            own.first().details().candidate.name());
      }
    }
    return ranked;
  }

  private Outcome<Training> crossValidate(
      Candidate candidate, CrossValidation parts, double seconds) {
    double each = seconds / parts.folds().size();
    Outcome<Training> outcome =
        parts.run(fold -> test(candidate, parts.readBy(candidate, fold), each));
    double mean = outcome.standing().evaluation().meanLogDensity();
    String cut = wasCut(outcome) ? ", cut short by the budget" : "";
    note("%s: %.3f, in %.0f s%s.", candidate.name(), mean, outcome.standing().seconds(), cut);
    return outcome;
  }

  private Tested<Training> test(Candidate candidate, Fold fold, double mostSeconds) {
    Engine engine = neboa.engine();
    Stopwatch watch = Stopwatch.createStarted();
    QuietProgress quiet = new QuietProgress(neboa.progress(), candidate.name(), mostSeconds);
    CurveRecorder recorder = new CurveRecorder(quiet);
    FitContext plain = new FitContext(engine, neboa.configuration().seed()).withProgress(recorder);
    Optional<Table> held = fold.validation().map(own -> own.alignedTo(fold.train().schema()));
    FitContext context = held.map(plain::withValidation).orElse(plain);
    Model model = candidate.estimator().fit(fold.train(), context);
    Inputs.requireComparable(model.schema(), fold.train().schema());
    Scores scores = model.score(fold.test(), engine);
    Training training = new Training(candidate, recorder.curve(), quiet.ranOut());
    return new Tested<>(model, scores, QuietProgress.seconds(watch), training);
  }

  private Ranking.Entry entry(Outcome<Training> outcome) {
    Model model = outcome.first().model();
    Training first = outcome.first().details();
    Settings used = wasCut(outcome) ? first.withEpochsDone(model) : first.candidate.settings();
    FittedModel fitted =
        new FittedModel(model, Optional.empty(), Baseline.NONE, first.curve, neboa);
    Standing own = outcome.standing();
    String name = first.candidate.name();
    return new Ranking.Entry(
        name, used, fitted, own.evaluation(), own.seconds(), own.bySeed().get(0), own.lowerBound());
  }

  private static boolean wasCut(Outcome<Training> outcome) {
    return outcome.folds().stream().anyMatch(fold -> fold.details().wasCut);
  }

  private void note(String format, Object... values) {
    neboa.progress().note(String.format(Locale.ROOT, format, values));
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
