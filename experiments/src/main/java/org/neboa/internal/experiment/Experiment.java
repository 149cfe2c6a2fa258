package org.neboa.internal.experiment;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.neboa.Configuration;
import org.neboa.Neboa;
import org.neboa.api.NeboaException;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.internal.config.Backends;
import org.neboa.internal.config.Choices;
import org.neboa.internal.config.Version;
import org.neboa.internal.config.Yaml;
import org.neboa.internal.fitting.QuietProgress;
import org.neboa.internal.report.Picture;
import org.neboa.internal.report.Report;
import org.neboa.internal.report.Section;

/** An experiment file that has passed every check, with its data read. It runs into a folder. */
public final class Experiment {
  /** The report's sections without their pictures, and a sentence for each model that failed. */
  public record Summary(List<Section> sections, List<String> failures) {}

  private static final List<String> KEYS =
      List.of(
          "title", "description", "backends", "seeds", "precision", "data", "models", "studies");

  private final Configuration configuration;
  private final Progress progress;
  private final String text;
  private final String title;
  private final String description;
  private final List<String> backends;
  private final List<DataSet> dataSets;
  private final List<Study> studies;

  /** Checks the whole file before reading data, so that a mistake's line is named at once. */
  public Experiment(Path file, Neboa neboa, Progress progress) {
    // The file alone decides the models' settings.
    this.configuration = neboa.configuration().withSettings(Settings.defaults());
    this.progress = progress;
    Yaml root = Yaml.read(file).allowing(KEYS);
    String usual = Backends.choose(configuration.backend(), configuration.device()).name();
    Function<String, String> known = name -> Choices.pick("backend", name, Backends.names());
    backends = root.find("backends").map(list -> list.each(known)).orElse(List.of(usual));
    List<DataPlan> data = new ArrayList<>();
    root.items("data").forEach(item -> data.add(new DataPlan(item, configuration, progress)));
    List<String> names = data.stream().map(DataPlan::name).toList();
    requireDistinct(data, DataPlan::name, DataPlan::origin);
    List<ModelPlan> models =
        root.items("models").stream().map(item -> ModelPlan.of(item, root, names, neboa)).toList();
    if (root.find("studies").isEmpty()) {
      root.require("data", "models");
    }
    Function<DataPlan, List<ModelPlan>> modelsOf =
        plan -> models.stream().filter(model -> model.data().contains(plan.name())).toList();
    data.forEach(plan -> requireDistinct(modelsOf.apply(plan), ModelPlan::name, ModelPlan::origin));
    List<Function<List<DataSet>, Study>> planned =
        root.items("studies").stream().map(item -> Study.of(item, names)).toList();
    text = root.source();
    title = root.text("title").orElse(file.toFile().getName().replaceFirst("\\.ya?ml$", ""));
    description = root.text("description").orElse("").strip();
    dataSets =
        data.stream().map(plan -> plan.read(modelsOf.apply(plan), neboa.families())).toList();
    studies = planned.stream().map(study -> study.apply(dataSets)).toList();
  }

  /** Names become file names, which keep only letters and digits. */
  private static <T> void requireDistinct(
      List<T> plans, Function<T, String> name, Function<T, Yaml> origin) {
    Set<String> seen = new HashSet<>();
    for (T plan : plans) {
      if (!seen.add(Workspace.slug(name.apply(plan)))) {
        String problem = "the name %s is taken; give a 'name' with other letters or digits";
        throw origin.apply(plan).fault(problem.formatted(Messages.quoted(name.apply(plan))));
      }
    }
  }

  /** The amount of work, such as {@code 12 fits and 1 study}. */
  public String size() {
    int fits =
        trials().stream().mapToInt(own -> own.data().folds() * own.plan().grid().size()).sum();
    String more = " and " + studies.size() + (studies.size() == 1 ? " study" : " studies");
    return Messages.count(fits, "fit") + (studies.isEmpty() ? "" : more);
  }

  /** Makes the fits on a cluster, and leaves them in the folder for {@link #run} to find. */
  public void fitOn(Cluster cluster, Path folder) {
    try (Workspace workspace = new Workspace(folder)) {
      RemoteFits remote = new RemoteFits(cluster, workspace, progress);
      forEachTrial(workspace, (trial, fits) -> trial.requestFirstFits(fits, remote));
      remote.await();
      forEachTrial(workspace, (trial, fits) -> trial.requestChosenFits(fits, remote));
      remote.await();
    }
  }

  private void forEachTrial(Workspace workspace, BiConsumer<Trial, CachedFits> work) {
    for (Trial trial : trials().stream().filter(own -> !own.plan().mixes()).toList()) {
      try (Neboa neboa = open(trial)) {
        work.accept(trial, new CachedFits(neboa, workspace));
      } catch (NeboaException failure) {
        // The run meets a trial's own failure again, and reports it. A full disk is no such thing.
        if (failure.getCause() instanceof IOException) {
          throw failure;
        }
      }
    }
  }

  /** A model that fails does not stop the others. */
  public Summary run(Path folder) {
    try (Workspace workspace = new Workspace(folder)) {
      List<Trial.Result> results = new ArrayList<>();
      List<String> failures = new ArrayList<>();
      List<Trial> trials = trials();
      for (Trial trial : trials) {
        int number = results.size() + failures.size() + 1;
        progress.note("[%s/%s] %s".formatted(number, trials.size(), trial.title()));
        try (Neboa neboa = open(trial)) {
          results.add(trial.run(results, new CachedFits(neboa, workspace), progress));
        } catch (NeboaException failure) {
          failures.add(trial.title() + " failed: " + failure.getMessage());
          progress.note(failures.get(failures.size() - 1));
        }
      }
      List<Section> studied = studies.stream().map(study -> run(study, workspace)).toList();
      new Results(results, failures, studied).write(title, text, workspace);
      List<Section> sections = new ArrayList<>();
      DataSection.of(results).forEach(data -> sections.add(illustrated(data, workspace)));
      sections.addAll(studied);
      write(sections, failures, workspace);
      return new Summary(sections, failures);
    }
  }

  private List<Trial> trials() {
    List<Trial> trials = new ArrayList<>();
    for (DataSet data : dataSets) {
      for (ModelPlan plan : data.models()) {
        for (String backend : backends) {
          for (long seed : plan.seeds()) {
            String name = plan.name() + " on " + data.name();
            name += backends.size() > 1 ? ", " + backend : "";
            name += plan.seeds().size() > 1 ? ", seed " + seed : "";
            trials.add(new Trial(name, data, plan, backend, seed));
          }
        }
      }
    }
    return trials;
  }

  private Section run(Study study, Workspace workspace) {
    Configuration first = on(backends.get(0));
    return workspace.cached(
        Workspace.key(
            Version.NEBOA, study.identity(), first.backend(), first.precision(), first.seed()),
        Section.class,
        () -> {
          progress.note("Study: " + study.title());
          try (Neboa neboa = Neboa.open(first, new QuietProgress(progress, "Study"))) {
            return study.run(neboa);
          }
        });
  }

  private Section illustrated(DataSection data, Workspace workspace) {
    progress.note("Drawing " + data.data().name() + ".");
    Section section = data.figures();
    List<Trial.Result> shown = data.shown();
    for (int rank = 0; rank < shown.size(); rank++) {
      try (Neboa neboa = open(shown.get(rank).trial())) {
        section = section.and(data.illustrations(shown.get(rank), rank == 0, neboa, workspace));
      }
    }
    return section;
  }

  private void write(List<Section> sections, List<String> failures, Workspace workspace) {
    List<Section> all = new ArrayList<>(sections);
    if (!failures.isEmpty()) {
      all.add(0, new Section("Failures", failures, List.of(), List.of()));
    }
    new Report(title, description, all).write(OutputFile.at(workspace.file("report.html")));
    for (Section section : sections) {
      String folder = "pictures/" + Workspace.slug(section.title()) + "/";
      for (Picture picture : section.pictures()) {
        String name = Workspace.slug(picture.subject()) + "." + Workspace.slug(picture.gallery());
        workspace.write(folder + name + ".png", Base64.getDecoder().decode(picture.png()));
      }
    }
  }

  private Neboa open(Trial trial) {
    Configuration seeded = on(trial.backend()).with("seed", trial.seed());
    return Neboa.open(
        trial.plan().precision().map(type -> seeded.with("precision", type)).orElse(seeded),
        new QuietProgress(progress, trial.plan().family().name()));
  }

  private Configuration on(String backend) {
    return configuration
        .with("backend", backend)
        .with("device", Backends.deviceFor(backend, configuration.device()));
  }
}
