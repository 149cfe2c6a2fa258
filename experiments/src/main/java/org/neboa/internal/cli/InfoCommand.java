package org.neboa.internal.cli;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.neboa.Configuration;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.DType;
import org.neboa.internal.config.Backends;
import org.neboa.internal.config.Version;
import org.neboa.internal.report.Figures;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "info",
    description = "Describe a saved model or, without one, this installation.",
    footer = "%nExample:%n  neboa info m.neboa")
final class InfoCommand extends Subcommand {
  @Parameters(arity = "0..1", paramLabel = "MODEL", description = "A model file.")
  private @Nullable Path file;

  @Override
  void run(Neboa neboa) {
    terminal().print(file == null ? installation(neboa) : describe(neboa.load(file)), false);
  }

  private static Figures installation(Neboa neboa) {
    Configuration configuration = neboa.configuration();
    Backend backend = neboa.engine().backend();
    Optional<String> folder = configuration.data().map(data -> "read from " + data);
    return new Figures()
        .with("neboa", Version.NEBOA)
        .with("java", Runtime.version().toString())
        .with("cores", Runtime.getRuntime().availableProcessors())
        .with("threads", configuration.threads())
        .with("installed backends", Messages.listed(Backends.names()))
        .with("backend", backend.name() + " (" + backend.version() + ")")
        .with("device", backend.device().toString())
        .with(
            "precision", configuration.precision().map(DType::toString).orElse("each model's own"))
        .with("kernels", configuration.kernels().toString())
        .with("seed", Long.toString(configuration.seed()))
        .with("data sets", folder.orElse("downloaded to " + configuration.cache()));
  }

  private static Figures describe(FittedModel model) {
    Figures figures = new Figures();
    model.describe().forEach(figures::with);
    return figures;
  }
}
