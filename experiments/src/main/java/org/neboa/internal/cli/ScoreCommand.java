package org.neboa.internal.cli;

import java.util.List;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Scores;
import org.neboa.datasets.internal.tables.CsvOutput;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "score",
    description = "Print each row's log-density as CSV, in order.",
    footer = "%nExample:%n  neboa score m.neboa --data rows.csv > scores.csv")
final class ScoreCommand extends ModelCommand {
  @Mixin private DataOptions data;

  @Override
  void run(FittedModel model, Neboa neboa) {
    Scores scores = model.score(data.readFor(model, neboa, terminal()));
    terminal()
        .write(
            out ->
                new CsvOutput(out, false)
                    .write(
                        List.of("log_density", "kind"),
                        scores.rows(),
                        row -> List.of(scores.logDensity(row), scores.kind())));
  }
}
