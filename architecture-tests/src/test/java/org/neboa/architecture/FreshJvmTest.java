package org.neboa.architecture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bytedeco.javacpp.Loader;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.Configuration;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.testing.Numbers;
import org.neboa.domain.testing.BitTables;

/** What depends on how a JVM starts: which natives load, and whether vectors can be used. */
class FreshJvmTest {
  private static final String VECTOR_API = "--add-modules=jdk.incubator.vector";
  private static final String SLOW = "The kernels run slowly";

  /** What a usual start prints, which several tests compare with. */
  private static String usual;

  @BeforeAll
  static void startAsUsual() throws IOException {
    usual = probe("nd4j", VECTOR_API);
  }

  @Test
  void nativesLoadOnlyWhenAnOperationNeedsThem() throws IOException {
    assertThat(usual).contains("before: []", "after: []").doesNotContain(SLOW);
    assertThat(probe("nd4j", VECTOR_API, "-Dkernels=composed"))
        .contains("before: []", "jnind4jcpu")
        .doesNotContain("tensorflow", SLOW);
    assertThat(probe("tensorflow", VECTOR_API))
        .contains("before: []", "jnitensorflow")
        .doesNotContain("nd4j", "openblas");
  }

  @ParameterizedTest
  @CsvSource({
    "-Xshare:auto, --add-modules jdk.incubator.vector",
    VECTOR_API + " -XX:-UseFMA, no fused multiply-add",
    VECTOR_API + " -XX:TieredStopAtLevel=1, optimising compiler"
  })
  void withoutFastVectorsItStillWorksAndSaysWhyOnce(String options, String reason)
      throws IOException {
    String plain = probe("nd4j", options.split(" "));
    assertThat(plain).containsOnlyOnce(SLOW).containsOnlyOnce(reason);
    assertThat(Numbers.difference(scores(plain), scores(usual))).isLessThan(1e-4);
  }

  @Test
  void kernelsGiveTheSameBitsOnAnyNumberOfCores() throws IOException {
    assertThat(scores(probe("nd4j", VECTOR_API, "-XX:ActiveProcessorCount=1")))
        .isEqualTo(scores(probe("nd4j", VECTOR_API, "-XX:ActiveProcessorCount=5")));
  }

  /** With the GPU natives, the search for a GPU opens the session that sizes the thread pools. */
  @Test
  @EnabledOnOs(OS.LINUX)
  void tensorFlowKeepsToItsThreadsWhenItChoosesTheDevice() throws IOException {
    // There are two pools: one within operations, and one between them.
    assertThat(nativeThreads(9) - nativeThreads(1)).isEqualTo(2 * 8);
  }

  /** The JVM names its own threads, while TensorFlow's keep the name of the program. */
  private static long nativeThreads(int allowed) throws IOException {
    return probe("tensorflow", "-XX:ActiveProcessorCount=9", "-Dthreads=" + allowed)
        .lines()
        .filter("thread java"::equals)
        .count();
  }

  private static double[] scores(String output) {
    return output
        .lines()
        .filter(line -> line.startsWith("score "))
        .mapToDouble(line -> Double.parseDouble(line.substring(6)))
        .toArray();
  }

  private static String probe(String backend, String... options) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
    command.add("-XX:+UseSerialGC");
    command.addAll(List.of(options));
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), Probe.class.getName(), backend));
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).as(output).isZero();
    assertThat(scores(output)).hasSize(5);
    return output;
  }

  static final class Probe {
    public static void main(String[] args) throws IOException {
      Progress printed =
          new Progress() {
            @Override
            public void note(String message) {
              System.out.println(message);
            }
          };
      Configuration configuration =
          Configuration.defaults()
              .with("backend", args[0])
              .with("kernels", System.getProperty("kernels", "fused"));
      String threads = System.getProperty("threads");
      if (threads != null) {
        configuration = configuration.with("threads", threads).with("device", "auto");
      }
      try (Neboa neboa = Neboa.open(configuration, printed)) {
        neboa.family("nade");
        System.out.println("before: " + Loader.getLoadedLibraries().keySet());
        Table rows = BitTables.chain(200, 48, 0.8, 1);
        FittedModel model = neboa.fit("nade", Settings.of("epochs", 2).with("hidden", 150), rows);
        Arrays.stream(model.score(rows.head(5)).logDensities())
            .forEach(score -> System.out.println("score " + score));
        System.out.println("after: " + Loader.getLoadedLibraries().keySet());
        if (threads != null) {
          printThreadNames();
        }
      }
    }

    private static void printThreadNames() throws IOException {
      for (File task : new File("/proc/self/task").listFiles()) {
        try {
          System.out.print("thread " + Files.readString(task.toPath().resolve("comm")));
        } catch (NoSuchFileException ended) {
          System.out.println("a thread ended while they were listed");
        }
      }
    }
  }
}
