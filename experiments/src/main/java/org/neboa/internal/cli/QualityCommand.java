package org.neboa.internal.cli;

import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.neboa.Neboa;
import org.neboa.Quality;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.internal.report.QualityReport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "quality",
    description =
        "Judge synthetic rows from any source: are they like real rows, and do they copy any?",
    footer =
        "%nThese checks are no guarantee of privacy.%n%nExample:%n  neboa quality --train train.csv --held-out test.csv --synthetic samples.csv")
final class QualityCommand extends Subcommand {

  @Option(
      names = "--train",
      required = true,
      paramLabel = "DATA",
      description = "The real rows that the generator learned from.")
  private String train;

  @Option(
      names = "--held-out",
      required = true,
      paramLabel = "DATA",
      description = "Other real rows, which it has not seen.")
  private String heldOut;

  @Option(
      names = "--synthetic",
      required = true,
      paramLabel = "DATA",
      description = "The rows to judge.")
  private String synthetic;

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Write an HTML page of real against synthetic rows.")
  private Optional<Path> report = Optional.empty();

  @Option(names = "--json", description = "Print one JSON object, with every column and pair.")
  private boolean json;

  @Option(names = "--fail", description = "Exit with the status 3 if a check fails.")
  private boolean fail;

  @Mixin private FormatOptions format;
  @Mixin private ColumnOptions columns;

  @Override
  void run(Neboa neboa) {
    if (Stream.of(train, heldOut, synthetic).filter("-"::equals).count() > 1) {
      throw new InputException("only one of the three tables can come from standard input");
    }
    Optional<OutputFile> page =
        report.map(file -> OutputChecks.checked(file, train, heldOut, synthetic));
    Table real = format.source(train, neboa, terminal()).forTraining(columns::applyTo).table();
    Table unseen = format.source(heldOut, neboa, terminal()).beside(real);
    DataSource source = format.source(synthetic, neboa, terminal());
    Table drawn = source.beside(real);
    Quality quality = neboa.quality(real, unseen, drawn);
    QualityReport result = new QualityReport(quality);
    try {
      if (json) {
        terminal().print(result.figures(), true);
      } else {
        print("%s\n\n", quality);
        terminal().printColumns(result.summary().lines());
      }
    } finally {
      // A reader such as head may close the output early, which must not cost the page.
      page.ifPresent(file -> result.page(source.title(), real, drawn).write(file));
    }
    if (fail && !quality.passes()) {
      throw new NeboaCommand.Exit(NeboaCommand.CHECK_FAILED, null);
    }
  }
}
