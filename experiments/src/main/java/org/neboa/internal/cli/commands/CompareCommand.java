package org.neboa.internal.cli.commands;

import static org.neboa.internal.report.TextTable.fixed;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.neboa.Comparison;
import org.neboa.FitOptions;
import org.neboa.Neboa;
import org.neboa.Ranking;
import org.neboa.api.Evaluation;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.internal.cli.options.ColumnOptions;
import org.neboa.internal.cli.options.DataOptions;
import org.neboa.internal.cli.options.DataSource;
import org.neboa.internal.cli.options.OutputChecks;
import org.neboa.internal.cli.options.SettingOptions;
import org.neboa.internal.report.ComparisonReport;
import org.neboa.internal.report.Figures;
import org.neboa.internal.scoring.RankingRule;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "compare",
    description = "Fit the families that suit a table, and rank them on the same held-out rows.",
    footer = "%nExample:%n  neboa compare --data wine.csv --ignore quality --out best.neboa")
final class CompareCommand extends Subcommand {
  @Mixin private DataOptions data;
  @Mixin private ColumnOptions columns;

  @Option(
      names = "--models",
      split = ",",
      paramLabel = "FAMILY",
      description = "Only these families.")
  private List<String> families = new ArrayList<>();

  @Option(
      names = "--folds",
      paramLabel = "N",
      description =
          "Cross-validate in N folds (default: hold out a fifth, or use a catalogue's test split).")
  private Optional<Integer> folds = Optional.empty();

  @Option(
      names = "--standardise",
      description =
          "Report log-densities as if each real column had a standard deviation of 1 in training.")
  private boolean standardise;

  @Option(
      names = "--out",
      paramLabel = "MODEL",
      description = "Fit the winner again, on all the rows, and save it.")
  private Optional<Path> out = Optional.empty();

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Write an HTML page with the ranking and pictures.")
  private Optional<Path> report = Optional.empty();

  @Option(names = "--json", description = "Print one JSON object.")
  private boolean json;

  @Mixin private SettingOptions settingOptions;

  @Override
  void run(Neboa neboa) {
    families.forEach(neboa::family);
    DataSource source = data.source(neboa, terminal());
    TableText text = source.forTraining(columns::applyTo);
    out.ifPresent(file -> OutputChecks.forModel(file, source.name()));
    Optional<OutputFile> page = report.map(file -> OutputChecks.checked(file, source.name()));
    Optional<Table> validation =
        source.isWholeDataset() && folds.isEmpty()
            ? Optional.of(source.heldOut("valid", text.table()))
            : Optional.empty();
    Ranking ranking = source.apply(text, rows -> comparison(rows, validation, source).run());
    RankingRule rule = ComparisonReport.rule(ranking);
    if (json) {
      printJson(ranking, rule);
    } else {
      printTable(ranking, rule);
    }
    out.ifPresent(
        file -> {
          FitOptions options = FitOptions.of(ranking.best().settings());
          FitOptions validated = validation.map(options::withValidation).orElse(options);
          neboa.fit(ranking.best().family(), validated, ranking.rows()).save(file);
          progress().note("Saved " + file + ".");
        });
    String title = new File(source.toString()).getName();
    page.ifPresent(file -> ComparisonReport.of(title, ranking, standardise, neboa).write(file));
  }

  /** A benchmark that brings its validation rows is ranked on its test rows. */
  private Comparison comparison(Table rows, Optional<Table> validation, DataSource source) {
    Comparison comparison =
        source.neboa().compare(rows).among(families).withSettings(settingOptions.given());
    if (folds.isPresent()) {
      comparison = comparison.withFolds(folds.get());
    } else if (validation.isPresent()) {
      comparison =
          comparison.withValidation(validation.get()).withTest(source.heldOut("test", rows));
    }
    return standardise ? comparison.standardised() : comparison;
  }

  private void printJson(Ranking ranking, RankingRule rule) {
    List<Figures> entries = new ArrayList<>();
    for (Ranking.Entry entry : ranking.entries()) {
      entries.add(
          new Figures()
              .with("family", entry.family())
              .with(entry.evaluation())
              .withData("reliable", rule.isReliable(entry.evaluation()))
              .with("seconds", entry.seconds()));
    }
    Figures all = new Figures().withData("standardised", standardise).with("ranking", entries);
    terminal().print(all.withData("skipped", ranking.skipped()), true);
  }

  private void printTable(Ranking ranking, RankingRule rule) {
    String figure = standardise ? "standardised_log_density" : "mean_log_density";
    List<List<String>> lines = new ArrayList<>();
    lines.add(List.of("rank", "family", figure, "std_error", "rows", "kind", "seconds"));
    for (Ranking.Entry entry : ranking.entries()) {
      Evaluation own = entry.evaluation();
      lines.add(
          List.of(
              Integer.toString(lines.size()),
              entry.family(),
              own.zeroDensityRows() > 0
                  ? "-inf (" + Messages.count(own.zeroDensityRows(), "row") + ")"
                  : fixed(own.meanLogDensity(), 3),
              own.stdError().isPresent() ? fixed(own.stdError().getAsDouble(), 3) : "-",
              Long.toString(own.rows()),
              rule.describe(own),
              fixed(entry.seconds(), 1)));
    }
    terminal().printColumns(lines);
    ComparisonReport.leftOut(ranking).forEach(progress()::note);
  }
}
