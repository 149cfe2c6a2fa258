package org.neboa.internal.experiment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.neboa.Configuration;
import org.neboa.Neboa;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.datasets.internal.io.Sha256;
import org.neboa.datasets.internal.models.Packing;

/** A run whose fits go through the jobs' files, beside a run on one machine. */
class ClusterRunTest {
  @TempDir static Path folder;

  /** A cluster inside this process, which counts its jobs and may lose some. */
  private static final class InProcess implements Cluster {
    final List<Integer> sent = new ArrayList<>();
    Predicate<FitJob> loses = job -> false;

    @Override
    public void run(Path jobs, Consumer<String> ended) {
      sent.add(FitJob.listedIn(jobs).size());
      for (FitJob job : FitJob.listedIn(jobs).stream().filter(loses.negate()).toList()) {
        FitJob.keep(job.run(name -> Packing.bytesOf(jobs.resolve(name)), 1), jobs);
      }
    }
  }

  @BeforeAll
  static void runOnOneMachine() throws IOException {
    Random random = new Random(0);
    Files.write(
        folder.resolve("orders.csv"),
        Stream.concat(
                Stream.of("id,price,day,plan"),
                IntStream.range(0, 60)
                    .mapToObj(
                        row ->
                            "A%03d,$%d.%d0,2024-03-%02d,%s"
                                .formatted(
                                    row,
                                    random.nextInt(40),
                                    row % 10,
                                    1 + row % 28,
                                    row % 3 == 0 ? "free" : "pro")))
            .toList());
    Files.writeString(
        folder.resolve("grid.yaml"),
        """
        data:
          - {source: orders.csv, folds: 2}
          - {name: prices, source: orders.csv, ignore: [id, day, plan]}
        models:
          - {family: table, set: {epochs: 2, hidden: 8, orderings: 1}, data: [orders]}
          - {family: gmm, grid: {components: [1, 2, 900]}, seeds: [3, 4], data: [prices]}
        """);
    run(Optional.empty(), "alone");
  }

  @Test
  void itGivesTheSameFilesAndFitsNothingTwice() throws IOException {
    InProcess cluster = new InProcess();
    cluster.loses = job -> job.title().contains("900");
    List<String> fittedHere = run(Optional.of(cluster), "spread");
    assertThat(cluster.sent).containsExactly(2 + 2 * 3, 2);
    assertThat(fittedHere).isEmpty();
    assertThat(results("spread")).isEqualTo(results("alone"));

    cluster.sent.clear();
    run(Optional.of(cluster), "spread");
    assertThat(cluster.sent).as("only the fits that cannot succeed").containsExactly(2);
  }

  @Test
  void whatTheClusterLosesIsFittedHere() throws IOException {
    InProcess cluster = new InProcess();
    cluster.loses = job -> job.family().equals("gmm");
    assertThat(run(Optional.of(cluster), "lossy")).hasSize(2);
    assertThat(results("lossy")).isEqualTo(results("alone"));
  }

  @Test
  void aTablesIdentityDoesNotDependOnTheProcess() {
    List<String> names = List.of("a", "b", "c", "d", "e", "f", "g", "h");
    try (Neboa neboa = Neboa.open()) {
      byte[] text = (String.join(",", names) + "\n1,2,3,4,5,6,7,8\n").getBytes(UTF_8);
      Table rows = neboa.read(new ByteArrayInputStream(text), "rows", TableFormat.DETECTED);
      // The order of an immutable hash map changes from one JVM to the next.
      assertThat(Workspace.identity(rows))
          .containsSubsequence(names.stream().map(name -> name + "=Spelling").toList());
    }
  }

  @Test
  void aMissingSparkIsNamed() {
    assertThatThrownBy(() -> new SparkSubmit("local", Map.of("PATH", folder.toString()), List.of()))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("set SPARK_HOME");
    assertThatThrownBy(
            () -> new SparkSubmit("local", Map.of("SPARK_HOME", folder.toString()), List.of()))
        .hasMessageContaining("has no bin/spark-submit");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void sparkSubmitsNewsAndItsFailureAreBothPassedOn() throws IOException {
    Path program = Files.createDirectories(folder.resolve("home/bin")).resolve("spark-submit");
    Files.writeString(
        program,
        "#!/bin/sh\necho noise\necho \"neboa: $1 $2\"\necho 'Error: no such master' >&2\nexit 1\n");
    assertThat(program.toFile().setExecutable(true)).isTrue();
    Map<String, String> environment =
        Map.of(
            "SPARK_HOME", folder.resolve("home").toString(), "NEBOA_SPARK_JAR", program.toString());
    List<String> news = new ArrayList<>();
    assertThatThrownBy(
            () ->
                new SparkSubmit("local[2]", environment, List.of())
                    .run(folder.resolve("jobs"), news::add))
        .isInstanceOf(NeboaException.class)
        .hasMessageContainingAll("Error: no such master", "spark.log");
    assertThat(news).containsExactly("--master local[2]");
  }

  /** Returns the models that were fitted after the cluster had done its part. */
  private static List<String> run(Optional<Cluster> cluster, String name) throws IOException {
    Path out = folder.resolve(name);
    try (Neboa neboa = Neboa.open(Configuration.defaults(), Progress.SILENT)) {
      Experiment experiment = new Experiment(folder.resolve("grid.yaml"), neboa, Progress.SILENT);
      cluster.ifPresent(machines -> experiment.fitOn(machines, out));
      List<String> before = modelsIn(Files.createDirectories(out.resolve("work")));
      assertThat(experiment.run(out).failures()).isEmpty();
      return modelsIn(out.resolve("work")).stream().filter(file -> !before.contains(file)).toList();
    }
  }

  private static List<String> modelsIn(Path place) throws IOException {
    try (Stream<Path> files = Files.walk(place)) {
      return files.map(Path::toString).filter(file -> file.endsWith(".neboa")).sorted().toList();
    }
  }

  /** The figures without the times, and a checksum of each model. */
  private static List<String> results(String name) throws IOException {
    List<String> lines =
        new ArrayList<>(Files.readAllLines(folder.resolve(name + "/results.json")));
    lines.removeIf(line -> line.contains("seconds"));
    modelsIn(folder.resolve(name + "/models"))
        .forEach(file -> lines.add(Sha256.of(Packing.bytesOf(Path.of(file)))));
    return lines;
  }
}
