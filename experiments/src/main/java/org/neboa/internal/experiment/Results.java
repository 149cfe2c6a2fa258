package org.neboa.internal.experiment;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.tables.write.CsvOutput;
import org.neboa.domain.internal.evaluation.CrossValidation;
import org.neboa.internal.config.Version;
import org.neboa.internal.report.Figures;
import org.neboa.internal.report.Section;

/** Writes an experiment's figures as {@code results.json} and {@code results.csv}. */
record Results(
    String title,
    String source,
    List<Trial.Result> trials,
    List<DataSection> byData,
    List<String> failures,
    List<Section> studies) {
  private static final String HEADER =
      "data,model,family,backend,seed,standardised,mean_log_density,std_error,rows,kind,low,high,"
          + "mean_over_members,published,seconds,chosen,mean_over_members_std_error";

  void write(Workspace workspace) {
    List<Figures> results = trials.stream().map(Results::figures).toList();
    List<Figures> gaps = byData.stream().flatMap(own -> own.differences().stream()).toList();
    Figures all =
        new Figures()
            .with("title", title)
            .with("neboa", Version.NEBOA)
            .with("cores", Runtime.getRuntime().availableProcessors())
            .with("results", results)
            .with("differences", gaps)
            .with("failures", failures)
            .with("studies", studies.stream().map(Results::figures).toList())
            .with("experiment", source);
    workspace.write("results.json", all.json(true).getBytes(UTF_8));
    List<String> header = List.of(HEADER.split(","));
    IntFunction<List<?>> line = row -> header.stream().map(results.get(row)::cell).toList();
    OutputFile.at(workspace.file("results.csv"))
        .write(out -> new CsvOutput(out, false).write(header, results.size(), line));
  }

  private static Figures figures(Section study) {
    return new Figures().with("title", study.title()).with("tables", study.listings());
  }

  private static Figures figures(Trial.Result result) {
    Trial trial = result.trial();
    Figures figures =
        new Figures()
            .with("data", trial.data().name())
            .with("model", trial.plan().name())
            .with("family", trial.plan().family().name())
            .with("backend", trial.backend())
            .with("seed", trial.seed())
            .with("standardised", trial.data().parts().standardised())
            .with(result.outcome().standing().evaluation());
    result.overMembers().ifPresent(own -> figures.withOverMembers(own.standing().evaluation()));
    trial.published().ifPresent(figure -> figures.with("published", figure));
    List<Figures> parts = new ArrayList<>();
    for (CrossValidation.Tested<Trial.Choice> fold : result.outcome().folds()) {
      parts.add(figures(fold, trial.modelFile(parts.size())));
    }
    return figures
        .with("seconds", result.outcome().standing().seconds())
        .with("chosen", Trial.Result.chosen(List.of(result)))
        .with("resumed", result.resumed())
        .with("parts", parts);
  }

  private static Figures figures(CrossValidation.Tested<Trial.Choice> fold, String modelFile) {
    CachedFits.Fit fit = fold.details().fit();
    Figures figures =
        new Figures()
            .with("model_file", modelFile)
            .with("mean_log_density", fold.scores().evaluation().meanLogDensity())
            .with("fit_seconds", fit.log().seconds())
            .with("settings", fold.model().snapshot().settings().asMap());
    fit.model().provenance().ifPresent(provenance -> figures.with("provenance", provenance));
    Optional.ofNullable(fit.log().curve())
        .ifPresent(curve -> figures.with("learning_curve", curve));
    return figures.with(
        "candidates", fold.details().grid().stream().map(Results::figures).toList());
  }

  private static Figures figures(Trial.GridPoint point) {
    Figures figures = new Figures().with("settings", point.searched().asMap());
    point.failure().ifPresent(why -> figures.with("failure", why));
    if (point.validation().isPresent()) {
      figures.with(
          "validation_log_density", point.validation().get().evaluation().meanLogDensity());
      figures.with("seconds", point.validation().get().seconds());
    }
    return figures;
  }
}
