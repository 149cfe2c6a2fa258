package org.neboa.internal.cli;

import java.util.List;
import java.util.function.IntFunction;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Scores;
import org.neboa.datasets.internal.tables.CsvOutput;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "score",
    description = "Print each row's log-density as CSV, in order.",
    footer = "%nExample:%n  neboa score m.neboa --data rows.csv > scores.csv")
final class ScoreCommand extends ModelCommand {
  private static final List<String> HEADER = List.of("log_density", "kind", "low", "high");

  @Mixin private DataOptions data;

  @Override
  void run(FittedModel model, Neboa neboa) {
    Scores scores = data.using(model, neboa, terminal(), model::score);
    int columns = scores.kind() == Kind.ESTIMATE ? 4 : 2;
    IntFunction<List<?>> line =
        row -> {
          Interval interval = scores.error().plus(scores.logDensity(row));
          return List.of(scores.logDensity(row), scores.kind(row), interval.low(), interval.high())
              .subList(0, columns);
        };
    terminal()
        .write(
            out ->
                new CsvOutput(out, false).write(HEADER.subList(0, columns), scores.rows(), line));
  }
}
