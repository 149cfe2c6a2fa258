package org.neboa.internal.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.neboa.Drift;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.internal.report.DriftReport;
import org.neboa.internal.verbs.Input;
import org.neboa.internal.verbs.ModelContext;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "drift",
    description = "Test whether a batch of rows is like the training rows, and say what moved.",
    footer = "%nExample:%n  neboa drift m.neboa --data today.csv --fail --report drift.html")
final class DriftCommand extends ModelCommand {
  @Mixin private DataOptions data;

  @Option(
      names = "--level",
      paramLabel = "P",
      description = "A p-value under this counts as drift (default: 0.05).")
  private double level = DriftReport.USUAL_LEVEL;

  @Option(names = "--fail", description = "Exit with the status 3 if the batch has drifted.")
  private boolean fail;

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Write an HTML page of what moved.")
  private Optional<Path> report = Optional.empty();

  @Option(names = "--json", description = "Print one JSON object.")
  private boolean json;

  private Optional<Drift> soFar = Optional.empty();

  @Override
  void run(FittedModel model, Neboa neboa) {
    ModelContext.requireShare(level, "the level");
    DataSource source = data.source(neboa, terminal());
    Optional<OutputFile> page = report.map(file -> output(file, source.name()));
    source.inBlocks(
        model,
        Input.ANYTHING,
        block -> add(source.apply(block, rows -> model.drift(rows, block.names(), true))));
    DriftReport result = new DriftReport(soFar.orElseThrow(), level);
    boolean drifted = result.drift().pValue() < level;
    page.ifPresent(file -> result.page(source.title()).write(file));
    if (json) {
      terminal().print(result.figures(), true);
    } else {
      print(drifted ? "%s\n\n" : "%s\n", result.verdict());
      terminal().printColumns(drifted ? result.moved().lines() : List.of());
    }
    if (fail && drifted) {
      throw new NeboaCommand.Exit(NeboaCommand.CHECK_FAILED, null);
    }
  }

  private void add(Drift own) {
    soFar = Optional.of(soFar.map(own::and).orElse(own));
  }
}
