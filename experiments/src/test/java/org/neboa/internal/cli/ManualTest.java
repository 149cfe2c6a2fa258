package org.neboa.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The manual's blocks, on small stand-ins for its files. Those fenced as {@code java}, {@code sh}
 * and {@code yaml} are run; {@code bash} marks commands too long for that, which are only parsed.
 */
class ManualTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern BLOCK =
      Pattern.compile("```(java|sh|bash|yaml)\n(.*?)```", Pattern.DOTALL);
  private static final Pattern FILE =
      Pattern.compile("[\\w./-]+\\.(csv|neboa|png|bif|dot|html|yaml)|results");
  private static final Pattern LINK = Pattern.compile("]\\(([^):#]*)(?:#([^)]+))?\\)");
  private static final List<String> IMPORTS =
      List.of(
          "java.nio.file",
          "java.util",
          "com.google.inject",
          "org.neboa",
          "org.neboa.api",
          "org.neboa.api.network",
          "org.neboa.api.tensor");

  @TempDir static Path folder;

  @BeforeAll
  static void writeStandIns() throws IOException {
    Random random = new Random(0);
    List<String> rows =
        Stream.generate(() -> random.nextGaussian() + "," + (random.nextBoolean() ? "yes" : "no"))
            .limit(60)
            .toList();
    Files.writeString(folder.resolve("rows.csv"), "amount,paid\n" + String.join("\n", rows));
    Files.writeString(
        folder.resolve("held-out.csv"), "amount,paid\n" + "0.5,yes\n-0.5,no\n".repeat(10));
    Files.write(
        folder.resolve("orders.csv"),
        IntStream.range(-1, 40)
            .mapToObj(
                row ->
                    row < 0
                        ? "id,amount,weight"
                        : row + "," + random.nextGaussian() + "," + random.nextGaussian())
            .toList());
    Files.copy(folder.resolve("orders.csv"), folder.resolve("new.csv"));
    Files.write(
        folder.resolve("faithful.csv"),
        IntStream.range(-1, 40)
            .mapToObj(
                row -> row < 0 ? "eruptions,waiting" : (2 + row % 7 / 2.5) + "," + (50 + row % 31))
            .toList());
    Files.writeString(folder.resolve("gaps.csv"), "amount,paid,weight\n?,yes,0.5\n0.5,?,?\n");
    Files.writeString(
        folder.resolve("asia.bif"),
        "network a {} variable xray { type discrete [2] {yes, no}; } variable b { type discrete [2] {yes, no}; } probability (xray) { table 0.3, 0.7; } probability (b) { table 0.5, 0.5; }");
    for (String split : List.of("train", "valid", "test")) {
      Files.writeString(
          Files.createDirectories(folder.resolve("mnist-binarized"))
              .resolve("binarized_mnist_" + split + ".amat.gz"),
          "0 1 1 0\n1 1 0 0\n".repeat(5));
    }
  }

  static List<Path> pages() throws IOException {
    try (Stream<Path> files = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(
              Stream.of(ROOT.resolve("README.md")),
              files.filter(file -> file.toString().endsWith(".md")).sorted())
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void itsBlocksRun(Path page) throws Exception {
    for (MatchResult block : BLOCK.matcher(Files.readString(page)).results().toList()) {
      switch (block.group(1)) {
        case "java" -> runJava(block.group(2));
        case "yaml" ->
            Files.writeString(
                folder.resolve(block.group(2).lines().findFirst().orElseThrow().replace("# ", "")),
                block.group(2));
        default ->
            block
                .group(2)
                .lines()
                .filter(line -> line.matches("(\\./|bin/)?neboa .*"))
                .forEach(line -> runCommand(line, block.group(1).equals("sh")));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void itsLinksLeadSomewhere(Path page) throws IOException {
    for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      assertThat(target).exists();
      if (link.group(2) != null) {
        assertThat(
                Files.readAllLines(target).stream()
                    .filter(line -> line.startsWith("#"))
                    .map(
                        heading ->
                            heading
                                .toLowerCase(Locale.ROOT)
                                .replaceAll("[^\\w -]", "")
                                .strip()
                                .replace(' ', '-')))
            .contains(link.group(2));
      }
    }
  }

  @Test
  void theShippedExperimentsAreValid() throws IOException {
    for (String name :
        List.of(
            "adult",
            "connect4",
            "dna",
            "mushrooms",
            "nips",
            "nltcs",
            "ocr_letters",
            "web",
            "plants",
            "baudio",
            "jester",
            "bnetflix",
            "accidents",
            "dna-twenty")) {
      for (String split : List.of("train", "valid", "test")) {
        Files.writeString(
            Files.createDirectories(folder.resolve("binary-benchmarks/" + name))
                .resolve(split + ".csv.gz"),
            "0,1,1,0,0,1,1,0\n1,1,0,0,1,0,0,1\n");
      }
    }
    writeReals("faithful.csv", "eruptions,waiting");
    writeReals("winequality-red.csv", "alcohol,quality");
    writeReals("winequality-white.csv", "alcohol,quality");
    writeReals(
        "parkinsons_updrs.data", "subject#,age,sex,Jitter(%),Jitter:RAP,Shimmer,Shimmer:APQ3,HNR");

    try (Stream<Path> files = Files.list(Path.of("shipped"))) {
      assertThat(files)
          .isNotEmpty()
          .allSatisfy(file -> Run.in(folder, "run " + file + " --check").succeeded());
    }
  }

  private static void writeReals(String name, String header) throws IOException {
    Files.write(
        Files.createDirectories(folder.resolve("tables")).resolve(name),
        IntStream.range(0, 30)
            .mapToObj(row -> row == 0 ? header : header.replaceAll("[^,]+", row + ".5"))
            .toList());
  }

  private static void runCommand(String line, boolean executed) {
    String[] words =
        Stream.of(line.replaceAll(" +[#>|] .*", "").split(" +"))
            .skip(1)
            .map(word -> FILE.matcher(word).matches() ? folder.resolve(word).toString() : word)
            .toArray(String[]::new);
    if (executed && !words[0].equals("demo")) {
      Run.of(Map.of("NEBOA_DATA", folder.toString()), "", (Object[]) words).succeeded();
    } else {
      assertThatCode(() -> Run.tree().parseArgs(words)).as(line).doesNotThrowAnyException();
    }
  }

  private static void runJava(String statements) throws IOException, ReflectiveOperationException {
    Path source = Files.createTempDirectory(folder, "snippet").resolve("Snippet.java");
    Files.writeString(
        source,
        IMPORTS.stream().map(name -> "import " + name + ".*;").collect(Collectors.joining())
            + "public class Snippet { public static void run(String here) {\n"
            + statements.replace("Path.of(", "Path.of(here, ")
            + "}}");
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, errors, "-proc:none", source.toString()))
        .as(errors.toString(UTF_8))
        .isZero();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {source.getParent().toUri().toURL()})) {
      loader.loadClass("Snippet").getMethod("run", String.class).invoke(null, folder.toString());
    }
  }
}
