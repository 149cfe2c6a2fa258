package org.neboa;

import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.neboa.api.InputException;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Engine;
import org.neboa.internal.config.Yaml;
import org.neboa.internal.installed.Backends;

/**
 * Where and how to compute, as an immutable set of keys: {@code backend}, {@code device}, {@code
 * precision}, {@code kernels}, {@code threads}, {@code seed}, {@code data}, {@code cache} and
 * {@code plugins}. Each {@code with} method overrides what came before, and throws {@link
 * InputException} for an unknown key or value.
 */
public final class Configuration {
  private static final List<String> KEYS =
      List.of(
          "backend",
          "device",
          "precision",
          "kernels",
          "threads",
          "seed",
          "data",
          "cache",
          "plugins");
  private static final List<String> PATHS = List.of("data", "cache", "plugins");
  private static final Setting<Integer> THREADS = Setting.integer("threads", 1, 100_000, "");
  private static final String SET = "set";

  private final Map<String, String> values;
  private final Settings settings;
  private final Optional<String> backend;
  private final Optional<Device> device;
  private final Optional<DType> precision;
  private final Engine.Kernels kernels;
  private final int threads;
  private final long seed;

  private Configuration(Map<String, String> values, Settings settings) {
    this.values = Map.copyOf(values);
    this.settings = settings;
    this.backend = choice("backend", Backends.names());
    this.device = choice("device", List.of(Device.values()));
    this.precision = choice("precision", List.of(FLOAT32, FLOAT64));
    this.kernels = choice("kernels", List.of(Engine.Kernels.values())).orElse(Engine.Kernels.FUSED);
    int cores = Runtime.getRuntime().availableProcessors();
    this.threads =
        Math.min(
            cores,
            Settings.of(THREADS.name(), values.getOrDefault(THREADS.name(), Setting.AUTO))
                .suggest(THREADS, cores)
                .get(THREADS));
    this.seed = parseSeed(values.getOrDefault("seed", "0"));
  }

  public static Configuration defaults() {
    return new Configuration(Map.of(), Settings.defaults());
  }

  /** The file that {@code NEBOA_CONFIG} names, if any, under the other {@code NEBOA_} variables. */
  public static Configuration fromEnvironment(Map<String, String> environment) {
    String file = environment.getOrDefault("NEBOA_CONFIG", "");
    return (file.isEmpty() ? defaults() : defaults().withFile(Path.of(file)))
        .withEnvironment(environment);
  }

  public Configuration with(String key, Object value) {
    if (!KEYS.contains(key)) {
      throw new InputException(Messages.unknown("key", key, KEYS));
    }
    Map<String, String> changed = new HashMap<>(values);
    changed.put(key, value.toString().strip());
    return new Configuration(changed, settings);
  }

  /**
   * Model settings for every fit, under those given to the fit itself. They replace any earlier
   * ones.
   */
  public Configuration withSettings(Settings others) {
    return new Configuration(values, others);
  }

  /**
   * Reads a YAML file of keys, with model settings under {@code set}. Its paths are relative to it.
   */
  public Configuration withFile(Path file) {
    Configuration configuration = this;
    Yaml root = Yaml.read(file).allowing(Stream.concat(KEYS.stream(), Stream.of(SET)).toList());
    for (Map.Entry<String, Yaml> entry : root.entries().entrySet()) {
      configuration = configuration.withEntry(entry.getKey(), entry.getValue());
    }
    return configuration;
  }

  /**
   * Reads {@code NEBOA_BACKEND} and its like, one for each key. An empty variable counts as unset.
   */
  public Configuration withEnvironment(Map<String, String> environment) {
    Configuration configuration = this;
    String xdgCache = environment.getOrDefault("XDG_CACHE_HOME", "");
    if (!xdgCache.isEmpty() && !values.containsKey("cache")) {
      configuration = with("cache", Path.of(xdgCache, "neboa"));
    }
    for (String key : KEYS) {
      String variable = "NEBOA_" + key.toUpperCase(Locale.ROOT);
      String value = environment.getOrDefault(variable, "");
      configuration = value.isEmpty() ? configuration : configuration.from(variable, key, value);
    }
    return configuration;
  }

  /** Empty when the choice is left to neboa. */
  public Optional<String> backend() {
    return backend;
  }

  /** Empty when the choice is left to the backend. */
  public Optional<Device> device() {
    return device;
  }

  /** Empty when each model uses its own. */
  public Optional<DType> precision() {
    return precision;
  }

  public Engine.Kernels kernels() {
    return kernels;
  }

  /** The machine's cores, unless fewer were asked for. */
  public int threads() {
    return threads;
  }

  public long seed() {
    return seed;
  }

  private static long parseSeed(String text) {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException notWhole) {
      throw new InputException(
          "the seed must be a whole number of at most 64 bits, not " + Messages.quoted(text),
          notWhole);
    }
  }

  /** A folder that holds the catalogue's files, in which case nothing is downloaded. */
  public Optional<Path> data() {
    return Optional.ofNullable(values.get("data")).map(Path::of);
  }

  /** Where downloads are kept. */
  public Path cache() {
    return Optional.ofNullable(values.get("cache"))
        .map(Path::of)
        .orElse(Path.of(System.getProperty("user.home"), ".cache", "neboa"));
  }

  /** Jars or folders of classes with more families. As text, they are parted as a class path is. */
  public List<Path> plugins() {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(values.getOrDefault("plugins", ""))
        .filter(path -> !path.isEmpty())
        .map(Path::of)
        .toList();
  }

  public Settings settings() {
    return settings;
  }

  private Configuration withEntry(String key, Yaml value) {
    if (key.equals(SET)) {
      Map<String, String> given = new LinkedHashMap<>();
      value.entries().forEach((name, setting) -> given.put(name, setting.joined()));
      return withSettings(settings.with(given));
    }
    String text =
        PATHS.contains(key)
            ? value.items().stream()
                .map(item -> item.parsed(value.file()::resolveSibling).toString())
                .collect(Collectors.joining(File.pathSeparator))
            : value.text();
    return value.checked(() -> with(key, text));
  }

  private Configuration from(Object source, String key, Object value) {
    try {
      return with(key, value);
    } catch (InputException fault) {
      throw fault.at(source);
    }
  }

  private <T> Optional<T> choice(String key, List<T> choices) {
    return Optional.ofNullable(values.get(key))
        .map(
            text ->
                choices.stream()
                    .filter(choice -> choice.toString().equalsIgnoreCase(text))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            new InputException(
                                Messages.unknown(
                                    key, text, choices.stream().map(Object::toString).toList()))));
  }
}
