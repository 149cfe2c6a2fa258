package org.neboa.internal.cli.commands;

import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.LatentFeatures;
import org.neboa.api.Table;
import picocli.CommandLine.Command;

@Command(
    name = "features",
    description = "Print each row's hidden-unit or component probabilities as CSV.",
    footer = "%nExample:%n  neboa features rbm.neboa --data rows.csv --keep --out features.csv")
final class FeaturesCommand extends RowByRowCommand {
  static final String LACKING =
      "has no latent units to show; rbm, gmm, bernoulli-mixture and latent-tree do";

  @Override
  void run(FittedModel model, Neboa neboa) {
    LatentFeatures latent = model.as(LatentFeatures.class, LACKING);
    Table zeros = Table.of(model.schema(), new double[1][model.schema().width()]);
    resultsPerRow = latent.features(zeros, neboa.engine()).shape().size();
    writeRows(
        model, neboa, rows -> columnsOf(latent.features(rows, neboa.engine()), unit -> "h" + unit));
  }
}
