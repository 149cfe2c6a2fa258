package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.internal.report.TextTable;

class ExperimentTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String GRID =
      """
      data:
        - {name: line, source: train.csv, valid: valid.csv, test: test.csv}
      models:
        - {family: kde, grid: {bandwidth: [0.01, 1, 50]}, published: -1.5}
        - {name: One normal, family: gmm, set: {components: 1, min-scale: 0}}
      """;

  @TempDir Path folder;

  /** The test rows are training rows, so they would choose the narrowest kernel. */
  @BeforeEach
  void writeData() throws IOException {
    Files.writeString(folder.resolve("train.csv"), "x\n-3\n-1\n1\n3\n");
    Files.writeString(folder.resolve("valid.csv"), "x\n-2\n0\n2\n");
    Files.writeString(folder.resolve("test.csv"), "x\n-1\n1\n");
  }

  @Test
  void validationChoosesAndTheTestRowsGiveTheClosedForms() throws IOException {
    run(GRID).succeeded();

    double kernels =
        DoubleStream.of(4, 2, 0, 2).map(d -> Math.exp(-d * d / 2)).average().orElseThrow()
            / Math.sqrt(2 * Math.PI);
    assertThat(figures())
        .containsExactly(
            new double[] {Math.log(kernels), -0.1 - Math.log(10 * Math.PI) / 2}, within(1e-9));
    assertThat(Files.readAllLines(folder.resolve("out/results.csv"))).hasSize(3);
    assertThat(Run.in(folder, "info ~/out/models/line/kde.nd4j.seed0.neboa").succeeded())
        .containsPattern("bandwidth +1");
  }

  @Test
  void cellsListedAsBlankAreSummedOutOfTheTestRows() throws IOException {
    Files.writeString(folder.resolve("train.csv"), "x,y\n-3,-3\n-1,-1\n1,1\n3,3\n7,0\n");
    Files.writeString(folder.resolve("test.csv"), "x,y\n7,0\nlost,0\n");

    run("""
    data: {source: train.csv, test: test.csv, blank: [7, lost]}
    models: {family: gmm, set: {components: 1, covariance: diagonal, min-scale: 0}}
    """)
        .succeeded();

    // Only y counts, which has a mean of 0 and a variance of 4.
    assertThat(figures()).containsExactly(new double[] {-Math.log(8 * Math.PI) / 2}, within(1e-9));
  }

  @Test
  void aMixtureOfTheModelsIsWeightedOnValidationRows() throws IOException {
    // The narrow kernels give the validation rows no density, and would win on the test rows.
    String models =
        GRID.replace("grid: {bandwidth: [0.01, 1, 50]}", "set: {bandwidth: 0.01}")
            + "  - model-mixture\n";
    assertThat(run(models).succeeded()).contains("kde=0.03");
    double[] alone = figures();
    double mixed = Math.log((0.1 * Math.exp(alone[0]) + 3.1 * Math.exp(alone[1])) / 3.2);
    assertThat(alone[2]).isCloseTo(mixed, within(1e-9));
    assertThat(
            Run.in(
                    folder,
                    "evaluate ~/out/models/line/model-mixture.nd4j.seed0.neboa --data ~/test.csv")
                .succeeded())
        .contains(TextTable.fixed(mixed, 6));
  }

  @Test
  void aSecondRunFitsOnlyWhatHasChanged() throws IOException {
    run(GRID).succeeded();
    double[] first = figures();
    Map<Path, Object> before = fits();

    run(GRID.replace("50]", "50, 2]")).succeeded();

    assertThat(fits()).containsAllEntriesOf(before).hasSize(before.size() + 1);
    assertThat(figures()[1]).isEqualTo(first[1]);
    Files.writeString(folder.resolve("train.csv"), "x\n-3\n-1\n1\n4\n");
    run(GRID).succeeded();
    assertThat(figures()[1]).isNotEqualTo(first[1]);
  }

  @Test
  void standardisedFoldsDoNotDependOnTheUnitsOrTheBackend() throws IOException {
    for (int unit : new int[] {1, 1000}) {
      Random random = new Random(0);
      Files.write(
          folder.resolve(unit + ".csv"),
          Stream.concat(
                  Stream.of("id,x"),
                  IntStream.range(0, 30).mapToObj(row -> row + "," + unit * random.nextGaussian()))
              .toList());
    }

    String printed =
        run("""
        backends: [nd4j, tensorflow]
        data:
          - {name: metres, source: 1.csv, ignore: id, folds: 3, standardise: true}
          - {name: millimetres, source: 1000.csv, ignore: id, folds: 3, standardise: true}
        models:
          - {family: gmm, set: {components: 1}}
        """)
            .succeeded();

    assertThat(figures()).hasSize(4);
    assertThat(Arrays.stream(figures()))
        .allSatisfy(figure -> assertThat(figure).isCloseTo(figures()[0], within(1e-9)));
    assertThat(printed).contains("Standardised log-density");
  }

  @Test
  void singleOrderingsHaveTheFigureAndErrorThatEvaluateGivesInTheReportsUnits() throws IOException {
    Files.writeString(folder.resolve("train.csv"), "x,y\n" + "-2.5,0.5\n2.5,1.5\n".repeat(10));
    Files.writeString(folder.resolve("test.csv"), "x,y\n-2.1,0.7\n0.3,1.2\n4.5,-0.2\n");

    String printed =
        run("""
        data:
          - {name: plane, source: train.csv, test: test.csv, standardise: true}
        models:
          - {family: deep-nade, set: {orderings: 5, hidden: 4, epochs: 2}}
        """)
            .succeeded();

    JsonNode reported = results().get(0);
    JsonNode plain =
        JSON.readTree(
            Run.in(
                    folder,
                    "evaluate ~/out/models/plane/deep-nade.nd4j.seed0.neboa --data ~/test.csv --json")
                .succeeded());
    double mean = plain.get("mean_over_members").asDouble() + Math.log(2.5 * 0.5);
    double error = plain.get("mean_over_members_std_error").asDouble();
    assertThat(error).isNotCloseTo(plain.get("std_error").asDouble(), within(1e-4));
    assertThat(reported.get("mean_over_members").asDouble()).isCloseTo(mean, within(1e-6));
    assertThat(reported.get("mean_over_members_std_error").asDouble())
        .isCloseTo(error, within(1e-6));
    assertThat(printed).contains(String.format(Locale.ROOT, "%.2f \u00b1 %.2f", mean, error));
    assertThat(Files.readAllLines(folder.resolve("out/results.csv")).get(1))
        .endsWith("," + reported.get("mean_over_members_std_error").asText());
  }

  @Test
  void scoresKeptWithoutAllTheirFieldsAreMadeAgainFromTheKeptFits() throws IOException {
    run(GRID).succeeded();
    double[] first = figures();
    Map<Path, Object> before = fits();
    int stripped = 0;
    for (File file : folder.resolve("out/work").toFile().listFiles()) {
      if (file.getName().endsWith(".json")
          && JSON.readTree(file) instanceof ObjectNode kept
          && kept.remove("rowsOverMembers") != null) {
        JSON.writeValue(file, kept);
        stripped++;
      }
    }

    run(GRID).succeeded();

    assertThat(stripped).isPositive();
    assertThat(figures()).isEqualTo(first);
    assertThat(fits()).isEqualTo(before);
  }

  @Test
  void aModelThatFailsDoesNotStopTheOthers() throws IOException {
    Run run = run(GRID + "  - {family: rnade, set: {optimiser: sgd, learning-rate: 1e30}}\n");

    assertThat(run.status()).isEqualTo(1);
    assertThat(figures()).hasSize(2);
    assertThat(folder.resolve("out/report.html")).content().contains("rnade on line failed");
  }

  @Test
  void theStudiesRun() throws IOException {
    Files.writeString(
        folder.resolve("bits.csv"), "a,b,c,d\n" + "1,1,0,0\n0,0,1,1\n1,1,1,0\n".repeat(20));

    String printed =
        run("""
        data:
          - {name: bits, source: bits.csv, test: bits.csv}
        studies:
          - {study: dimension, columns: [1, 2], rows: [30]}
          - {study: two-modes, couplings: [1], sweeps: 50}
          - {study: mean-field, data: bits, hidden: 3, iterations: [1, 4]}
        """)
            .succeeded();

    assertThat(printed.split("\n\n")).hasSize(3).noneMatch(table -> table.contains("NaN"));
    assertThat(folder.resolve("out/pictures").toFile().list()).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "models:      | modles:       | line 3 | did you mean 'models'?",
        "bandwidth    | bandwith      | line 4 | did you mean 'bandwidth'?",
        "family: gmm  | family: gmmm  | line 5 | did you mean 'gmm'?",
        "components: 1| components: 0 | line 5 | not '0'",
        "valid.csv    | absent.csv    | line 2 | absent.csv",
        "family: gmm, set: {components: 1, min-scale: 0} | family: nade | line 5 | 0 or 1",
        "One normal   | KDE           | line 5 | is taken",
        "50]}         | 50}           | line 4 | expected"
      })
  void aFaultNamesItsLineBeforeAnyWork(String from, String to, String line, String message)
      throws IOException {
    Run run = run(GRID.replace(from, to));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(line, message);
    assertThat(folder.resolve("out")).doesNotExist();
  }

  @Test
  void deepNestingAndExplodingAliasesAreRefused() throws IOException {
    String aliases =
        IntStream.range(0, 30)
            .mapToObj(i -> "  - &a%s [*a%s, *a%2$s, *a%2$s]\n".formatted(i + 1, i))
            .collect(Collectors.joining());

    assertThat(run("data: " + "[".repeat(10_000)).status()).isEqualTo(2);
    assertThat(run("data:\n  - &a0 x\n" + aliases).status()).isEqualTo(2);
  }

  private Run run(String experiment) throws IOException {
    Files.writeString(folder.resolve("e.yaml"), experiment);
    return Run.in(folder, "run ~/e.yaml --out ~/out");
  }

  private JsonNode results() throws IOException {
    return JSON.readTree(folder.resolve("out/results.json").toFile()).get("results");
  }

  private double[] figures() throws IOException {
    return results()
        .valueStream()
        .mapToDouble(result -> result.get("mean_log_density").asDouble())
        .toArray();
  }

  /** Each fit's file, with when it was written. */
  private Map<Path, Object> fits() throws IOException {
    Map<Path, Object> times = new HashMap<>();
    try (Stream<Path> files = Files.list(folder.resolve("out/work"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".neboa")).toList()) {
        times.put(file, Files.getLastModifiedTime(file));
      }
    }
    return times;
  }
}
