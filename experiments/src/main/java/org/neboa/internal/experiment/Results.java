package org.neboa.internal.experiment;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.tables.write.CsvOutput;
import org.neboa.domain.internal.evaluation.CrossValidation;
import org.neboa.internal.config.Version;
import org.neboa.internal.report.Figures;
import org.neboa.internal.report.Section;

/** Writes an experiment's figures as {@code results.json} and {@code results.csv}. */
record Results(List<Trial.Result> trials, List<String> failures, List<Section> studies) {
  private static final String HEADER =
      "data,model,family,backend,seed,standardised,mean_log_density,std_error,rows,kind,low,high,"
          + "mean_over_members,published,seconds,chosen,mean_over_members_std_error";

  void write(String title, String source, Workspace workspace) {
    List<Figures> results = trials.stream().map(Results::figures).toList();
    List<Figures> gaps = new ArrayList<>();
    DataSection.of(trials).forEach(data -> gaps.addAll(data.differences()));
    Figures all = new Figures().with("title", title).with("neboa", Version.NEBOA);
    all.with("cores", Runtime.getRuntime().availableProcessors());
    all.with("results", results).with("differences", gaps).with("failures", failures);
    all.with("studies", Lists.transform(studies, Results::figures)).with("experiment", source);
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
    Figures figures = new Figures().with("data", trial.data().name());
    figures.with("model", trial.plan().name()).with("family", trial.plan().family().name());
    figures.with("backend", trial.backend()).with("seed", trial.seed());
    figures.with("standardised", trial.data().parts().standardised());
    figures.with(result.outcome().standing().evaluation());
    result.overMembers().ifPresent(own -> figures.withOverMembers(own.standing().evaluation()));
    trial.published().ifPresent(figure -> figures.with("published", figure));
    List<Figures> parts = new ArrayList<>();
    for (CrossValidation.Tested<Trial.Choice> fold : result.outcome().folds()) {
      parts.add(figures(fold, trial.modelFile(parts.size())));
    }
    figures.with("seconds", result.outcome().standing().seconds());
    figures.with("chosen", Trial.Result.chosen(List.of(result)));
    return figures.with("resumed", result.resumed()).with("parts", parts);
  }

  private static Figures figures(CrossValidation.Tested<Trial.Choice> fold, String modelFile) {
    CachedFits.Fit fit = fold.details().fit();
    Figures figures = new Figures().with("model_file", modelFile);
    figures.with("mean_log_density", fold.scores().evaluation().meanLogDensity());
    figures.with("fit_seconds", fit.log().seconds());
    figures.with("settings", fold.model().snapshot().settings().asMap());
    fit.model().provenance().ifPresent(provenance -> figures.with("provenance", provenance));
    fit.model().learningCurve().ifPresent(own -> figures.with("learning_curve", own));
    return figures.with("candidates", Lists.transform(fold.details().grid(), Results::figures));
  }

  private static Figures figures(Trial.GridPoint point) {
    Figures figures = new Figures().with("settings", point.searched().asMap());
    point.curve().ifPresent(own -> figures.with("learning_curve", own));
    point.failure().ifPresent(why -> figures.with("failure", why));
    if (point.validation().isPresent()) {
      figures.with(
          "validation_log_density", point.validation().get().evaluation().meanLogDensity());
      figures.with("seconds", point.validation().get().seconds());
    }
    return figures;
  }
}
