package org.neboa.internal.run;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.neboa.Neboa;
import org.neboa.api.Evaluation;
import org.neboa.api.FitContext;
import org.neboa.api.NeboaException;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.domain.Split;
import org.neboa.internal.run.plan.DataSet;
import org.neboa.internal.run.plan.ModelPlan;
import org.neboa.internal.scoring.ComparableScores;
import org.neboa.internal.scoring.RankingRule;

/** One model on one data set, with one backend and one seed. */
record Trial(DataSet data, ModelPlan plan, String backend, long seed) {
  /** The share of a training part that chooses among a grid, if there are no validation rows. */
  private static final double CHOOSING = 1.0 / 9;

  /** One combination of a grid, with its validation figure or else why it has none. */
  record Candidate(
      Settings searched,
      Optional<Evaluation> validation,
      Optional<String> failure,
      double seconds) {}

  /**
   * What came of one part of the data. Unlike {@code test}, its scores are in the report's units.
   */
  record PartResult(
      Settings chosen,
      List<Candidate> candidates,
      CachedFits.Fit fit,
      CachedFits.Scored test,
      Scores scores,
      Optional<Scores> overMembers,
      String modelFile) {}

  record Outcome(Trial trial, List<PartResult> parts) {
    Evaluation evaluation() {
      return ComparableScores.pooled(parts.stream().map(PartResult::scores).toList());
    }

    /** Of the chosen models' fits and tests, without the search. */
    double seconds() {
      return parts.stream()
          .mapToDouble(part -> part.fit().log().seconds() + part.test().seconds())
          .sum();
    }

    boolean resumed() {
      return parts.stream().anyMatch(part -> part.fit().log().resumed());
    }

    /** For an ensemble of several members in every part, the mean of their own figures. */
    Optional<Evaluation> overMembers() {
      List<Scores> known = parts.stream().flatMap(part -> part.overMembers().stream()).toList();
      return known.size() < parts.size()
          ? Optional.empty()
          : Optional.of(ComparableScores.pooled(known));
    }
  }

  Outcome run(Neboa neboa, Workspace workspace, Progress progress) {
    CachedFits fits = new CachedFits(plan.family(), neboa, workspace);
    List<PartResult> results = new ArrayList<>();
    for (DataSet.Part part : data.parts()) {
      List<Candidate> candidates =
          plan.grid().size() > 1 ? search(part, fits, progress) : List.of();
      Settings chosen = candidates.isEmpty() ? plan.grid().get(0) : best(candidates, part);
      // With given validation rows this is the search's own fit, which is remembered.
      CachedFits.Fit fit =
          fits.fit(plan.with(chosen), labelled(part.train(), chosen), part.validation());
      CachedFits.Scored test = fits.score(fit, part.test());
      String file =
          "models/%s/%s.%s.seed%s%s.neboa"
              .formatted(
                  Workspace.slug(data.name()),
                  Workspace.slug(plan.name()),
                  backend,
                  seed,
                  data.parts().size() > 1 ? ".fold" + (results.size() + 1) : "");
      fit.model().save(workspace.file(file));
      results.add(
          new PartResult(
              chosen,
              candidates,
              fit,
              test,
              reported(test.scores(), part),
              test.overMembers().map(scores -> reported(scores, part)),
              file));
    }
    return new Outcome(this, results);
  }

  private Scores reported(Scores scores, DataSet.Part part) {
    return data.standardised()
        ? ComparableScores.standardised(scores, part.train(), part.test())
        : scores;
  }

  private List<Candidate> search(DataSet.Part part, CachedFits fits, Progress progress) {
    Split split =
        part.validation()
            .map(rows -> new Split(part.train(), rows))
            .orElseGet(
                () ->
                    Split.of(part.train(), new FitContext(fits.neboa().engine(), seed), CHOOSING));
    List<Candidate> candidates = new ArrayList<>();
    for (Settings searched : plan.grid()) {
      try {
        CachedFits.Fit fit =
            fits.fit(
                plan.with(searched),
                labelled(split.train(), searched),
                Optional.of(split.validation()));
        CachedFits.Scored scored = fits.score(fit, split.validation());
        candidates.add(
            new Candidate(
                searched,
                Optional.of(ComparableScores.pooled(List.of(scored.scores()))),
                Optional.empty(),
                fit.log().seconds() + scored.seconds()));
      } catch (NeboaException failure) {
        // A full disk says nothing about these settings.
        if (failure.getCause() instanceof IOException) {
          throw failure;
        }
        progress.note(plan.name() + " with " + searched + " failed: " + failure.getMessage());
        candidates.add(
            new Candidate(
                searched, Optional.empty(), Optional.ofNullable(failure.getMessage()), 0));
      }
    }
    return candidates;
  }

  private static Settings best(List<Candidate> candidates, DataSet.Part part) {
    RankingRule rule = new RankingRule(part.validation().orElse(part.train()).hasBlanks());
    return candidates.stream()
        .filter(candidate -> candidate.failure().isEmpty())
        .min(Comparator.comparing(candidate -> candidate.validation().orElseThrow(), rule))
        .orElseThrow(
            () ->
                new NeboaException(
                    "every combination of the grid failed, the first because "
                        + candidates.get(0).failure().orElseThrow()))
        .searched();
  }

  /** The whole table decides the columns' labels, so that every part has them all. */
  private Table labelled(Table rows, Settings searched) {
    return rows.alignedTo(plan.family().reads(data.whole(), plan.with(searched)).schema());
  }
}
