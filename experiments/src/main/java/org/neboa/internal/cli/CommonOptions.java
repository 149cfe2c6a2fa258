package org.neboa.internal.cli;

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
import org.jspecify.annotations.Nullable;
import org.neboa.Configuration;
import picocli.CommandLine.Option;

/** The options that every command has: they configure the library. */
final class CommonOptions {
  @Option(
      names = "--backend",
      paramLabel = "NAME",
      description = "nd4j (the default) or tensorflow.")
  private @Nullable String backend;

  @Option(
      names = "--device",
      paramLabel = "DEVICE",
      description = "auto, cpu or gpu; gpu implies tensorflow.")
  private @Nullable String device;

  @Option(
      names = "--precision",
      paramLabel = "TYPE",
      description = "float32 or float64 (default: the model's own).")
  private @Nullable String precision;

  @Option(
      names = "--kernels",
      paramLabel = "KIND",
      description = "fused (the default) or composed, which uses primitives only.")
  private @Nullable String kernels;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Compute on at most this many threads (default: one for each core).")
  private @Nullable String threads;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "The seed of every random choice (default: 0).")
  private @Nullable String seed;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description =
          "A YAML file of these options. Variables such as NEBOA_BACKEND override it, and flags"
              + " override both.")
  private @Nullable Path config;

  @Option(
      names = "--plugins",
      paramLabel = "JAR",
      description = "A jar with more families, whose code is run. May be repeated.")
  private List<String> plugins = new ArrayList<>();

  @Option(
      names = "--verbose",
      description = "Show the native libraries' messages, and stack traces.")
  private boolean verbose;

  @Option(
      names = "--check-nan",
      description = "Stop at the first operation that gives NaN, and name it. Slow.")
  private boolean checkNaN;

  boolean isVerbose() {
    return verbose;
  }

  Configuration configuration(Map<String, String> variables) {
    Map<String, String> environment = new HashMap<>(variables);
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
    flags.put("check-nan", checkNaN ? "true" : null);
    flags.values().removeIf(Objects::isNull);
    // A variable that a flag overrides is not read, so a bad value in it is no error.
    for (String key : flags.keySet()) {
      environment.remove("NEBOA_" + key.toUpperCase(Locale.ROOT).replace('-', '_'));
    }
    Configuration configuration = Configuration.fromEnvironment(environment);
    for (Map.Entry<String, @Nullable String> flag : flags.entrySet()) {
      configuration = configuration.with(flag.getKey(), requireNonNull(flag.getValue()));
    }
    return configuration;
  }
}
