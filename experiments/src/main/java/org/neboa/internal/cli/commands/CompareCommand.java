package org.neboa.internal.cli.commands;

import static org.neboa.internal.report.TextTable.fixed;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.neboa.Comparison;
import org.neboa.FitOptions;
import org.neboa.Neboa;
import org.neboa.Ranking;
import org.neboa.api.Evaluation;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.OutputFile;
import org.neboa.datasets.internal.tables.TableReader;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.internal.cli.options.ColumnOptions;
import org.neboa.internal.cli.options.DataOptions;
import org.neboa.internal.cli.options.OutputChecks;
import org.neboa.internal.cli.options.SettingOptions;
import org.neboa.internal.report.ComparisonReport;
import org.neboa.internal.report.Figures;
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
          "Hold out every row once, in N parts (default: a fifth, or a catalogue's test split).")
  private Optional<Integer> folds = Optional.empty();

  @Option(
      names = "--standardise",
      description =
          "Give figures for real columns divided by their training rows' standard deviations.")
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
    TableText text =
        DataOptions.open(
            data.source(),
            "train",
            neboa,
            terminal(),
            new TableReader(columns.over(data.format()), progress()::note)::readText);
    out.ifPresent(file -> OutputChecks.checked(file, data.source()));
    Optional<OutputFile> page = report.map(file -> OutputChecks.checked(file, data.source()));
    Function<String, Table> split =
        name ->
            DataOptions.open(
                data.source(), name, neboa, terminal(), data.alike(text.table(), progress())::read);
    Optional<Table> validation =
        Optional.of("valid").filter(name -> data.isWholeDataset() && folds.isEmpty()).map(split);
    Ranking ranking =
        DataOptions.naming(
            data.source(),
            text,
            rows -> {
              Comparison all =
                  neboa.compare(rows).among(families).withSettings(settingOptions.given());
              Comparison parted =
                  folds
                      .map(all::withFolds)
                      .or(
                          () ->
                              validation.map(
                                  valid -> all.withValidation(valid).withTest(split.apply("test"))))
                      .orElse(all);
              return (standardise ? parted.standardised() : parted).run();
            });
    print(ranking);
    out.ifPresent(
        file -> {
          FitOptions options = FitOptions.of(ranking.best().settings());
          neboa
              .fit(
                  ranking.best().family(),
                  validation.map(options::withValidation).orElse(options),
                  ranking.rows())
              .save(file);
          progress().note("Saved " + file + ".");
        });
    page.ifPresent(
        file ->
            ComparisonReport.of(
                    new File(DataOptions.shown(data.source())).getName(),
                    ranking,
                    standardise,
                    neboa)
                .write(file));
  }

  private void print(Ranking ranking) {
    List<Figures> entries =
        ranking.entries().stream()
            .map(
                entry ->
                    new Figures()
                        .with("family", entry.family())
                        .with(entry.evaluation())
                        .with("seconds", entry.seconds()))
            .toList();
    if (json) {
      Figures skipped = new Figures();
      ranking.skipped().forEach(skipped::with);
      terminal()
          .print(
              new Figures()
                  .with("standardised", standardise)
                  .with("ranking", entries)
                  .with("skipped", skipped),
              true);
      return;
    }
    List<List<String>> lines = new ArrayList<>();
    lines.add(
        List.of(
            "rank",
            "family",
            standardise ? "standardised_log_density" : "mean_log_density",
            "std_error",
            "rows",
            "kind",
            "seconds"));
    for (Ranking.Entry entry : ranking.entries()) {
      Evaluation evaluation = entry.evaluation();
      lines.add(
          List.of(
              Integer.toString(lines.size()),
              entry.family(),
              evaluation.zeroDensityRows() > 0
                  ? "-inf (" + Messages.count(evaluation.zeroDensityRows(), "row") + ")"
                  : fixed(evaluation.meanLogDensity(), 3),
              evaluation.stdError().stream()
                  .mapToObj(error -> fixed(error, 3))
                  .findAny()
                  .orElse("-"),
              Long.toString(evaluation.rows()),
              evaluation.kind().toString(),
              fixed(entry.seconds(), 1)));
    }
    terminal().printColumns(lines);
    ComparisonReport.leftOut(ranking).forEach(progress()::note);
  }
}
