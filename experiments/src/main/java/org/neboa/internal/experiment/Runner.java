package org.neboa.internal.experiment;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.BiConsumer;
import org.neboa.Configuration;
import org.neboa.Neboa;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.internal.config.Backends;
import org.neboa.internal.config.Version;
import org.neboa.internal.fitting.QuietProgress;
import org.neboa.internal.report.Picture;
import org.neboa.internal.report.Report;
import org.neboa.internal.report.Section;

/** Runs an experiment file into a folder. */
public final class Runner {
  /** The report's sections without their pictures, and a sentence for each model that failed. */
  public record Summary(List<Section> sections, List<String> failures) {}

  private final Experiment experiment;
  private final Configuration configuration;
  private final Progress progress;

  /**
   * Checks the whole file and reads its data.
   *
   * @throws InputException naming the line of the first fault
   */
  public Runner(Path file, Neboa neboa, Progress progress) {
    this.experiment = Experiment.read(file, neboa, progress);
    // The file alone decides the models' settings.
    this.configuration = neboa.configuration().withSettings(Settings.defaults());
    this.progress = progress;
  }

  /** The amount of work, such as {@code 12 fits and 1 study}. */
  public String size() {
    int fits =
        trials().stream()
            .mapToInt(trial -> trial.data().folds() * trial.plan().grid().size())
            .sum();
    int studies = experiment.studies().size();
    return Messages.count(fits, "fit")
        + (studies == 0 ? "" : " and " + studies + (studies == 1 ? " study" : " studies"));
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

        progress.note(
            "[%s/%s] %s"
                .formatted(results.size() + failures.size() + 1, trials.size(), trial.title()));
        try (Neboa neboa = open(trial)) {
          results.add(trial.run(results, new CachedFits(neboa, workspace), progress));
        } catch (NeboaException failure) {
          failures.add(trial.title() + " failed: " + failure.getMessage());
          progress.note(failures.get(failures.size() - 1));
        }
      }
      List<Section> studies =
          experiment.studies().stream().map(study -> run(study, workspace)).toList();
      List<DataSection> byData = new ArrayList<>();
      for (DataSet data : experiment.data()) {
        List<Trial.Result> own =
            results.stream()
                .filter(result -> result.trial().data().name().equals(data.name()))
                .toList();
        if (!own.isEmpty()) {
          byData.add(new DataSection(data, own));
        }
      }
      new Results(experiment, results, byData, failures, studies).write(workspace);
      List<Section> sections = new ArrayList<>();
      byData.forEach(data -> sections.add(illustrated(data, workspace)));
      sections.addAll(studies);
      write(sections, failures, workspace);
      return new Summary(sections, failures);
    }
  }

  private List<Trial> trials() {
    List<Trial> trials = new ArrayList<>();
    for (DataSet data : experiment.data()) {
      for (ModelPlan plan : data.models()) {
        for (String backend : experiment.backends()) {
          for (long seed : plan.seeds()) {
            String title =
                "%s on %s".formatted(plan.name(), data.name())
                    + (experiment.backends().size() > 1 ? ", " + backend : "")
                    + (plan.seeds().size() > 1 ? ", seed " + seed : "");
            trials.add(new Trial(title, data, plan, backend, seed));
          }
        }
      }
    }
    return trials;
  }

  private Section run(Study study, Workspace workspace) {
    Configuration first = on(experiment.backends().get(0));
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
    new Report(experiment.title(), experiment.description(), all)
        .write(OutputFile.at(workspace.file("report.html")));
    for (Section section : sections) {
      for (Picture picture : section.pictures()) {
        String name = Workspace.slug(picture.subject()) + "." + Workspace.slug(picture.gallery());
        OutputFile.at(
                workspace.file("pictures/" + Workspace.slug(section.title()) + "/" + name + ".png"))
            .write(out -> out.write(Base64.getDecoder().decode(picture.png())));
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
