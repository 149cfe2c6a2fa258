package org.neboa.internal.cli;

import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Evaluation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "evaluate",
    description = "Print the mean log-density of rows, in nats.",
    footer = "%nExample:%n  neboa evaluate m.neboa --data mnist:test --json")
final class EvaluateCommand extends ModelCommand {
  @Mixin private DataOptions data;

  @Option(names = "--json", description = "Print one JSON object.")
  private boolean json;

  @Override
  void run(FittedModel model, Neboa neboa) {
    Evaluation evaluation = model.evaluate(data.readFor(model, neboa, terminal()));
    new Figures()
        .with("mean_log_density", evaluation.meanLogDensity())
        .with("std_error", evaluation.stdError())
        .with("rows", evaluation.rows())
        .with("zero_density_rows", evaluation.zeroDensityRows())
        .with("kind", evaluation.kind().toString())
        .print(terminal(), json);
  }
}
