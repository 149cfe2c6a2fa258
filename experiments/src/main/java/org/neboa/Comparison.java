package org.neboa;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.neboa.api.Checkpoints;
import org.neboa.api.Evaluation;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.NeboaException;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.Split;
import org.neboa.domain.TrainingSettings;
import org.neboa.internal.fitting.CurveRecorder;
import org.neboa.internal.fitting.Deadline;
import org.neboa.internal.fitting.QuietProgress;
import org.neboa.internal.fitting.TrainingRows;
import org.neboa.internal.monitoring.Reference;
import org.neboa.internal.scoring.Candidates;
import org.neboa.internal.scoring.ComparableScores;
import org.neboa.internal.scoring.RankingRule;
import org.neboa.internal.scoring.Standing;

/**
 * Fits several families to one table and ranks them on the same held-out rows: a random fifth,
 * unless folds or test rows are given. Immutable; start from {@link Neboa#compare}.
 */
public final class Comparison {
  private static final int PARTS = 5;

  private final Neboa neboa;
  private final Table rows;

  // Set only on a fresh copy, before it is returned.
  private List<String> families = List.of();
  private Settings settings = Settings.defaults();
  private int folds;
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
    return changed(copy -> copy.folds = count);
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
    Split.requireRows(rows, PARTS, "a comparison");
    if (folds > 0 && test.isPresent()) {
      throw new InputException("give either folds or test rows");
    }

    boolean named = !families.isEmpty();
    List<Family> offered =
        named ? families.stream().distinct().map(neboa::family).toList() : neboa.families();
    Settings given = neboa.configuration().settings().with(settings.asMap());
    Candidates candidates = Candidates.of(rows, offered, named, given);
    Table common = candidates.rows();
    List<Split> splits = splits(common);
    describe(common, splits);
    Map<String, String> skipped = new TreeMap<>(candidates.skipped());
    List<Ranking.Entry> entries = new ArrayList<>();
    long start = System.nanoTime();
    int waiting = candidates.settings().size();
    for (Map.Entry<Family, Settings> own : candidates.settings().entrySet()) {
      // Some work cannot be stopped, and its overrun must not leave the last families no time.
      double share =
          Math.max(
              budget / (2 * candidates.settings().size()),
              (budget - secondsSince(start)) / waiting--);
      try {
        entries.add(
            neboa.withRemedies(() -> entry(own.getKey(), own.getValue(), common, splits, share)));
      } catch (NeboaException failure) {
        skipped.put(own.getKey().name(), String.valueOf(failure.getMessage()));
      }
    }
    if (entries.isEmpty()) {
      Stream<String> reasons =
          skipped.keySet().stream().map(name -> name + ": " + skipped.get(name));
      throw new InputException("no family could be fitted: " + reasons.collect(joining("; ")));
    }
    RankingRule rule = new RankingRule(rows.hasBlanks() || splits.get(0).validation().hasBlanks());
    Function<Ranking.Entry, Standing> standing =
        entry -> new Standing(entry.evaluation(), entry.lowerBound());
    List<Ranking.Entry> ranked = rule.inOrder(entries, standing);
    for (Ranking.Entry entry : ranked) {
      if (!rule.isReliable(standing.apply(entry))) {
        note(
            entry.family()
                + "'s figure may be far too high, so it ranks above only those that it is proven to beat.");
      }
    }
    Optional<Ranking.Mixture> mixture =
        MixtureSearch.among(
            ranked, rule, validation.filter(any -> splits.size() == 1), neboa.engine());
    return new Ranking(ranked, skipped, common, splits.get(0).validation(), mixture);
  }

  private static double secondsSince(long start) {
    return (System.nanoTime() - start) / 1e9;
  }

  private List<Split> splits(Table common) {
    long seed = neboa.configuration().seed();
    if (test.isPresent()) {
      return List.of(new Split(common, test.get().alignedTo(common.schema())));
    }
    return folds > 0
        ? Split.folds(common, folds, seed)
        : Split.folds(common, PARTS, seed).subList(0, 1);
  }

  private void note(String message) {
    neboa.progress().note(message);
  }

  private void describe(Table common, List<Split> splits) {
    note("Comparing on " + new TrainingRows(common, OptionalInt.empty()).described() + ".");
    if (!common.schema().equals(rows.schema())) {
      note("Some families give only densities, so all read every numeric column as real.");
    }
    Split first = splits.get(0);
    ComparableScores.duplicatesWarning(first.train(), first.validation()).ifPresent(this::note);
  }

  private Ranking.Entry entry(
      Family family, Settings own, Table common, List<Split> splits, double share) {
    Engine engine = neboa.engine();
    long start = System.nanoTime();
    // Labels come from the whole table, so that a fold which lacks one still knows it.
    Schema schema = family.reads(common, own).schema();
    List<Scores> parts = new ArrayList<>();
    List<FittedModel> first = new ArrayList<>();
    List<Model> models = new ArrayList<>();
    boolean wasCut = false;
    for (Split split : splits) {
      Deadline deadline =
          new Deadline(new QuietProgress(neboa.progress(), family.name()), share / splits.size());
      CurveRecorder quiet = new CurveRecorder(deadline);
      Optional<Table> stopping = validation.map(given -> given.alignedTo(schema));
      FitContext context =
          new FitContext(engine, neboa.configuration().seed(), stopping, quiet, Checkpoints.NONE);
      Model model = family.estimator(own).fit(split.train().alignedTo(schema), context);
      models.add(model);
      wasCut |= deadline.hasStopped();
      Scores scores = model.score(split.validation(), engine);
      parts.add(
          standardised
              ? ComparableScores.standardised(scores, split.train(), split.validation())
              : scores);
      if (first.isEmpty()) {
        first.add(new FittedModel(model, Optional.empty(), Reference.NONE, quiet.curve(), neboa));
      }
    }
    Evaluation result = ComparableScores.pooled(parts);
    Standing standing = Standing.of(result, models);
    double seconds = secondsSince(start);
    note(
        String.format(
            Locale.ROOT,
            "%s: %.3f, in %.0f s%s.",
            family.name(),
            result.meanLogDensity(),
            seconds,
            wasCut ? ", cut short by the budget" : ""));
    return new Ranking.Entry(
        family.name(),
        wasCut ? withEpochsDone(own, first.get(0)) : own,
        first.get(0),
        result,
        seconds,
        Optional.of(ComparableScores.joined(parts)),
        standing.lowerBound());
  }

  /** So that fitting the model again takes about as long, with a schedule that reaches its end. */
  private static Settings withEpochsDone(Settings own, FittedModel model) {
    String epochs = TrainingSettings.EPOCHS.name();
    String planned = model.model().snapshot().settings().asMap().getOrDefault(epochs, "");
    return model
        .learningCurve()
        .filter(curve -> planned.matches("\\d{1,9}") && !curve.training().isEmpty())
        .map(
            curve -> own.with(epochs, Math.min(Integer.parseInt(planned), curve.training().size())))
        .orElse(own);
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
