package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's examples, on its sample files and a tiny stand-in for MNIST, and its links. */
class ManualTest {
  private static final Path ROOT = Path.of("..");
  private static final Pattern LINK = Pattern.compile("]\\(([^):#]*)(?:#([^)]+))?\\)");

  @TempDir static Path folder;
  private static ManualExamples examples;

  @BeforeAll
  static void copySamples() throws Exception {
    try (Stream<Path> samples = Files.list(ROOT.resolve("docs/samples"))) {
      for (Path sample : samples.toList()) {
        Files.copy(sample, folder.resolve(sample.getFileName()));
      }
    }
    for (String split : List.of("train", "valid", "test")) {
      Files.writeString(
          Files.createDirectories(folder.resolve("mnist-binarized"))
              .resolve("binarized_mnist_" + split + ".amat.gz"),
          "0 1 1 0\n1 1 0 0\n".repeat(5));
    }
    examples = new ManualExamples(folder);
    // Other pages may use the model that the first one fits.
    examples.run(Files.readString(ROOT.resolve("docs/start.md")));
  }

  static List<Path> pages() throws IOException {
    try (Stream<Path> files = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(
              Stream.of("README.md", "CONTRIBUTING.md", "CHANGELOG.md").map(ROOT::resolve),
              files.filter(file -> file.toString().endsWith(".md")).sorted())
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void itsExamplesPrintWhatItShows(Path page) throws Exception {
    examples.run(Files.readString(page));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          synthetic-rows.md | -n 3                     | -n 2
          synthetic-rows.md | id,email,placed          | id,mail,placed
          synthetic-rows.md | ,0.00,18.71              | ,18.71
          data.md           | "plan":                  | "tier":
          serving.md        | "low":                   | "least":
          networks.md       | log_z  -2.204642         | logz  -2.204642
          networks.md       | no     no    0.431728    | no     no
          java.md           | -29.90                   | low
          """)
  void anExampleWithOtherOutputFails(String page, String right, String wrong) throws IOException {
    String text = Files.readString(ROOT.resolve("docs").resolve(page));
    assertThat(text).contains(right);

    assertThatThrownBy(() -> examples.run(text.replace(right, wrong)))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("The manual shows");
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
}
