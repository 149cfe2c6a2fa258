package org.neboa.internal.experiment;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Maps;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.neboa.Configuration;
import org.neboa.Neboa;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.io.Scratch;
import org.neboa.datasets.internal.models.Packing;
import org.neboa.domain.internal.evaluation.Candidate;
import org.neboa.domain.internal.evaluation.CrossValidation.Fold;

/**
 * One fit of an experiment and the scoring that follows it, as plain data for another machine.
 * Tables are named by their files in the jobs' folder, since many jobs share each.
 */
public record FitJob(
    String title,
    String family,
    Map<String, String> settings,
    Map<String, String> configuration,
    String train,
    @Nullable String validation,
    String scored,
    CachedFits.Keys keys)
    implements Serializable {
  private static final String LIST = "jobs.json";

  public static List<FitJob> listedIn(Path folder) {
    Path file = folder.resolve(LIST);
    return FileErrors.reading(
        file, () -> List.of(new ObjectMapper().readValue(file.toFile(), FitJob[].class)));
  }

  static void list(Collection<FitJob> jobs, Path folder) {
    OutputFile.at(folder.resolve(LIST))
        .write(out -> out.write(new ObjectMapper().writeValueAsBytes(jobs)));
  }

  /** The files that it needs from the jobs' folder. */
  public List<String> tables() {
    return validation == null ? List.of(train, scored) : List.of(train, scored, validation);
  }

  /** Fits and scores as one machine does, and returns the workspace's new files by name. */
  public Map<String, byte[]> run(Function<String, byte[]> tables, int threads) {
    Configuration where = Configuration.defaults().with("threads", threads);
    for (Map.Entry<String, String> key : configuration.entrySet()) {
      where = where.with(key.getKey(), key.getValue());
    }
    try (Neboa neboa = Neboa.open(where, Progress.SILENT)) {
      return Scratch.inFolder(folder -> run(tables.andThen(Packing::table), neboa, folder));
    }
  }

  private Map<String, byte[]> run(Function<String, Table> tables, Neboa neboa, Path folder) {
    try (Workspace scratch = new Workspace(folder)) {
      Optional<Table> held = Optional.ofNullable(validation).map(tables);
      Fold fold = new Fold(0, tables.apply(train), held, tables.apply(scored));
      Candidate candidate = new Candidate(neboa.family(family), Settings.of(settings));
      new CachedFits(neboa, scratch).fit(candidate, fold, keys);
      // The log comes last, since it is what marks a fit as done.
      List<String> names =
          List.of(keys.fit() + ".neboa", keys.scores() + ".json", keys.fit() + ".json");
      return new LinkedHashMap<>(Maps.toMap(names, name -> Packing.bytesOf(scratch.work(name))));
    }
  }

  /** Puts the files that {@link #run} returned into the workspace that holds the jobs' folder. */
  public static void keep(Map<String, byte[]> files, Path folder) {
    files.forEach((name, bytes) -> Packing.write(folder.resolveSibling(name), bytes));
  }
}
