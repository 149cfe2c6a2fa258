package org.neboa.internal.experiment;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.neboa.Configuration;
import org.neboa.FitOptions;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Ensemble;
import org.neboa.api.Family;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.io.Sha256;
import org.neboa.datasets.internal.models.CheckpointFile;
import org.neboa.domain.internal.evaluation.Candidate;
import org.neboa.domain.internal.evaluation.ComparableScores;
import org.neboa.domain.internal.evaluation.CrossValidation.Fold;
import org.neboa.domain.internal.evaluation.CrossValidation.Tested;
import org.neboa.domain.internal.evaluation.Mixing;
import org.neboa.internal.config.Version;
import org.neboa.internal.fitting.QuietProgress;

/** Fits and scores models, reusing the results that an earlier run left in the workspace. */
record CachedFits(Neboa neboa, Workspace workspace) {
  /** What a model's file lacks for the report. A resumed fit's seconds start at its checkpoint. */
  record Log(double seconds, boolean resumed) {}

  /** The names under which the workspace keeps a fit and its scores of the test rows. */
  record Keys(String fit, String scores) implements Serializable {}

  /** A model with its scores of the test rows. */
  record Fit(String key, FittedModel model, Log log, Scored test) {
    <T> Tested<T> with(T details) {
      return new Tested<>(model.model(), test.scores(), log.seconds + test.seconds, details);
    }
  }

  /**
   * Scores, in a form that JSON keeps.
   *
   * @param stdErrors each row's own, if any has one
   * @param byMembers for an ensemble, the mean log-density under the mixture of its first k
   *     members, for each k
   * @param members for an ensemble, each member's own mean
   * @param rowsOverMembers for an ensemble of several members, each row's mean under them
   */
  record Scored(
      List<Double> logDensities,
      Kind kind,
      Interval error,
      @Nullable List<Double> stdErrors,
      List<Double> byMembers,
      List<Double> members,
      List<Double> rowsOverMembers,
      double seconds) {
    static Scored of(Ensemble.Breakdown all, double seconds) {
      List<Scores> members = all.members();
      Scores mixed = all.mixture();
      List<Double> rows = Doubles.asList(mixed.logDensities());
      List<Double> growing = ComparableScores.growingEnsemble(members);
      List<Double> means = members.stream().map(own -> own.evaluation().meanLogDensity()).toList();
      List<Double> over =
          members.size() < 2
              ? List.of()
              : Doubles.asList(ComparableScores.meanOfEachRow(members).logDensities());
      List<Double> errors =
          mixed.hasStdErrors()
              ? IntStream.range(0, rows.size()).mapToObj(mixed::stdError).toList()
              : null;
      return new Scored(rows, mixed.kind(), mixed.error(), errors, growing, means, over, seconds);
    }

    Scores scores() {
      return scores(logDensities);
    }

    Optional<Scores> overMembers() {
      return rowsOverMembers.isEmpty() ? Optional.empty() : Optional.of(scores(rowsOverMembers));
    }

    private Scores scores(List<Double> rows) {
      Scores plain = new Scores(Doubles.toArray(rows), row -> kind, error);
      return stdErrors == null ? plain : plain.withStdErrors(stdErrors::get);
    }
  }

  Keys keys(Candidate candidate, Fold fold) {
    Configuration where = neboa.configuration();
    List<Object> causes = new ArrayList<>(List.of(Version.NEBOA, pluginCode(candidate.family())));
    causes.addAll(List.of(candidate.name(), candidate.settings()));
    causes.addAll(List.of(where.backend(), where.device(), where.precision(), where.kernels()));
    causes.addAll(List.of(where.seed(), fold.train(), fold.validation().map(Workspace::key)));
    return keys(Workspace.key(causes.toArray()), fold.test());
  }

  static Keys keys(String fit, Table scored) {
    return new Keys(fit, Workspace.key(fit, scored));
  }

  /** The log of a fit whose model the workspace has. */
  Optional<Log> earlier(Keys keys) {
    Path model = workspace.work(keys.fit + ".neboa");
    return workspace.lookUp(keys.fit, Log.class).filter(log -> Files.exists(model));
  }

  Fit fit(Candidate candidate, Fold fold, Keys keys) {
    Path file = workspace.work(keys.fit + ".neboa");
    Optional<Log> earlier = earlier(keys);
    if (earlier.isPresent()) {
      FittedModel model = neboa.load(file);
      return new Fit(keys.fit, model, earlier.get(), score(model, fold.test(), keys));
    }
    Path checkpoint = workspace.work(keys.fit + ".checkpoint");
    boolean resumed = Files.exists(checkpoint);
    FitOptions plain = FitOptions.of(candidate.settings()).withoutPercentiles();
    FitOptions options = fold.validation().map(plain::withValidation).orElse(plain);
    Stopwatch watch = started();
    FittedModel model =
        neboa.fit(candidate.name(), options.withCheckpoint(checkpoint, resumed), fold.train());
    Log log = new Log(QuietProgress.seconds(watch), resumed);
    Inputs.requireComparable(model.schema(), fold.train().schema());
    model.save(file);
    workspace.store(keys.fit, log);
    CheckpointFile.delete(checkpoint);
    return new Fit(keys.fit, model, log, score(model, fold.test(), keys));
  }

  /** A mixture of fits, which took as long as they all did. */
  Fit mix(Mixing mixing, List<Fit> members) {
    Model model = mixing.model(Lists.transform(members, own -> own.model.model()));
    Scores test = mixing.scores(Lists.transform(members, own -> own.test.scores()));
    double fitting = members.stream().mapToDouble(own -> own.log.seconds).sum();
    double scoring = members.stream().mapToDouble(own -> own.test.seconds).sum();
    String key = Workspace.key(Lists.transform(members, Fit::key));
    Scored scored = Scored.of(new Ensemble.Breakdown(test, List.of()), scoring);
    return new Fit(key, neboa.restore(model.snapshot()), new Log(fitting, false), scored);
  }

  Scored score(FittedModel model, Table rows, Keys keys) {
    return workspace.cached(keys.scores, Scored.class, () -> score(model, rows, started()));
  }

  private static Scored score(FittedModel model, Table rows, Stopwatch watch) {
    return Scored.of(model.scoreMembers(rows), QuietProgress.seconds(watch));
  }

  /** Opens the backend first, so that its start-up is not timed. */
  private Stopwatch started() {
    neboa.engine();
    return Stopwatch.createStarted();
  }

  /** Checksums of the plug-ins' files, so that their families are fitted again when they change. */
  private List<String> pluginCode(Family family) {
    List<String> checksums = new ArrayList<>();
    for (Path plugin : isBuiltIn(family) ? List.<Path>of() : neboa.configuration().plugins()) {
      try (Stream<Path> files = Files.walk(plugin)) {
        for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
          checksums.add(Sha256.of(Files.readAllBytes(file)));
        }
      } catch (IOException failure) {
        throw FileErrors.unreadable(plugin, failure);
      }
    }
    return checksums;
  }

  static boolean isBuiltIn(Family family) {
    return family.getClass().getClassLoader() == Family.class.getClassLoader();
  }
}
