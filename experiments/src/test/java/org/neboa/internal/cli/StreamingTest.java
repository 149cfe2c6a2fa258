package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.neboa.Configuration;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Progress;
import org.neboa.api.TableFormat;

/** Files longer than one block. */
class StreamingTest {
  private static final int BLOCK = 1 << 16;
  private static final int ROWS = 2 * BLOCK + 100;

  @TempDir static Path folder;

  @BeforeAll
  static void fit() throws IOException {
    write("long.csv", row -> (row % 97 + row / 50_000) + ",5;" + row % 13);
    Files.write(
        folder.resolve("short.csv"),
        Files.readAllLines(folder.resolve("long.csv")).subList(0, 300));
    run("fit --model gmm --set components=2 --data ~/short.csv --out ~/m.neboa").succeeded();
  }

  @Test
  void scoresAndTheirMeanAreThoseOfTheWholeTable() throws IOException {
    try (Neboa neboa = Neboa.open(Configuration.defaults(), Progress.SILENT)) {
      FittedModel model = neboa.load(folder.resolve("m.neboa"));
      double[] whole =
          model.score(model.read(folder.resolve("long.csv"), TableFormat.DETECTED)).logDensities();
      double mean = Arrays.stream(whole).average().orElseThrow();
      double error =
          Math.sqrt(
              Arrays.stream(whole).map(x -> (x - mean) * (x - mean)).sum() / (ROWS - 1) / ROWS);
      List<Integer> sizes = new ArrayList<>();
      model.readInBlocks(
          folder.resolve("long.csv"), TableFormat.DETECTED, block -> sizes.add(block.rows()));

      JsonNode figures =
          new ObjectMapper()
              .readTree(run("evaluate ~/m.neboa --data ~/long.csv --json").succeeded());

      assertThat(sizes).containsExactly(BLOCK, BLOCK, 100);
      assertThat(
              run("score ~/m.neboa --data ~/long.csv")
                  .succeeded()
                  .lines()
                  .skip(1)
                  .mapToDouble(line -> Double.parseDouble(line.replace(",exact", "")))
                  .toArray())
          .containsExactly(whole, within(1e-12));
      assertThat(figures.get("rows").asInt()).isEqualTo(ROWS);
      assertThat(figures.get("mean_log_density").asDouble()).isCloseTo(mean, within(1e-12));
      assertThat(figures.get("std_error").asDouble()).isCloseTo(error, within(1e-12));
    }
  }

  @Test
  void noBlockRepeatsAnothersDraws() {
    assertThat(run("sample ~/m.neboa -n " + ROWS).succeeded().lines().distinct().count())
        .isEqualTo(ROWS + 1);
  }

  @Test
  void laterBlocksKeepTheDecimalMarkAndGetNoHeader() throws IOException {
    write("gaps.csv", row -> row == 0 ? "2,5;1" : row % BLOCK == 7 ? ";3" : "1,234;3");

    List<String> lines = run("impute ~/m.neboa --data ~/gaps.csv").succeeded().lines().toList();

    assertThat(lines).hasSize(ROWS + 1).containsOnlyOnce("a;b");
    assertThat(List.of(lines.get(8), lines.get(BLOCK + 8), lines.get(2 * BLOCK + 8)))
        .doesNotHaveDuplicates()
        .allMatch(line -> line.matches("-?\\d+,\\d+;3"));
  }

  @Test
  void aLateFaultNamesItsLineAndLeavesTheOldOutput() throws IOException {
    write("late.csv", row -> row == BLOCK + 5 ? "2.25;1" : row < BLOCK ? "2,5;1" : "2;1");
    Path old = Files.writeString(folder.resolve("old.csv"), "old");

    Run run = run("impute ~/m.neboa --data ~/late.csv --out ~/old.csv");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("line " + (BLOCK + 7), "decimal comma");
    assertThat(old).hasContent("old");
  }

  @Test
  void aFitGoesOnFromAModelAndSaysWhatItCannotLearn() throws IOException {
    write("all.csv", row -> row % 40 + ";" + (row % 40 + row % 7));
    List<String> old = Files.readAllLines(folder.resolve("all.csv")).subList(0, 400);
    Files.write(
        folder.resolve("first.csv"),
        old.stream()
            .map(
                line ->
                    line + (line.equals("a;b") ? ";kind" : line.length() % 2 == 0 ? ";x" : ";y"))
            .toList());
    Files.writeString(folder.resolve("new.csv"), "a;b;kind\n9;3;x\n4;5;z\n4;900;y\n");
    assertThat(run("fit --data ~/first.csv --out ~/old.neboa --set epochs=1").err())
        .contains("Rule: a <= b");

    Run run = run("fit --from ~/old.neboa --data ~/new.csv --out ~/new.neboa --set epochs=1");

    run.succeeded();
    assertThat(run.err())
        .contains(
            "2 new rows and 399 drawn",
            "'kind' has a label that the model has not seen in 1 row",
            "those rows are left out",
            "'b' is outside the model's range in 1 row",
            "dropped: a <= b")
        .doesNotContain("Rule: a <= b");
    assertThat(run("fit --from ~/old.neboa --data ~/new.csv --out ~/x.neboa --ignore a").err())
        .contains("leave out --type, --ignore");
  }

  private static void write(String name, IntFunction<String> line) throws IOException {
    Files.write(
        folder.resolve(name),
        Stream.concat(Stream.of("a;b"), IntStream.range(0, ROWS).mapToObj(line)).toList());
  }

  private static Run run(String line) {
    return Run.in(folder, line);
  }
}
