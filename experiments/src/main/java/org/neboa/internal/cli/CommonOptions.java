package org.neboa.internal.cli;

import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.neboa.Configuration;
import picocli.CommandLine.Model.ArgGroupSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** The options that every command has: they configure the library. */
final class CommonOptions {
  /** These options set the configuration's key of the same name. */
  private static final List<String> KEYS =
      List.of(
          "backend", "device", "precision", "kernels", "threads", "seed", "check-nan", "plugins");

  private CommonOptions() {}

  static ArgGroupSpec group() {
    ArgGroupSpec.Builder group = ArgGroupSpec.builder().validate(false);
    String kernels = "fused (the default) or composed, which uses primitives only.";
    String threads = "Compute on at most this many threads (default: one for each core).";
    String plugins = "A jar with more families, whose code is run. May be repeated.";
    String config =
        "A YAML file of these options. Variables such as NEBOA_BACKEND override it, and flags override both.";
    Stream.of(
            option("backend", "NAME", "nd4j (the default) or tensorflow."),
            option("device", "DEVICE", "auto, cpu or gpu; gpu implies tensorflow."),
            option("precision", "TYPE", "float32 or float64 (default: the model's own)."),
            option("kernels", "KIND", kernels),
            option("threads", "N", threads),
            option("seed", "N", "The seed of every random choice (default: 0)."),
            option("config", "FILE", config).type(Path.class),
            option("plugins", "JAR", plugins).type(List.class),
            flag("verbose", "Show the native libraries' messages, and stack traces."),
            flag("check-nan", "Stop at the first operation that gives NaN, and name it. Slow."))
        .forEach(option -> group.addArg(option.build()));
    return group.heading("%nCommon options:%n").build();
  }

  /** An option whose text is passed on under its key, and so needs no field. */
  static OptionSpec.Builder option(String key, String label, String description) {
    return flag(key, description).paramLabel(label).type(String.class);
  }

  private static OptionSpec.Builder flag(String key, String description) {
    return OptionSpec.builder("--" + key).description(description);
  }

  static Configuration configuration(ParseResult parsed, Map<String, String> variables) {
    Map<String, String> environment = new HashMap<>(variables);
    if (parsed.hasMatchedOption("config")) {
      environment.put("NEBOA_CONFIG", text(parsed, "config"));
    }
    List<String> given = KEYS.stream().filter(parsed::hasMatchedOption).toList();
    // A variable that a flag overrides is not read, so a bad value in it is no error.
    for (String key : given) {
      environment.remove("NEBOA_" + key.toUpperCase(Locale.ROOT).replace('-', '_'));
    }
    Configuration configuration = Configuration.fromEnvironment(environment);
    for (String key : given) {
      configuration = configuration.with(key, text(parsed, key));
    }
    return configuration;
  }

  /** Repeated plug-ins add up. Of any other repeated option, the last counts. */
  private static String text(ParseResult parsed, String key) {
    List<String> all = parsed.matchedOption(key).stringValues();
    return key.equals("plugins") ? String.join(File.pathSeparator, all) : all.get(all.size() - 1);
  }
}
