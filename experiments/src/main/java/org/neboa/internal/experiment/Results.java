package org.neboa.internal.experiment;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.neboa.FittedModel;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.tables.write.CsvOutput;
import org.neboa.internal.config.Version;
import org.neboa.internal.report.Figures;
import org.neboa.internal.report.Section;

/** Writes an experiment's figures as {@code results.json} and {@code results.csv}. */
record Results(
    Experiment experiment,
    List<Trial.Outcome> outcomes,
    List<DataSection> byData,
    List<String> failures,
    List<Section> studies) {
  private static final String HEADER =
      "data,model,family,backend,seed,standardised,mean_log_density,std_error,rows,kind,low,high,"
          + "mean_over_members,published,seconds,chosen,mean_over_members_std_error";

  void write(Workspace workspace) {
    List<Figures> results = outcomes.stream().map(Results::figures).toList();
    Figures all =
        new Figures()
            .with("title", experiment.title())
            .with("neboa", Version.NEBOA)
            .with("cores", Runtime.getRuntime().availableProcessors())
            .with("results", results)
            .with(
                "differences", byData.stream().flatMap(own -> own.differences().stream()).toList())
            .withData("failures", failures)
            .with("studies", studies.stream().map(Results::figures).toList())
            .with("experiment", experiment.text());
    OutputFile.at(workspace.file("results.json"))
        .write(out -> out.write(all.json(true).getBytes(UTF_8)));
    List<String> header = List.of(HEADER.split(","));
    IntFunction<List<?>> line = row -> header.stream().map(results.get(row)::cell).toList();
    OutputFile.at(workspace.file("results.csv"))
        .write(out -> new CsvOutput(out, false).write(header, results.size(), line));
  }

  private static Figures figures(Section study) {
    return new Figures().with("title", study.title()).withData("tables", study.listings());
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
            .withData("standardised", trial.data().standardised())
            .with(outcome.evaluation());
    outcome.overMembers().ifPresent(figures::withOverMembers);
    trial.published().ifPresent(figure -> figures.with("published", figure));
    return figures
        .with("seconds", outcome.seconds())
        .with("chosen", Trial.Outcome.chosen(List.of(outcome)))
        .withData("resumed", outcome.resumed())
        .with("parts", outcome.parts().stream().map(Results::figures).toList());
  }

  private static Figures figures(Trial.PartResult part) {
    FittedModel model = part.fit().model();
    Figures figures =
        new Figures()
            .with("model_file", part.modelFile())
            .with("mean_log_density", part.scores().evaluation().meanLogDensity())
            .with("fit_seconds", part.fit().log().seconds())
            .withData("settings", model.model().snapshot().settings().asMap());
    model.provenance().ifPresent(provenance -> figures.withData("provenance", provenance));
    Optional.ofNullable(part.fit().log().curve())
        .ifPresent(curve -> figures.withData("learning_curve", curve));
    return figures.with("candidates", part.candidates().stream().map(Results::figures).toList());
  }

  private static Figures figures(Trial.Candidate candidate) {
    Figures figures = new Figures().withData("settings", candidate.searched().asMap());
    return candidate.failure().isPresent()
        ? figures.with("failure", candidate.failure().get())
        : figures
            .with(
                "validation_log_density",
                candidate.validation().orElseThrow().evaluation().meanLogDensity())
            .with("seconds", candidate.seconds());
  }
}
