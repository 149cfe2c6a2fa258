package org.neboa.internal.experiment;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.neboa.Neboa;
import org.neboa.api.Evaluation;
import org.neboa.api.FitContext;
import org.neboa.api.NeboaException;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.domain.Split;
import org.neboa.internal.scoring.ComparableScores;
import org.neboa.internal.scoring.RankingRule;
import org.neboa.internal.scoring.Standing;

/** One model on one data set, with one backend and one seed. */
record Trial(DataSet data, ModelPlan plan, String backend, long seed) {
  /**
   * The share of the training rows that a grid search holds out, if there are no validation rows.
   */
  private static final double SEARCH_HOLDOUT = 1.0 / 9;

  /** One combination of a grid, with its validation figure or else why it has none. */
  record Candidate(
      Settings searched, Optional<Standing> validation, Optional<String> failure, double seconds) {}

  /**
   * The result on one fold. {@code scores} are standardised if the data set asks for it, and {@code
   * test} never is.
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

    /** The time to fit and test the chosen models, without the grid search. */
    double seconds() {
      return parts.stream()
          .mapToDouble(part -> part.fit().log().seconds() + part.test().seconds())
          .sum();
    }

    /** The different grid points that were chosen in any part of these outcomes. */
    static String chosen(List<Outcome> outcomes) {
      return outcomes.stream()
          .flatMap(outcome -> outcome.parts().stream())
          .map(part -> part.chosen().toString())
          .distinct()
          .collect(Collectors.joining("; "));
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

  Optional<Double> published() {
    return Optional.ofNullable(plan.published().get(data.name()));
  }

  Outcome run(Neboa neboa, Workspace workspace, Progress progress) {
    CachedFits fits = new CachedFits(plan.family(), neboa, workspace);
    List<PartResult> results = new ArrayList<>();
    for (DataSet.Part part : data.parts()) {
      List<Candidate> candidates =
          plan.grid().size() > 1 ? search(part, fits, progress) : List.of();
      Settings chosen = candidates.isEmpty() ? plan.grid().get(0) : best(candidates, part);
      // With given validation rows this is the search's own fit, which is cached.
      CachedFits.Fit fit =
          fits.fit(plan.with(chosen), withAllLabels(part.train(), chosen), part.validation());
      results.add(
          result(results.size(), chosen, candidates, fit, fits.score(fit, part.test()), workspace));
    }
    return new Outcome(this, results);
  }

  /** Saves one part's model, and puts its scores on the report's scale. */
  PartResult result(
      int index,
      Settings chosen,
      List<Candidate> candidates,
      CachedFits.Fit fit,
      CachedFits.Scored test,
      Workspace workspace) {
    DataSet.Part part = data.parts().get(index);
    String fold = data.parts().size() > 1 ? ".fold" + (index + 1) : "";
    String file =
        "models/%s/%s.%s.seed%s%s.neboa"
            .formatted(
                Workspace.slug(data.name()), Workspace.slug(plan.name()), backend, seed, fold);
    fit.model().save(workspace.file(file));
    Optional<Scores> overMembers = test.overMembers().map(own -> reported(own, part));
    return new PartResult(
        chosen, candidates, fit, test, reported(test.scores(), part), overMembers, file);
  }

  /** Asks a cluster for the fits that need no earlier result: the grid's, or else the only one. */
  void requestFirstFits(String title, CachedFits fits, RemoteFits remote) {
    for (DataSet.Part part : data.parts()) {
      if (plan.grid().size() == 1) {
        requestFinalFit(title, plan.grid().get(0), part, fits, remote);
        continue;
      }
      Split split = searchSplit(part, fits);
      for (Settings searched : plan.grid()) {
        remote.request(
            title + " with " + searched,
            fits,
            plan.with(searched),
            withAllLabels(split.train(), searched),
            Optional.of(split.validation()),
            split.validation());
      }
    }
  }

  /** Asks for the fits under the settings that the grid search chose. */
  void requestChosenFits(String title, CachedFits fits, RemoteFits remote) {
    if (plan.grid().size() > 1) {
      for (DataSet.Part part : data.parts()) {
        requestFinalFit(title, best(search(part, fits, Progress.SILENT), part), part, fits, remote);
      }
    }
  }

  private void requestFinalFit(
      String title, Settings chosen, DataSet.Part part, CachedFits fits, RemoteFits remote) {
    Table train = withAllLabels(part.train(), chosen);
    remote.request(title, fits, plan.with(chosen), train, part.validation(), part.test());
  }

  private Scores reported(Scores scores, DataSet.Part part) {
    return data.standardised()
        ? ComparableScores.standardised(scores, part.train(), part.test())
        : scores;
  }

  private Split searchSplit(DataSet.Part part, CachedFits fits) {
    return part.validation().isPresent()
        ? new Split(part.train(), part.validation().get())
        : Split.of(part.train(), new FitContext(fits.neboa().engine(), seed), SEARCH_HOLDOUT);
  }

  private List<Candidate> search(DataSet.Part part, CachedFits fits, Progress progress) {
    Split split = searchSplit(part, fits);
    List<Candidate> candidates = new ArrayList<>();
    for (Settings searched : plan.grid()) {
      try {
        Table train = withAllLabels(split.train(), searched);
        CachedFits.Fit fit = fits.fit(plan.with(searched), train, Optional.of(split.validation()));
        CachedFits.Scored scored = fits.score(fit, split.validation());
        Standing figure =
            Standing.of(
                ComparableScores.pooled(List.of(scored.scores())), List.of(fit.model().model()));
        double seconds = fit.log().seconds() + scored.seconds();
        candidates.add(new Candidate(searched, Optional.of(figure), Optional.empty(), seconds));
      } catch (NeboaException failure) {
        // A full disk says nothing about these settings.
        if (failure.getCause() instanceof IOException) {
          throw failure;
        }
        progress.note(plan.name() + " with " + searched + " failed: " + failure.getMessage());
        Optional<String> why = Optional.of(String.valueOf(failure.getMessage()));
        candidates.add(new Candidate(searched, Optional.empty(), why, 0));
      }
    }
    return candidates;
  }

  private static Settings best(List<Candidate> candidates, DataSet.Part part) {
    RankingRule rule = new RankingRule(part.validation().orElse(part.train()).hasBlanks());
    List<Candidate> fitted = candidates.stream().filter(own -> own.failure().isEmpty()).toList();
    if (fitted.isEmpty()) {
      String first = candidates.get(0).failure().orElseThrow();
      throw new NeboaException("every combination of the grid failed, the first because " + first);
    }
    return rule.inOrder(fitted, own -> own.validation().orElseThrow()).get(0).searched();
  }

  /** Labels come from the whole table, so that a fold which lacks one still knows it. */
  private Table withAllLabels(Table rows, Settings searched) {
    return rows.alignedTo(plan.family().reads(data.whole(), plan.with(searched)).schema());
  }
}
