package org.neboa.internal.cli;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.neboa.Comparison;
import org.neboa.FitOptions;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.Ranking;
import org.neboa.api.InputException;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.internal.report.ComparisonReport;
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
      names = "--mix",
      description = "With --out, save the best mixture of the models in place of the winner.")
  private boolean mix;

  @Option(
      names = "--budget",
      paramLabel = "SECONDS",
      description = "Cut training short, so that the ranking takes about this long.")
  private Optional<Integer> budget = Optional.empty();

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
    if (mix && out.isEmpty()) {
      throw new InputException("--mix chooses what --out saves, so give --out too");
    }
    DataSource source = data.source(neboa, terminal());
    TableText text = source.forTraining(columns::applyTo);
    out.ifPresent(file -> OutputChecks.forModel(file, source.name()));
    Optional<OutputFile> page = report.map(file -> OutputChecks.checked(file, source.name()));
    boolean hasSplits = source.isWholeDataset() && folds.isEmpty();
    Optional<Table> validation =
        hasSplits ? Optional.of(source.heldOut("valid", text.table())) : Optional.empty();
    Ranking ranking = source.apply(text, rows -> comparison(rows, validation, source).run());
    ComparisonReport result = new ComparisonReport(ranking, standardise);
    if (json) {
      terminal().print(result.figures(), true);
    } else {
      terminal().printColumns(result.lines());
      result.leftOut().forEach(progress()::note);
      String offer =
          !mix && ranking.mixtureAhead().isPresent() ? " --mix --out MODEL saves it." : "";
      result.mixture().ifPresent(sentence -> progress().note(sentence + offer));
    }
    if (out.isPresent()) {
      chosen(ranking, validation, neboa).save(out.get());
      note("Saved %s.", out.get());
    }
    page.ifPresent(file -> result.page(source.title(), neboa).write(file));
  }

  /** The mixture if it was asked for and is ahead, and otherwise the winner. */
  private FittedModel chosen(Ranking ranking, Optional<Table> validation, Neboa neboa) {
    Optional<Ranking.Mixture> mixture = ranking.mixtureAhead().filter(any -> mix);
    if (mix && mixture.isEmpty()) {
      progress().note("No mixture is ahead of " + ranking.best().family() + ", so that is saved.");
    }
    FitOptions plain =
        FitOptions.of(mixture.isPresent() ? Settings.defaults() : ranking.best().settings());
    FitOptions options = validation.map(plain::withValidation).orElse(plain);
    return mixture.isPresent()
        ? neboa.fitMixture(mixture.get(), options, ranking.rows())
        : neboa.fit(ranking.best().family(), options, ranking.rows());
  }

  /** A benchmark that brings its validation rows is ranked on its test rows. */
  private Comparison comparison(Table rows, Optional<Table> validation, DataSource source) {
    Comparison comparison =
        source.neboa().compare(rows).among(families).withSettings(settingOptions.given());
    comparison = budget.map(Duration::ofSeconds).map(comparison::withBudget).orElse(comparison);
    comparison = folds.map(comparison::withFolds).orElse(comparison);
    if (validation.isPresent()) {
      comparison =
          comparison.withValidation(validation.get()).withTest(source.heldOut("test", rows));
    }
    return standardise ? comparison.standardised() : comparison;
  }
}
