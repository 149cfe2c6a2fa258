package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.awt.Color;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Table;
import org.neboa.domain.testing.NumberTables;

class OwnTableCommandsTest {
  @TempDir static Path folder;

  @BeforeAll
  static void fit() throws IOException {
    Table mixed = NumberTables.mixed(600, 1);
    write(
        "orders.csv",
        "id;size;n;price\n",
        mixed,
        (r, row) ->
            String.format(
                Locale.GERMANY,
                "A%d;%s;%s;%.2f",
                r,
                List.of("S", "M", "=L").get((int) row[0]),
                r % 9 == 0 ? "" : (int) row[1],
                row[2]));
    write(
        "pairs.csv",
        "a,b,n\n",
        NumberTables.clusters(200, 1),
        (r, row) -> row[0] + "," + row[1] + "," + (2 + r % 50));
    Files.writeString(
        folder.resolve("new.csv"), "price,size,id,n\n11,S,a,1\n95,S,b,1\n11,XXL,c,1\n,=L,d,\n");
    Files.writeString(folder.resolve("zip.csv"), "zip,n\n00501,3\n07030,\n00501,5\n");
    Files.writeString(folder.resolve("odd.csv"), "a,same,none\n1.5,7,\n2.5,7,NA\n4,7,\n");
    Run run =
        run(
            "fit --model deep-nade --data ~/orders.csv --ignore id --out ~/orders.neboa --set epochs=50 --set hidden=32");
    run.succeeded();
    assertThat(run.err()).contains("1 categorical (size); 1 integer (n); 1 real (price)");
    assertThat(run("fit --data ~/orders.csv --out ~/table.neboa").err())
        .contains("Chose table, because", "Column n: from 0 to 4, in steps of 1, sometimes blank.");
    run("fit --data ~/pairs.csv --ignore n --out ~/pairs.neboa").succeeded();
    run("fit --model kde --data ~/pairs.csv --ignore n --out ~/kernels.neboa").succeeded();
  }

  @Test
  void anomaliesComeWithTheirRowsPercentilesAndReasons() {
    Run run = run("score ~/orders.neboa --data ~/new.csv --keep --percentile --explain 1");
    List<List<String>> lines =
        run.succeeded().lines().map(line -> List.of(line.split(",", -1))).toList();
    assertThat(lines.get(0))
        .containsExactly(
            "price",
            "size",
            "id",
            "n",
            "log_density",
            "kind",
            "percentile",
            "surprise_1",
            "surprise_1_nats");
    assertThat(Double.parseDouble(lines.get(1).get(6))).isGreaterThan(30);
    assertThat(lines.get(2))
        .startsWith("95", "S", "b", "1")
        .containsSequence("exact", "0", "price");
    assertThat(lines.get(3)).contains("approximate", "size");
    assertThat(Double.parseDouble(lines.get(3).get(4)))
        .isBetween(-20.0, Double.parseDouble(lines.get(1).get(4)) - 4);
    assertThat(lines.get(4).get(1)).isEqualTo("'=L");
    assertThat(run.err())
        .contains("'size' has a label that the model has not seen in 1 row ('XXL')");
  }

  @ParameterizedTest
  @CsvSource({"score, log_density", "features, h0", "classify, class"})
  void resultsGoToAFileBesideTheirRows(String command, String first) throws IOException {
    write("sides.csv", "a,side\n", NumberTables.clusters(40, 1), (r, row) -> row[0] + ",=" + r % 2);
    String columns = command.equals("classify") ? "--label" : "--ignore";
    run("fit --model gmm --data ~/sides.csv --out ~/sides.neboa " + columns + " side").succeeded();
    String line = command + " ~/sides.neboa --data ~/sides.csv";
    List<String> input = Files.readAllLines(folder.resolve("sides.csv"));
    List<String> alone = run(line).succeeded().lines().toList();

    assertThat(run(line + " --keep --out ~/kept.csv").succeeded()).isEmpty();

    assertThat(alone.get(0)).startsWith(first);
    assertThat(Files.readAllLines(folder.resolve("kept.csv")))
        .isEqualTo(
            IntStream.range(0, 41)
                .mapToObj(r -> input.get(r).replace("=", "'=") + "," + alone.get(r))
                .toList());
  }

  @Test
  void percentilesOfFreshRowsAreSpreadEvenly() throws IOException {
    write("fresh.csv", "b,a\n", NumberTables.clusters(1000, 2), (r, row) -> row[1] + "," + row[0]);
    // With 400 held-out rows, a percentile's standard error is at most 2.5.
    write("many.csv", "a,b\n", NumberTables.clusters(4000, 1), (r, row) -> row[0] + "," + row[1]);
    run("fit --data ~/many.csv --set epochs=3 --out ~/many.neboa").succeeded();
    double[] percentiles =
        run("score ~/many.neboa --data ~/fresh.csv --percentile")
            .succeeded()
            .lines()
            .skip(1)
            .mapToDouble(line -> Double.parseDouble(line.split(",")[2]))
            .sorted()
            .toArray();
    assertThat(new double[] {percentiles[100], percentiles[500], percentiles[900]})
        .containsExactly(new double[] {10, 50, 90}, within(8.0));
  }

  @Test
  void samplesAndFillsAreInTheUsersOwnTerms() {
    assertThat(run("sample ~/orders.neboa -n 200").succeeded().lines().skip(1))
        .allMatch(line -> line.matches("(S|M|'=L),[0-4],-?\\d+\\.\\d+(E-\\d)?"));
    assertThat(run("impute ~/orders.neboa --data ~/new.csv --method best").succeeded())
        .matches(
            "price,size,id,n\n11,S,a,1\n95,S,b,1\n11,XXL,c,1\n(2[6-9]|3[0-3])\\.\\d+,'=L,d,3\n");
    run("fit --data ~/zip.csv --out ~/zip.neboa --set epochs=20").succeeded();
    assertThat(run("impute ~/zip.neboa --data ~/zip.csv").succeeded())
        .matches("zip,n\n00501,3\n07030,\\d+\n00501,5\n");
  }

  @Test
  void theDefaultModelGivesIdsDecimalsBlanksAndAProbabilityToANewLabel() {
    assertThat(run("sample ~/table.neboa -n 200").succeeded().lines().skip(1))
        .allMatch(line -> line.matches("A\\d{4},(S|M|'=L),[0-4]?,-?\\d+\\.\\d\\d"))
        .anyMatch(line -> line.contains(",,"));
    assertThat(run("score ~/table.neboa --data ~/new.csv --percentile --explain 1").succeeded())
        .containsPattern(",exact,0,price,.*\n.*,exact,0,size,.*\n.*,approximate,");
    assertThat(run("info ~/table.neboa").succeeded()).contains("in steps of 0.01");
  }

  @Test
  void compareRanksOneKindOfFigureAndSavesTheWinner() throws IOException {
    Run run =
        run("compare --data ~/pairs.csv --set epochs=8 --set hidden=16 --json --out ~/best.neboa");
    JsonNode ranking = new ObjectMapper().readTree(run.succeeded()).get("ranking");
    assertThat(ranking.findValuesAsText("family"))
        .containsExactlyInAnyOrder(
            "histogram", "kde", "gmm", "rnade", "deep-nade", "table", "flow", "forest", "vae");
    assertThat(ranking.findValuesAsText("rows")).containsOnly("40");
    assertThat(
            ranking.findValues("mean_log_density").stream()
                .filter(JsonNode::isNumber)
                .map(JsonNode::doubleValue)
                .toList())
        .isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(run.err()).contains("3 real (a, b, n)");
    assertThat(run("info ~/best.neboa").succeeded())
        .containsPattern("family +" + ranking.get(0).get("family").asText())
        .containsPattern("column n +real")
        .contains("200 rows");
  }

  /** Standardised, any column has about {@code -(1 + ln 2 pi) / 2} under its own Gaussian. */
  @Test
  void foldsScoreEveryRowOnceOnTheStandardScale() throws IOException {
    JsonNode entry =
        new ObjectMapper()
            .readTree(
                run("compare --data ~/pairs.csv --ignore a --ignore b --models gmm --set components=1 --folds 10 --standardise --json")
                    .succeeded())
            .get("ranking")
            .get(0);
    assertThat(entry.get("rows").intValue()).isEqualTo(200);
    assertThat(entry.get("mean_log_density").doubleValue()).isCloseTo(-1.4189, within(0.02));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pairs.neboa --data ~/pairs.csv",
        "pairs.neboa --data ~/pairs.csv --column b",
        "orders.neboa --data ~/orders.csv",
        "table.neboa --data ~/orders.csv",
        "table.neboa --data ~/orders.csv --column price",
        "orders.neboa --data ~/orders.csv --column n"
      })
  void picturesHaveBothTheDataAndTheModel(String arguments) throws IOException {
    run("plot ~/" + arguments + " --out ~/plot.png").succeeded();
    BufferedImage picture = ImageIO.read(folder.resolve("plot.png").toFile());
    int[] pixels =
        picture.getRGB(
            0, 0, picture.getWidth(), picture.getHeight() / 2, null, 0, picture.getWidth());
    assertThat(Arrays.stream(pixels).mapToObj(Color::new))
        .anyMatch(colour -> colour.getRed() > colour.getBlue() + 80)
        .anyMatch(colour -> colour.getBlue() > colour.getRed() + 30);
  }

  @Test
  void aConstantColumnIsNotedAndScored() {
    assertThat(run("fit --model kde --data ~/odd.csv --ignore none --out ~/odd.neboa").err())
        .contains("constant", "same");
    assertThat(run("score ~/odd.neboa --data ~/odd.csv").succeeded())
        .matches("log_density,kind\n(-?[\\d.]+,exact\n){3}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "fit --data ~/orders.csv --out ~/x.neboa --ignore ID | did you mean 'id'?",
        "fit --data ~/orders.csv --out ~/x.neboa --ignore id --type price=integer | line 2, column 4 ('price')",
        "fit --data ~/orders.csv --out ~/x.neboa --ignore id --type n=int | did you mean 'integer'?",
        "fit --data ~/orders.csv --out ~/x.neboa --ignore id --model gmm | line 2, column 2 ('size')",
        "fit --data ~/orders.csv --out ~/x.neboa --ignore id --ignore size --model kde | for this: bayes-net, bernoulli-mixture, deep-nade, forest, gmm",
        "fit --data ~/pairs.csv --out ~/x.neboa --model kde --weights n | unknown setting 'weights'",
        "fit --data ~/pairs.csv --out ~/x.neboa --model rbm | visible=gaussian",
        "fit --data ~/pairs.csv --out ~/x.neboa --model rbm | without --set visible=gaussian",
        "fit --data ~/pairs.csv --out ~/x.neboa --model bayes-net | give --ignore a --ignore b or --type a=categorical --type b=categorical",
        "fit --data ~/orders.csv --out ~/x.neboa --ignore id --model gmm | give --ignore size",
        "fit --data ~/odd.csv --out ~/x.neboa --ignore a --ignore same | every column is empty",
        "score ~/orders.neboa --data ~/pairs.csv | the model needs the column 'size'",
        "score ~/kernels.neboa --data ~/pairs.csv --explain | cannot name surprising columns",
        "sample ~/pairs.neboa -n 4 --out ~/x.png | 'neboa plot'",
        "compare --data ~/zip.csv | at least 5 rows",
        "compare --data ~/pairs.csv --set hiden=3 | did you mean 'hidden'?"
      })
  void whatCannotBeDoneIsSaidWithTheWayOut(String line, String message) {
    Run run = run(line);
    assertThat(run.status()).as(run.err()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(message);
  }

  private static void write(
      String name, String header, Table rows, BiFunction<Integer, double[], String> line)
      throws IOException {
    Files.writeString(
        folder.resolve(name),
        header
            + IntStream.range(0, rows.rows())
                .mapToObj(r -> line.apply(r, rows.row(r)) + "\n")
                .collect(Collectors.joining()));
  }

  private static Run run(String line) {
    return Run.in(folder, line);
  }
}
