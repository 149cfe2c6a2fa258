package org.neboa.internal.cli;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.neboa.Configuration;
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
    Figures figures = new Figures();
    if (file == null) {
      addInstallation(figures, neboa);
    } else {
      neboa.load(file).describe().forEach(figures::with);
    }
    terminal().print(figures, false);
  }

  private static void addInstallation(Figures figures, Neboa neboa) {
    Configuration configuration = neboa.configuration();
    Backend backend = neboa.engine().backend();
    Optional<String> folder = configuration.data().map(data -> "read from " + data);
    String precision = configuration.precision().map(DType::toString).orElse("each model's own");
    figures.with("neboa", Version.NEBOA).with("java", Runtime.version().toString());
    figures.with("cores", Runtime.getRuntime().availableProcessors());
    figures.with("threads", configuration.threads());
    figures.with("installed backends", Messages.listed(Backends.names()));
    figures.with("backend", backend.name() + " (" + backend.version() + ")");
    figures.with("device", backend.device().toString()).with("precision", precision);
    figures.with("kernels", configuration.kernels().toString());
    figures.with("seed", Long.toString(configuration.seed()));
    figures.with("data sets", folder.orElse("downloaded to " + configuration.cache()));
  }
}
