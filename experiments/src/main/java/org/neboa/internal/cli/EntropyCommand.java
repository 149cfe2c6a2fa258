package org.neboa.internal.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Divergence;
import org.neboa.internal.report.Figures;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "entropy",
    description =
        "Print a model's entropy and, given another, their cross-entropy and KL divergence.",
    footer =
        "%nMeans are taken under MODEL, so kl is KL(MODEL || OTHER). Example:%n  neboa entropy rbm.neboa nade.neboa")
final class EntropyCommand extends ModelCommand {

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "OTHER",
      description = "A second model of the same columns.")
  private @Nullable Path other;

  @Option(
      names = "-n",
      paramLabel = "N",
      description =
          "Samples to draw if there are more than 65,536 possible rows (default: 10,000).")
  private int samples = 10_000;

  @Option(names = "--json", description = "Print one JSON object.")
  private boolean json;

  @Override
  void run(FittedModel model, Neboa neboa) {
    Figures figures = new Figures();
    if (other == null) {
      figures.with("entropy", model.entropy(samples));
    } else {
      Divergence divergence = model.divergence(neboa.load(other), samples);
      figures.with("entropy", divergence.entropy());
      figures.with("cross_entropy", divergence.crossEntropy()).with("kl", divergence.kl());
    }
    terminal().print(figures, json);
  }
}
