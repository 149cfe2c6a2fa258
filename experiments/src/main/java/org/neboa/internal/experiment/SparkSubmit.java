package org.neboa.internal.experiment;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.neboa.Configuration;
import org.neboa.api.Family;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.datasets.internal.models.Packing;

/**
 * A Spark cluster, reached through the user's own {@code spark-submit}, so that Spark's settings
 * apply as they do to any application and its jars stay off this process's class path.
 */
public final class SparkSubmit implements Cluster {
  /** Starts each line by which the driver says that a job has ended. */
  public static final String ENDED = "neboa: ";

  private static final String DRIVER = "org.neboa.internal.spark.ExperimentDriver";
  private static final String BACKEND = "nd4j";
  private static final Pattern FAULT = Pattern.compile("^(Error|Exception in thread)|\\bERROR\\b");

  private final List<String> command = new ArrayList<>();

  /** Finds {@code spark-submit} and neboa's jar for Spark, or says how to get them. */
  public SparkSubmit(String master, Map<String, String> environment, List<Path> plugins) {
    command.addAll(List.of(program(environment).toString(), "--master", master));
    command.addAll(List.of("--deploy-mode", "client", "--name", "neboa run", "--class", DRIVER));
    List<String> jars =
        plugins.stream().filter(Files::isRegularFile).map(file -> file.toUri().toString()).toList();
    if (!jars.isEmpty()) {
      command.addAll(List.of("--jars", String.join(",", jars)));
    }
    Path own = Path.of(environment.getOrDefault("NEBOA_SPARK_JAR", "neboa-spark.jar"));
    if (!Files.isRegularFile(own)) {
      throw new InputException(
          own + ": there is no such file; set NEBOA_SPARK_JAR to the path of neboa-spark.jar");
    }
    command.add(own.toUri().toString());
  }

  private static Path program(Map<String, String> environment) {
    String home = environment.getOrDefault("SPARK_HOME", "");
    String[] path = environment.getOrDefault("PATH", "").split(File.pathSeparator, 0);
    Stream<Path> folders =
        home.isEmpty() ? Stream.of(path).map(Path::of) : Stream.of(Path.of(home, "bin"));
    String missing =
        home.isEmpty()
            ? "--spark needs Apache Spark 4: set SPARK_HOME, or put its spark-submit on the PATH"
            : "SPARK_HOME is " + home + ", which has no bin/spark-submit";
    Stream<Path> files = folders.map(folder -> folder.resolve("spark-submit").toAbsolutePath());
    Optional<Path> found = files.filter(Files::isExecutable).findFirst();
    return found.orElseThrow(() -> new InputException(missing));
  }

  @Override
  public Optional<String> cannotFit(Family family, Configuration configuration) {
    if (!configuration.backend().orElse(BACKEND).equals(BACKEND)) {
      return Optional.of("The jar for Spark has only the backend " + BACKEND);
    }
    boolean hasFolders = configuration.plugins().stream().anyMatch(Files::isDirectory);
    boolean inFolder = hasFolders && !CachedFits.isBuiltIn(family);
    return inFolder ? Optional.of("Spark takes plug-ins only as jars") : Optional.empty();
  }

  @Override
  public void run(Path folder, Consumer<String> ended) {
    Path log = folder.resolveSibling("spark.log");
    List<String> words = new ArrayList<>(command);
    words.add(folder.toAbsolutePath().toString());
    try {
      // The driver stops when its standard input closes, so it cannot outlive this process.
      Process driver = new ProcessBuilder(words).redirectError(log.toFile()).start();
      try (BufferedReader lines = driver.inputReader(UTF_8)) {
        Stream<String> news = lines.lines().filter(line -> line.startsWith(ENDED));
        news.forEach(line -> ended.accept(line.substring(ENDED.length())));
        if (driver.onExit().join().exitValue() != 0) {
          Stream<String> logged = new String(Packing.bytesOf(log), UTF_8).lines();
          Optional<String> fault = logged.filter(FAULT.asPredicate()).findFirst();
          throw new NeboaException(
              "Spark failed%s\nIts messages are in %s. The fits that ended are kept for the next run."
                  .formatted(fault.map(line -> ": " + line).orElse("."), log));
        }
      } finally {
        driver.destroy();
      }
    } catch (IOException failure) {
      throw new NeboaException("spark-submit cannot be run: " + failure.getMessage(), failure);
    }
  }
}
