package org.neboa.internal.experiment;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.FileUtils;
import org.neboa.Configuration;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.models.Packing;
import org.neboa.domain.internal.evaluation.Candidate;
import org.neboa.domain.internal.evaluation.CrossValidation;

/**
 * Has a cluster put an experiment's fits into the workspace. The run that follows finds them done,
 * so its results are those of one machine, and it makes any fit that the cluster could not.
 */
final class RemoteFits {
  private final Cluster cluster;
  private final Path folder;
  private final Progress progress;
  private final Map<String, FitJob> waiting = new LinkedHashMap<>();
  private final Set<String> noted = new HashSet<>();

  RemoteFits(Cluster cluster, Workspace workspace, Progress progress) {
    this.cluster = cluster;
    this.folder = workspace.work("cluster");
    this.progress = progress;
  }

  /** Asks for a fit and its scores of the test rows, unless the workspace has that fit. */
  void request(String title, Candidate candidate, CrossValidation.Fold fold, CachedFits fits) {
    CachedFits.Keys keys = fits.keys(candidate, fold);
    if (waiting.containsKey(keys.fit()) || fits.earlier(keys).isPresent()) {
      return;
    }
    Configuration where = fits.neboa().configuration();
    Optional<String> obstacle = cluster.cannotFit(candidate.family(), where);
    if (obstacle.isPresent()) {
      if (noted.add(obstacle.get())) {
        progress.note(obstacle.get() + ", so those fits run here.");
      }
      return;
    }
    Map<String, String> configuration = new LinkedHashMap<>();
    where.backend().ifPresent(name -> configuration.put("backend", name));
    where.precision().ifPresent(type -> configuration.put("precision", type.toString()));
    configuration.put("kernels", where.kernels().toString());
    configuration.put("seed", Long.toString(where.seed()));
    configuration.put("check-nan", Boolean.toString(where.checksNaN()));
    String train = fileOf(fold.train());
    String valid = fold.validation().map(this::fileOf).orElse(null);
    String test = fileOf(fold.test());
    Map<String, String> settings = candidate.settings().asMap();
    FitJob job =
        new FitJob(title, candidate.name(), settings, configuration, train, valid, test, keys);
    waiting.put(keys.fit(), job);
  }

  /** Runs the fits that were asked for, and waits for them. */
  void await() {
    if (waiting.isEmpty()) {
      return;
    }
    int total = waiting.size();
    AtomicInteger ended = new AtomicInteger();
    progress.note("Sending " + Messages.count(total, "fit") + " to the cluster.");
    try {
      FitJob.list(waiting.values(), folder);
      cluster.run(
          folder, news -> progress.note("[" + ended.incrementAndGet() + "/" + total + "] " + news));
    } finally {
      waiting.clear();
      FileUtils.deleteQuietly(folder.toFile());
    }
  }

  private String fileOf(Table rows) {
    String name = Workspace.key(rows) + ".table";
    if (!Files.exists(folder.resolve(name))) {
      Packing.write(folder.resolve(name), Packing.pack(rows));
    }
    return name;
  }
}
