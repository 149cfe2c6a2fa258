package org.neboa.internal.experiment;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.neboa.api.LearningCurve;
import org.neboa.api.NeboaException;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.domain.internal.evaluation.Candidate;
import org.neboa.domain.internal.evaluation.CrossValidation;
import org.neboa.domain.internal.evaluation.CrossValidation.Fold;
import org.neboa.domain.internal.evaluation.CrossValidation.Outcome;
import org.neboa.domain.internal.evaluation.CrossValidation.Tested;
import org.neboa.domain.internal.evaluation.Mixing;
import org.neboa.domain.internal.evaluation.Standing;
import org.neboa.internal.experiment.CachedFits.Fit;
import org.neboa.internal.report.TextTable;

/** One model on one data set, with one backend and one seed. */
record Trial(String title, DataSet data, ModelPlan plan, String backend, long seed) {
  /** One combination of a grid, with its validation figure or else why it has none. */
  record GridPoint(
      Settings searched,
      Optional<Standing> validation,
      Optional<LearningCurve> curve,
      Optional<String> failure) {}

  /** One fold's model, and how its settings were chosen. */
  record Choice(Settings chosen, List<GridPoint> grid, Fit fit) {}

  /** A finished trial, with its members' mean scores if every fold has an ensemble of several. */
  record Result(Trial trial, Outcome<Choice> outcome, Optional<Outcome<Choice>> overMembers) {
    List<Choice> choices() {
      return Lists.transform(outcome.folds(), Tested::details);
    }

    Fit fit(Fold fold) {
      return choices().get(fold.index()).fit;
    }

    boolean resumed() {
      return choices().stream().anyMatch(own -> own.fit.log().resumed());
    }

    /** The different grid points that were chosen in any fold of these results. */
    static String chosen(List<Result> results) {
      Set<String> all = new LinkedHashSet<>();
      results.forEach(result -> result.choices().forEach(own -> all.add(own.chosen.toString())));
      return String.join("; ", all);
    }
  }

  Optional<Double> published() {
    return Optional.ofNullable(plan.published().get(data.name()));
  }

  String modelFile(int fold) {
    String name = Workspace.slug(data.name()) + "/" + Workspace.slug(plan.name());
    String part = data.folds() > 1 ? ".fold" + (fold + 1) : "";
    return "models/%s.%s.seed%s%s.neboa".formatted(name, backend, seed, part);
  }

  /** Tests and saves a model on each fold. A mixture's members are among the earlier results. */
  Result run(List<Result> earlier, CachedFits fits, Progress progress) {
    Function<Fold, Tested<Choice>> test =
        fold -> {
          Choice own = plan.mixes() ? mix(earlier, fold, fits) : choose(fold, fits, progress);
          own.fit.model().save(fits.workspace().file(modelFile(fold.index())));
          return own.fit.with(own);
        };
    Outcome<Choice> outcome = data.parts().run(test);
    Function<Fold, Tested<Choice>> overMembers =
        fold -> {
          Tested<Choice> own = outcome.folds().get(fold.index());
          Scores mean = own.details().fit.test().overMembers().orElseThrow();
          return new Tested<>(own.model(), mean, own.seconds(), own.details());
        };
    List<Choice> choices = Lists.transform(outcome.folds(), Tested::details);
    boolean isEnsemble = choices.stream().allMatch(own -> own.fit.test().overMembers().isPresent());
    return new Result(
        this, outcome, isEnsemble ? Optional.of(data.parts().run(overMembers)) : Optional.empty());
  }

  /** Asks a cluster for the fits that need no earlier result: the grid's, or else the only one. */
  void requestFirstFits(CachedFits fits, RemoteFits remote) {
    boolean searches = plan.grid().size() > 1;
    for (Fold fold : data.parts().folds()) {
      Fold first = searches ? forSearch(fold, fits).folds().get(0) : fold;
      for (Settings point : plan.grid()) {
        request(searches ? title + " with " + point : title, point, first, fits, remote);
      }
    }
  }

  /** Asks for the fits under the settings that the grid search chose. */
  void requestChosenFits(CachedFits fits, RemoteFits remote) {
    if (plan.grid().size() > 1) {
      for (Fold fold : data.parts().folds()) {
        request(title, best(search(fold, fits, Progress.SILENT)), fold, fits, remote);
      }
    }
  }

  private void request(String name, Settings point, Fold fold, CachedFits fits, RemoteFits remote) {
    Candidate candidate = plan.with(point);
    remote.request(name, candidate, data.parts().readBy(candidate, fold), fits);
  }

  /** With given validation rows, the chosen fit is the search's own, which is cached. */
  private Choice choose(Fold fold, CachedFits fits, Progress progress) {
    List<GridPoint> grid = plan.grid().size() > 1 ? search(fold, fits, progress) : List.of();
    Settings chosen = grid.isEmpty() ? plan.grid().get(0) : best(grid);
    return new Choice(chosen, grid, fit(chosen, fold, fits));
  }

  private Fit fit(Settings point, Fold fold, CachedFits fits) {
    Candidate candidate = plan.with(point);
    Fold own = data.parts().readBy(candidate, fold);
    return fits.fit(candidate, own, fits.keys(candidate, own));
  }

  private CrossValidation forSearch(Fold fold, CachedFits fits) {
    return data.parts().within(fold, fits.neboa().engine(), seed);
  }

  private List<GridPoint> search(Fold fold, CachedFits fits, Progress progress) {
    CrossValidation inner = forSearch(fold, fits);
    List<GridPoint> grid = new ArrayList<>();
    for (Settings point : plan.grid()) {
      try {
        Outcome<Optional<LearningCurve>> outcome =
            inner.run(
                only -> {
                  Fit own = fit(point, only, fits);
                  return own.with(own.model().learningCurve());
                });
        Optional<LearningCurve> curve = outcome.first().details();
        grid.add(new GridPoint(point, Optional.of(outcome.standing()), curve, Optional.empty()));
      } catch (NeboaException failure) {
        // A full disk says nothing about these settings.
        if (failure.getCause() instanceof IOException) {
          throw failure;
        }
        String why = String.valueOf(failure.getMessage());
        progress.note(plan.name() + " with " + point + " failed: " + why);
        grid.add(new GridPoint(point, Optional.empty(), Optional.empty(), Optional.of(why)));
      }
    }
    return grid;
  }

  private static Settings best(List<GridPoint> grid) {
    List<GridPoint> fitted = grid.stream().filter(own -> own.failure.isEmpty()).toList();
    if (fitted.isEmpty()) {
      String first = grid.get(0).failure.orElseThrow();
      throw new NeboaException("every combination of the grid failed, the first because " + first);
    }
    return Standing.ranked(fitted, own -> own.validation.orElseThrow()).get(0).searched;
  }

  /** Fits nothing but weights, for the exact models among the earlier results. */
  private Choice mix(List<Result> earlier, Fold fold, CachedFits fits) {
    List<Result> alike = new ArrayList<>(earlier);
    alike.removeIf(
        own -> !own.trial.data.name().equals(data.name()) || !own.trial.backend.equals(backend));
    List<Result> members = Mixing.eligible(alike, Result::outcome);
    if (members.isEmpty()) {
      throw new NeboaException("no model before it has exact figures, so there is nothing to mix");
    }
    Table rows = fold.validation().orElseThrow();
    List<Scores> validated = new ArrayList<>();
    for (Result member : members) {
      // The engine that made a fit has been closed, so its model is loaded again.
      Path file = fits.workspace().file(member.trial.modelFile(fold.index()));
      CachedFits.Keys keys = CachedFits.keys(member.fit(fold).key(), rows);
      validated.add(fits.score(fits.neboa().load(file), rows, keys).scores());
    }
    Mixing mixing = Mixing.of(validated);
    // The report shows each model's weight, over all its seeds, as what validation chose.
    Map<String, Double> shares = new LinkedHashMap<>();
    for (int k = 0; k < members.size(); k++) {
      shares.merge(members.get(k).trial.plan.name(), mixing.weights().get(k), Double::sum);
    }
    Settings chosen = Settings.of(Maps.transformValues(shares, share -> TextTable.fixed(share, 2)));
    return new Choice(
        chosen, List.of(), fits.mix(mixing, Lists.transform(members, own -> own.fit(fold))));
  }
}
