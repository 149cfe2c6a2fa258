package org.neboa.internal.cli.commands;

import java.util.stream.IntStream;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.LatentFeatures;
import org.neboa.api.tensor.Array;
import org.neboa.datasets.internal.tables.CsvOutput;
import org.neboa.internal.cli.options.DataOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "features",
    description = "Print each row's hidden-unit or component probabilities as CSV.",
    footer = "%nExample:%n  neboa features rbm.neboa --data rows.csv > features.csv")
final class FeaturesCommand extends ModelCommand {
  static final String LACKING = "has no latent units; rbm, gmm and bernoulli-mixture do";

  @Mixin private DataOptions data;

  @Override
  void run(FittedModel model, Neboa neboa) {
    LatentFeatures latent = model.as(LatentFeatures.class, LACKING);
    CsvOutput csv = new CsvOutput(terminal().out(), false);
    data.inBlocks(
        model,
        neboa,
        terminal(),
        block -> {
          Array features =
              DataOptions.naming(
                  data.source(), block, rows -> latent.features(rows, neboa.engine()));
          csv.write(
              IntStream.range(0, features.shape().extent(1)).mapToObj(unit -> "h" + unit).toList(),
              features);
        });
  }
}
