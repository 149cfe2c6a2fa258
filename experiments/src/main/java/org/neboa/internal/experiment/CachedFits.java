package org.neboa.internal.experiment;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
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
import org.neboa.api.LearningCurve;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.io.Sha256;
import org.neboa.datasets.internal.models.CheckpointFile;
import org.neboa.internal.config.Version;
import org.neboa.internal.scoring.ComparableScores;

/** Fits and scores one family, reusing the results that an earlier run left in the workspace. */
record CachedFits(Family family, Neboa neboa, Workspace workspace) {
  /**
   * What the report needs of a fit and the model's file does not hold.
   *
   * @param resumed if so, the seconds are only those since the checkpoint
   */
  record Log(double seconds, boolean resumed, @Nullable LearningCurve curve) {}

  record Fit(String key, FittedModel model, Log log) {}

  /**
   * Scores, in a form that JSON keeps.
   *
   * @param byMembers for an ensemble, the mean log-density under the mixture of its first k
   *     members, for each k
   * @param members for an ensemble, each member's own mean
   * @param rowsOverMembers for an ensemble of several members, each row's mean under them
   */
  record Scored(
      List<Double> logDensities,
      Kind kind,
      Interval error,
      List<Double> byMembers,
      List<Double> members,
      List<Double> rowsOverMembers,
      double seconds) {
    static Scored of(Ensemble.Breakdown all, double seconds) {
      List<Scores> members = all.members();
      return new Scored(
          listed(all.mixture()),
          all.mixture().kind(),
          all.mixture().error(),
          CachedFits.byMembers(members),
          members.stream().map(member -> member.evaluation().meanLogDensity()).toList(),
          members.size() < 2 ? List.of() : listed(ComparableScores.meanOfEachRow(members)),
          seconds);
    }

    Scores scores() {
      return scores(logDensities);
    }

    Optional<Scores> overMembers() {
      return rowsOverMembers.isEmpty() ? Optional.empty() : Optional.of(scores(rowsOverMembers));
    }

    private Scores scores(List<Double> rows) {
      return new Scores(rows.stream().mapToDouble(score -> score).toArray(), row -> kind, error);
    }
  }

  String key(Settings settings, Table train, Optional<Table> validation) {
    Configuration where = neboa.configuration();
    return Workspace.key(
        Version.NEBOA,
        pluginCode(),
        family.name(),
        settings,
        where.backend(),
        where.device(),
        where.precision(),
        where.kernels(),
        where.seed(),
        DataSet.identity(train),
        validation.map(DataSet::identity));
  }

  static String scoresKey(String fitKey, Table rows) {
    return Workspace.key(fitKey, DataSet.identity(rows));
  }

  /** The log of a fit whose model the workspace has. */
  Optional<Log> earlier(String key) {
    return workspace
        .lookUp(key, Log.class)
        .filter(log -> Files.exists(workspace.work(key + ".neboa")));
  }

  Fit fit(Settings settings, Table train, Optional<Table> validation) {
    String key = key(settings, train, validation);
    Path file = workspace.work(key + ".neboa");
    Optional<Log> earlier = earlier(key);
    if (earlier.isPresent()) {
      return new Fit(key, neboa.load(file), earlier.get());
    }
    Path checkpoint = workspace.work(key + ".checkpoint");
    boolean resumed = Files.exists(checkpoint);
    FitOptions options =
        FitOptions.of(settings).withoutPercentiles().withCheckpoint(checkpoint, resumed);
    // Opens the backend first, so that its start-up is not timed.
    neboa.engine();
    long start = System.nanoTime();
    FittedModel model =
        neboa.fit(family.name(), validation.map(options::withValidation).orElse(options), train);
    Log log =
        new Log((System.nanoTime() - start) / 1e9, resumed, model.learningCurve().orElse(null));
    model.save(file);
    workspace.store(key, log);
    CheckpointFile.delete(checkpoint);
    return new Fit(key, model, log);
  }

  Scored score(Fit fit, Table rows) {
    String key = scoresKey(fit.key(), rows);
    return workspace.cached(key, Scored.class, () -> scoreAfresh(fit.model(), rows));
  }

  private Scored scoreAfresh(FittedModel model, Table rows) {
    neboa.engine();
    long start = System.nanoTime();
    Ensemble.Breakdown all = model.scoreMembers(rows);
    return Scored.of(all, (System.nanoTime() - start) / 1e9);
  }

  private static List<Double> listed(Scores scores) {
    return Arrays.stream(scores.logDensities()).boxed().toList();
  }

  private static List<Double> byMembers(List<Scores> members) {
    double[] sums = new double[members.isEmpty() ? 0 : members.get(0).rows()];
    Arrays.fill(sums, Double.NEGATIVE_INFINITY);
    List<Double> means = new ArrayList<>();
    for (Scores member : members) {
      Arrays.setAll(sums, row -> ComparableScores.logAdd(sums[row], member.logDensity(row)));
      means.add(Arrays.stream(sums).average().orElseThrow() - Math.log(means.size() + 1.0));
    }
    return means;
  }

  /**
   * Checksums of the plug-ins' files, so that a plug-in's family is fitted again when its code
   * changes.
   */
  private List<String> pluginCode() {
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
