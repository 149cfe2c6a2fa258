package org.neboa.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.neboa.FittedModel;
import org.neboa.api.Evaluation;
import org.neboa.api.Interval;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.tables.write.CsvOutput;
import org.neboa.internal.installed.Version;
import org.neboa.internal.report.Figures;
import org.neboa.internal.report.Section;

/** Writes an experiment's figures as {@code results.json} and {@code results.csv}. */
record Results(
    Experiment experiment,
    List<Trial.Outcome> outcomes,
    List<String> failures,
    List<Section> studies) {
  private static final List<String> HEADER =
      List.of(
          "data",
          "model",
          "family",
          "backend",
          "seed",
          "standardised",
          "mean_log_density",
          "std_error",
          "rows",
          "kind",
          "low",
          "high",
          "mean_over_members",
          "published",
          "seconds",
          "chosen",
          "mean_over_members_std_error");

  void write(Workspace workspace) {
    Figures all =
        new Figures()
            .with("title", experiment.title())
            .with("neboa", Version.NEBOA)
            .with("cores", Runtime.getRuntime().availableProcessors())
            .with("results", outcomes.stream().map(Results::figures).toList())
            .withData("failures", failures)
            .with(
                "studies",
                studies.stream()
                    .map(
                        study ->
                            new Figures()
                                .with("title", study.title())
                                .withData("tables", study.listings()))
                    .toList())
            .with("experiment", experiment.text());
    OutputFile.at(workspace.file("results.json"))
        .write(out -> out.write(all.json(true).getBytes(UTF_8)));
    OutputFile.at(workspace.file("results.csv"))
        .write(
            out ->
                new CsvOutput(out, false)
                    .write(HEADER, outcomes.size(), row -> line(outcomes.get(row))));
  }

  private static List<Object> line(Trial.Outcome outcome) {
    Trial trial = outcome.trial();
    Evaluation evaluation = outcome.evaluation();
    return List.of(
        trial.data().name(),
        trial.plan().name(),
        trial.plan().family().name(),
        trial.backend(),
        trial.seed(),
        trial.data().standardised(),
        evaluation.meanLogDensity(),
        cell(stdError(evaluation)),
        evaluation.rows(),
        evaluation.kind(),
        cell(evaluation.interval().map(Interval::low)),
        cell(evaluation.interval().map(Interval::high)),
        cell(outcome.overMembers().map(Evaluation::meanLogDensity)),
        cell(published(trial)),
        outcome.seconds(),
        outcome.parts().stream()
            .map(part -> part.chosen().toString())
            .distinct()
            .collect(Collectors.joining("; ")),
        cell(outcome.overMembers().flatMap(Results::stdError)));
  }

  private static Optional<Double> stdError(Evaluation evaluation) {
    return evaluation.stdError().stream().boxed().findAny();
  }

  private static Object cell(Optional<Double> figure) {
    return figure.isPresent() ? figure.get() : "";
  }

  private static Optional<Double> published(Trial trial) {
    return Optional.ofNullable(trial.plan().published().get(trial.data().name()));
  }

  private static Figures figures(Trial.Outcome outcome) {
    Trial trial = outcome.trial();
    Figures figures =
        new Figures()
            .with("data", trial.data().name())
            .with("model", trial.plan().name())
            .with("family", trial.plan().family().name())
            .with("backend", trial.backend())
            .with("seed", trial.seed())
            .with("standardised", trial.data().standardised())
            .with(outcome.evaluation());
    outcome.overMembers().ifPresent(figures::withOverMembers);
    published(trial).ifPresent(figure -> figures.with("published", figure));
    return figures
        .with("seconds", outcome.seconds())
        .with("resumed", outcome.resumed())
        .with("parts", outcome.parts().stream().map(Results::figures).toList());
  }

  private static Figures figures(Trial.PartResult part) {
    FittedModel model = part.fit().model();
    Figures figures =
        new Figures()
            .with("model_file", part.modelFile())
            .with("mean_log_density", part.scores().evaluation().meanLogDensity())
            .with("fit_seconds", part.fit().log().seconds())
            .withData("settings", model.model().snapshot().settings().asMap())
            .withData("provenance", model.provenance().orElseThrow());
    Optional.ofNullable(part.fit().log().curve())
        .ifPresent(curve -> figures.withData("learning_curve", curve));
    return figures.with(
        "candidates",
        part.candidates().stream()
            .map(
                candidate -> {
                  Figures own = new Figures().withData("settings", candidate.searched().asMap());
                  return candidate
                      .failure()
                      .map(why -> own.with("failure", why))
                      .orElseGet(
                          () ->
                              own.with(
                                      "validation_log_density",
                                      candidate.validation().orElseThrow().meanLogDensity())
                                  .with("seconds", candidate.seconds()));
                })
            .toList());
  }
}
