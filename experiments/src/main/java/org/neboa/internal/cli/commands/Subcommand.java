package org.neboa.internal.cli.commands;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.neboa.Configuration;
import org.neboa.Neboa;
import org.neboa.api.Progress;
import org.neboa.internal.cli.terminal.Terminal;
import org.neboa.internal.cli.terminal.TerminalProgress;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** What all commands share: the options that configure the library, and opening it. */
abstract class Subcommand implements Runnable {
  /** Lists the shared options after a command's own. */
  private static final int LAST = 100;

  @ParentCommand private NeboaCommand parent;

  @Option(
      names = "--backend",
      order = LAST,
      paramLabel = "NAME",
      description = "nd4j (the default) or tensorflow.")
  private @Nullable String backend;

  @Option(
      names = "--device",
      order = LAST,
      paramLabel = "DEVICE",
      description = "auto, cpu or gpu; gpu implies tensorflow.")
  private @Nullable String device;

  @Option(
      names = "--precision",
      order = LAST,
      paramLabel = "TYPE",
      description = "float32 or float64 (default: the model's own).")
  private @Nullable String precision;

  @Option(
      names = "--kernels",
      order = LAST,
      paramLabel = "KIND",
      description = "fused (the default) or composed, which uses primitives only.")
  private @Nullable String kernels;

  @Option(
      names = "--threads",
      order = LAST,
      paramLabel = "N",
      description = "Compute on at most this many threads (default: one for each core).")
  private @Nullable String threads;

  @Option(
      names = "--seed",
      order = LAST,
      paramLabel = "N",
      description = "The seed of every random choice (default: 0).")
  private @Nullable String seed;

  @Option(
      names = "--config",
      order = LAST,
      paramLabel = "FILE",
      description =
          "A YAML file of these options. NEBOA_BACKEND and its like beat it; flags beat both.")
  private @Nullable Path config;

  @Option(
      names = "--plugins",
      order = LAST,
      paramLabel = "JAR",
      description = "A jar with more families, whose code is run. May be repeated.")
  private List<String> plugins = new ArrayList<>();

  @Option(
      names = "--verbose",
      order = LAST,
      description = "Show the native libraries' messages, and stack traces.")
  private boolean verbose;

  abstract void run(Neboa neboa);

  @Override
  public final void run() {
    Logger.getLogger("").setLevel(verbose ? Level.INFO : Level.OFF);
    try (Neboa neboa = Neboa.open(configuration(), progress())) {
      run(neboa);
    }
  }

  final Terminal terminal() {
    return parent.terminal;
  }

  final Progress progress() {
    return new TerminalProgress(terminal());
  }

  private Configuration configuration() {
    Map<String, String> environment = new HashMap<>(terminal().environment());
    if (config != null) {
      environment.put("NEBOA_CONFIG", config.toString());
    }
    Map<String, @Nullable String> flags = new LinkedHashMap<>();
    flags.put("backend", backend);
    flags.put("device", device);
    flags.put("precision", precision);
    flags.put("kernels", kernels);
    flags.put("threads", threads);
    flags.put("seed", seed);
    flags.put("plugins", plugins.isEmpty() ? null : String.join(File.pathSeparator, plugins));
    flags.values().removeIf(Objects::isNull);
    // A variable that a flag overrides is not read, so it cannot be an error either.
    flags.keySet().forEach(key -> environment.remove("NEBOA_" + key.toUpperCase(Locale.ROOT)));
    Configuration configuration = Configuration.fromEnvironment(environment);
    for (Map.Entry<String, @Nullable String> flag : flags.entrySet()) {
      configuration = configuration.with(flag.getKey(), requireNonNull(flag.getValue()));
    }
    return configuration;
  }
}
