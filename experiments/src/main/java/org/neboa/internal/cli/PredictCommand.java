package org.neboa.internal.cli;

import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.internal.verbs.PredictVerb;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "predict",
    description =
        "Predict any column from the others: a label's probabilities, or a number's mean and"
            + " interval.",
    footer =
        "%nThe other cells may be blank, and the file need not have the target. Example:%n  neboa"
            + " predict m.neboa --data new.csv --target income --keep")
final class PredictCommand extends RowByRowCommand {
  @Option(
      names = "--target",
      required = true,
      paramLabel = "COLUMN",
      description = "The column to predict.")
  private String target;

  @Option(
      names = "--interval",
      paramLabel = "P",
      description = "For a number, the probability between low and high (default: 0.9).")
  private double interval = PredictVerb.USUAL_INTERVAL;

  @Override
  void run(FittedModel model, Neboa neboa) {
    writeRows(new PredictVerb(model.schema(), target, interval), model, neboa);
  }
}
