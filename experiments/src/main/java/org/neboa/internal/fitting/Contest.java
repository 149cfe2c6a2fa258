package org.neboa.internal.fitting;

import com.google.common.base.Joiner;
import com.google.common.base.Stopwatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.neboa.api.Checkpoints;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.LearningCurve;
import org.neboa.api.Model;
import org.neboa.api.NeboaException;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.evaluation.Candidate;
import org.neboa.domain.internal.evaluation.CrossValidation;
import org.neboa.domain.internal.evaluation.CrossValidation.Fold;
import org.neboa.domain.internal.evaluation.CrossValidation.Outcome;
import org.neboa.domain.internal.evaluation.CrossValidation.Tested;
import org.neboa.domain.internal.evaluation.Standing;
import org.neboa.internal.config.Remedies;

/**
 * Cross-validates some families, and ranks them.
 *
 * @param budget in seconds. Each family in turn gets an even share of the time that is left
 */
public record Contest(Fitter fitter, Remedies remedies, CrossValidation folds, double budget) {
  /** How one fold's training went. */
  public record Training(Optional<LearningCurve> curve, boolean wasCut) {}

  /** A family's result, with the settings under which to fit it again. */
  public record Entry(Candidate candidate, Outcome<Training> outcome) {}

  /** The best first. A family that fails is added to {@code skipped}, with the reason. */
  public List<Entry> rank(List<Candidate> candidates, Map<String, String> skipped) {
    folds.duplicatesWarning().ifPresent(fitter.progress()::note);
    List<Entry> entries = new ArrayList<>();
    Stopwatch watch = Stopwatch.createStarted();
    int waiting = candidates.size();
    for (Candidate candidate : candidates) {
      // Some work cannot be stopped, and its overrun must not leave the last families no time.
      double share =
          Math.max(
              budget / (2 * candidates.size()),
              (budget - QuietProgress.seconds(watch)) / waiting--);
      try {
        entries.add(remedies.around(() -> entry(candidate, share / folds.folds().size())));
      } catch (NeboaException failure) {
        skipped.put(candidate.name(), String.valueOf(failure.getMessage()));
      }
    }
    if (entries.isEmpty()) {
      throw new InputException(
          "no family could be fitted: "
              + Joiner.on("; ").withKeyValueSeparator(": ").join(skipped));
    }
    List<Entry> ranked = Standing.ranked(entries, entry -> entry.outcome.standing());
    for (Entry entry : ranked) {
      if (!entry.outcome.standing().isReliable()) {
        fitter
            .progress()
            .note(
                entry.candidate.name()
                    + "'s figure may be far too high, so it ranks above only those that it is"
                    + " proven to beat.");
      }
    }
    return ranked;
  }

  private Entry entry(Candidate candidate, double secondsPerFold) {
    Outcome<Training> outcome =
        folds.run(fold -> test(candidate, folds.readBy(candidate, fold), secondsPerFold));
    boolean wasCut = outcome.folds().stream().anyMatch(fold -> fold.details().wasCut);
    fitter
        .progress()
        .note(
            String.format(
                Locale.ROOT,
                "%s: %.3f, in %.0f s%s.",
                candidate.name(),
                outcome.standing().evaluation().meanLogDensity(),
                outcome.standing().seconds(),
                wasCut ? ", cut short by the budget" : ""));
    return new Entry(wasCut ? withEpochsDone(candidate, outcome.first()) : candidate, outcome);
  }

  private Tested<Training> test(Candidate candidate, Fold fold, double mostSeconds) {
    Engine engine = fitter.engine().get();
    Stopwatch watch = Stopwatch.createStarted();
    QuietProgress quiet = new QuietProgress(fitter.progress(), candidate.name(), mostSeconds);
    CurveRecorder recorder = new CurveRecorder(quiet);
    Optional<Table> validation =
        fold.validation().map(given -> given.alignedTo(fold.train().schema()));
    Model model =
        candidate
            .estimator()
            .fit(
                fold.train(),
                new FitContext(
                    engine,
                    fitter.seed(),
                    validation,
                    recorder,
                    Checkpoints.NONE,
                    Optional.empty()));
    Scores scores = model.score(fold.test(), engine);
    return new Tested<>(
        model,
        scores,
        QuietProgress.seconds(watch),
        new Training(recorder.curve(), quiet.ranOut()));
  }

  /** So that fitting the model again takes about as long, with a schedule that reaches its end. */
  private static Candidate withEpochsDone(Candidate own, Tested<Training> fit) {
    String epochs = TrainingSettings.EPOCHS.name();
    String planned = fit.model().snapshot().settings().asMap().getOrDefault(epochs, "");
    int done = fit.details().curve.map(curve -> curve.training().size()).orElse(0);
    return done > 0 && planned.matches("\\d{1,9}")
        ? new Candidate(
            own.family(), own.settings().with(epochs, Math.min(Integer.parseInt(planned), done)))
        : own;
  }
}
