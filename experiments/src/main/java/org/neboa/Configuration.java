package org.neboa;

import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.neboa.api.InputException;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Engine;
import org.neboa.internal.config.Backends;
import org.neboa.internal.config.Choices;
import org.neboa.internal.config.Yaml;

/**
 * Where and how to compute, as an immutable set of keys: {@code backend}, {@code device}, {@code
 * precision}, {@code kernels}, {@code threads}, {@code seed}, {@code check-nan}, {@code data},
 * {@code cache} and {@code plugins}. Each {@code with} method overrides what came before, and
 * throws {@link InputException} for an unknown key or value.
 */
public final class Configuration {
  private static final List<String> OPTIONS =
      List.of("backend", "device", "precision", "kernels", "threads", "seed", "check-nan");
  private static final List<String> PATHS = List.of("data", "cache", "plugins");
  private static final List<String> KEYS = Stream.concat(OPTIONS.stream(), PATHS.stream()).toList();
  private static final Setting<Integer> THREADS = Setting.integer("threads", 1, 100_000, "");
  private static final Setting<Boolean> CHECK_NAN = Setting.flag("check-nan", "").byDefault(false);
  private static final String SET = "set";

  private final Map<String, String> values;
  private final Settings settings;
  private final Optional<String> backend;
  private final Optional<Device> device;
  private final Optional<DType> precision;
  private final Engine.Kernels kernels;
  private final int threads;
  private final long seed;
  private final boolean checksNaN;

  private Configuration(Map<String, String> values, Settings settings) {
    this.values = Map.copyOf(values);
    this.settings = settings;
    this.backend = choice("backend", Backends.names());
    this.device = choice("device", List.of(Device.values()));
    this.precision = choice("precision", List.of(FLOAT32, FLOAT64));
    this.kernels = choice("kernels", List.of(Engine.Kernels.values())).orElse(Engine.Kernels.FUSED);
    int cores = Runtime.getRuntime().availableProcessors();
    Settings given = Settings.of(values);
    this.threads = Math.min(cores, given.suggest(THREADS, cores).get(THREADS));
    this.checksNaN = given.get(CHECK_NAN);
    this.seed = parseSeed(values.getOrDefault("seed", "0"));
  }

  public static Configuration defaults() {
    return new Configuration(Map.of(), Settings.defaults());
  }

  /**
   * Reads the file that {@code NEBOA_CONFIG} names, if any. The other {@code NEBOA_} variables
   * override it.
   */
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
   * Default model settings for every fit, in place of any earlier ones. A fit's own settings
   * override them.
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
   * Reads one variable for each key, such as {@code NEBOA_BACKEND}. An empty variable counts as
   * unset.
   */
  public Configuration withEnvironment(Map<String, String> environment) {
    Configuration configuration = this;
    String xdgCache = environment.getOrDefault("XDG_CACHE_HOME", "");
    if (!xdgCache.isEmpty() && !values.containsKey("cache")) {
      configuration = with("cache", Path.of(xdgCache, "neboa"));
    }
    for (String key : KEYS) {
      String variable = "NEBOA_" + key.toUpperCase(Locale.ROOT).replace('-', '_');
      String value = environment.getOrDefault(variable, "");
      try {
        configuration = value.isEmpty() ? configuration : configuration.with(key, value);
      } catch (InputException fault) {
        throw fault.at(variable);
      }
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

  /** Whether models run on an engine from {@link Engine#checkingNaN}, which is for debugging. */
  public boolean checksNaN() {
    return checksNaN;
  }

  private static long parseSeed(String text) {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException notWhole) {
      String rule = "the seed must be a whole number of at most 64 bits, not ";
      throw new InputException(rule + Messages.quoted(text), notWhole);
    }
  }

  /** A folder that holds the catalogue's files, in which case nothing is downloaded. */
  public Optional<Path> data() {
    return Optional.ofNullable(values.get("data")).map(Path::of);
  }

  /** Where downloads are kept. */
  public Path cache() {
    Path usual = Path.of(System.getProperty("user.home"), ".cache", "neboa");
    return values.containsKey("cache") ? Path.of(values.get("cache")) : usual;
  }

  /**
   * Jars or folders of classes with more families. As text, they are separated as in a class path.
   */
  public List<Path> plugins() {
    Splitter paths = Splitter.on(File.pathSeparator).omitEmptyStrings();
    return paths.splitToStream(values.getOrDefault("plugins", "")).map(Path::of).toList();
  }

  public Settings settings() {
    return settings;
  }

  private Configuration withEntry(String key, Yaml value) {
    if (key.equals(SET)) {
      return withSettings(settings.with(Maps.transformValues(value.entries(), Yaml::joined)));
    }
    String text =
        PATHS.contains(key)
            ? value.items().stream()
                .map(item -> item.parsed(value.file()::resolveSibling).toString())
                .collect(Collectors.joining(File.pathSeparator))
            : value.text();
    return value.checked(() -> with(key, text));
  }

  private <T> Optional<T> choice(String key, List<T> choices) {
    return Optional.ofNullable(values.get(key)).map(text -> Choices.pick(key, text, choices));
  }
}
