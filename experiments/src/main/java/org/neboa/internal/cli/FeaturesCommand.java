package org.neboa.internal.cli;

import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.internal.verbs.FeaturesVerb;
import picocli.CommandLine.Command;

@Command(
    name = "features",
    description = "Print each row's hidden-unit or component probabilities as CSV.",
    footer = "%nExample:%n  neboa features rbm.neboa --data rows.csv --keep --out features.csv")
final class FeaturesCommand extends RowByRowCommand {
  @Override
  void run(FittedModel model, Neboa neboa) {
    writeRows(FeaturesVerb.of(model.context()), model, neboa);
  }
}
