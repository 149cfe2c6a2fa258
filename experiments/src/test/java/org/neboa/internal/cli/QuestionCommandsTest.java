package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.Configuration;
import org.neboa.Drift;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Progress;
import org.neboa.api.Table;

/** Every question, asked of one fit of made-up staff. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class QuestionCommandsTest {
  private static final String HEADER = "age,grade,level,pay,bonus,total,remote,desk,joined";
  private static final List<String> GRADES = List.of("junior", "middle", "senior");

  @TempDir static Path folder;

  private final Random random = new Random(5);

  @BeforeAll
  void fit() throws IOException {
    write("train.csv", 2500, row -> {});
    run("fit --data ~/train.csv --out ~/m.neboa --set epochs=40 --set hidden=48");
    run(
        "fit --model gmm --set components=3 --data ~/train.csv --out ~/gmm.neboa --ignore grade --ignore desk --ignore total --ignore joined");
  }

  @Test
  void samplesMeetValuesRangesExclusionsTimesAndBlanks() {
    List<String[]> rows =
        csv(
            "sample ~/m.neboa -n 300 --given age>=60 --given grade!=junior --given bonus!=0 --given joined<2021-02-10 --given desk=");

    assertThat(rows)
        .hasSize(300)
        .allMatch(row -> number(row, 0) >= 60 && !row[1].equals("junior") && number(row, 4) > 0)
        .allMatch(
            row -> row[8].compareTo("2021-02-10") < 0 && row[7].isEmpty() && row[6].equals("1"))
        .allMatch(row -> GRADES.get((int) number(row, 2) - 1).equals(row[1]));
  }

  @Test
  void aConditionOnATotalSteersItsTerms() {
    List<String[]> high = csv("sample ~/m.neboa -n 200 --given total>4600");
    List<String[]> exact = csv("sample ~/m.neboa -n 200 --given total=3000");

    assertThat(high)
        .allMatch(
            row -> number(row, 5) > 4600 && number(row, 3) + number(row, 4) == number(row, 5));
    assertThat(high.stream().filter(row -> row[1].equals("senior"))).hasSizeGreaterThan(180);
    assertThat(exact).allMatch(row -> number(row, 3) + number(row, 4) == 3000);
  }

  @Test
  void aQueryAgreesWithFreeSamples() throws IOException {
    List<String[]> old =
        csv("sample ~/m.neboa -n 8000").stream().filter(row -> number(row, 5) > 3500).toList();
    double share = old.stream().filter(row -> number(row, 0) < 45).count() / (double) old.size();

    JsonNode p = json("query ~/m.neboa --event age<45 --given total>3500 --json");
    JsonNode ages = json("query ~/m.neboa --column age --given total>3500 --json --out ~/age.png");

    assertThat(p.get("kind").asText()).isEqualTo("estimate");
    assertThat(share).isBetween(p.get("low").asDouble() - 0.02, p.get("high").asDouble() + 0.02);
    assertThat(ages.get("mean").asDouble())
        .isCloseTo(
            old.stream().mapToDouble(row -> number(row, 0)).average().orElseThrow(), within(1.0));
    assertThat(ImageIO.read(folder.resolve("age.png").toFile()).getWidth()).isPositive();
    assertThat(run("query ~/m.neboa --column grade --given level=2 --out ~/grade.png"))
        .containsPattern("middle +1\n");
  }

  @ParameterizedTest
  @CsvSource({
    "sample ~/m.neboa -n 1 --given grade=junior --given level=3, impossible",
    "sample ~/m.neboa -n 1 --given age>150, outside its training rows' range",
    "sample ~/m.neboa -n 1 --given age=30.5, no row can",
    "sample ~/m.neboa -n 1 --given grade=senoir, did you mean 'senior'",
    "sample ~/m.neboa -n 1 --given grade>junior, labels have no order",
    "sample ~/m.neboa -n 1 --given joined>soon, is not a time like",
    "query ~/m.neboa, either --event",
    "predict ~/m.neboa --data ~/train.csv --target wage, unknown column 'wage'",
    "score ~/m.neboa --data ~/train.csv --anomaly --rate 5, between 0 and 1",
    "impute ~/m.neboa --data ~/train.csv --draws 2 --method best, --draws"
  })
  void aBadQuestionIsNamed(String line, String message) {
    Run run = Run.in(folder, line);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(message);
  }

  /** Age is 30, 42 or 54 by grade, with a deviation of 5. */
  @Test
  void predictionsNeedNoTargetAndTheirIntervalsCover() throws IOException {
    List<String[]> truth =
        write("new.csv", 1000, row -> row[4] = random.nextInt(4) == 0 ? "" : row[4]);
    Files.write(
        folder.resolve("ageless.csv"),
        Files.readAllLines(folder.resolve("new.csv")).stream()
            .map(line -> line.replaceFirst("[^,]*,", ""))
            .toList());

    String ages = run("predict ~/m.neboa --data ~/ageless.csv --target age");
    List<String[]> rows = rows(ages);

    assertThat(ages)
        .startsWith("prediction,low,high,kind\n")
        .isEqualTo(run("predict ~/m.neboa --data ~/new.csv --target age"));
    assertThat(
            IntStream.range(0, 1000)
                .mapToDouble(
                    r -> Math.abs(number(rows.get(r), 0) - 18 - 12 * number(truth.get(r), 2)))
                .average()
                .orElseThrow())
        .isLessThan(1.5);
    assertThat(
            IntStream.range(0, 1000)
                .filter(
                    r ->
                        number(rows.get(r), 1) <= number(truth.get(r), 0)
                            && number(truth.get(r), 0) <= number(rows.get(r), 2))
                .count())
        .isBetween(880L, 960L);
    String grades = run("predict ~/m.neboa --data ~/new.csv --target grade");
    assertThat(grades).startsWith("prediction,p_junior,p_middle,p_senior,kind\n");
    assertThat(rows(grades).stream().map(row -> row[0]).toList())
        .isEqualTo(truth.stream().map(row -> row[1]).toList());
  }

  @Test
  void drawsCompleteEachRowSeveralWays() throws IOException {
    List<String[]> gaps = write("gaps.csv", 20, row -> row[0] = "");

    String out = run("impute ~/m.neboa --data ~/gaps.csv --draws 5");
    List<String[]> rows = rows(out);

    assertThat(out).startsWith("row,draw," + HEADER + "\n1,1,");
    assertThat(IntStream.range(0, 100))
        .allMatch(
            r ->
                number(rows.get(r), 0) - 1 == Math.floorDiv(r, 5)
                    && rows.get(r)[5].equals(gaps.get(r / 5)[3]));
    assertThat(rows.stream().map(row -> row[0] + "," + row[2]).distinct()).hasSizeGreaterThan(60);
  }

  @Test
  void cleanRowsAreFlaggedAtTheRateAskedFor() throws IOException {
    write("clean.csv", 1500, row -> {});

    for (String model : List.of("m", "gmm")) {
      List<String[]> rows =
          csv("score ~/" + model + ".neboa --data ~/clean.csv --explain 1 --anomaly --rate 0.1");

      assertThat(rows.stream().filter(row -> row[6].equals("1")).count()).isBetween(75L, 240L);
      assertThat(rows.stream().filter(row -> !row[2].isEmpty()).count()).isBetween(75L, 240L);
      assertThat(rows)
          .allMatch(
              row ->
                  row[6].equals("1") == number(row, 5) <= 0.1
                      && row[7].isEmpty() == row[6].equals("0"));
    }
  }

  @ParameterizedTest
  @CsvSource({"m, 1, juniro", "m, 6, 2", "m, 0, 31.5", "m, 0, 1e300", "gmm, 0, 140", "gmm, 6, 7"})
  void anOddCellIsFlaggedAndNamedAndStopsNothing(String model, int column, String value)
      throws IOException {
    write("odd.csv", 20, row -> row[column] = value);

    assertThat(csv("score ~/" + model + ".neboa --data ~/odd.csv --anomaly --percentile"))
        .hasSize(20)
        .allMatch(
            row ->
                row[5].equals("1")
                    && row[6].equals(HEADER.split(",", -1)[column])
                    && !row[7].isEmpty());
  }

  @Test
  void anImpossiblePairNamesOneOfItsCellsAndTheOthersValue() throws IOException {
    List<String[]> given =
        write("pair.csv", 50, row -> row[2] = String.valueOf(Integer.parseInt(row[2]) % 3 + 1));

    List<String[]> rows = csv("score ~/m.neboa --data ~/pair.csv --anomaly");

    assertThat(rows).allMatch(row -> row[4].equals("1") && row[5].matches("grade|level"));
    assertThat(IntStream.range(0, 50).filter(r -> rows.get(r)[5].equals("level")))
        .isNotEmpty()
        .allMatch(r -> GRADES.get((int) number(rows.get(r), 6) - 1).equals(given.get(r)[1]));
  }

  @Test
  void aBrokenFeedIsRejectedWithItsColumns() throws IOException {
    write(
        "broken.csv",
        300,
        row -> {
          row[0] = "";
          row[6] = "0";
        });

    Run run = Run.in(folder, "drift ~/m.neboa --data ~/broken.csv --fail --report ~/drift.html");

    assertThat(run.status()).isEqualTo(3);
    assertThat(run.out())
        .containsPattern("age +values .* blank: 100.0%, was 0.0%")
        .containsPattern("remote +values");
    assertThat(Files.readString(folder.resolve("drift.html")))
        .contains("has drifted", "data:image/png");
    assertThat(Run.in(folder, "drift ~/m.neboa --data ~/broken.csv").status()).isZero();
  }

  @Test
  void aShuffledColumnMovesItsRelationsAndNotItsValues() throws IOException {
    write("shuffled.csv", 1000, row -> row[0] = random.nextInt(3) == 0 ? person()[0] : row[0]);

    JsonNode moved = json("drift ~/m.neboa --data ~/shuffled.csv --json").get("moved");

    assertThat(moved.get(0).get("column").asText()).isEqualTo("age");
    assertThat(moved.findValuesAsText("aspect")).contains("relations").doesNotContain("values");
  }

  @Test
  void cleanBatchesOfAnySizeSeldomDriftAndTheirPartsAddUp() throws IOException {
    try (Neboa neboa = Neboa.open(Configuration.defaults(), Progress.SILENT)) {
      FittedModel model = neboa.load(folder.resolve("m.neboa"));
      write("many.csv", 2500, row -> {});
      Table rows = neboa.read(folder.resolve("many.csv"));
      List<Drift> parts =
          IntStream.range(0, 50)
              .mapToObj(
                  i ->
                      model.drift(
                          rows.selectRows(IntStream.range(i * i, (i + 1) * (i + 1)).toArray())))
              .toList();

      assertThat(parts.stream().filter(part -> part.pValue() < 0.05)).hasSizeLessThan(4);
      assertThat(parts.stream().reduce(Drift::and).orElseThrow().shifts())
          .isEqualTo(model.drift(rows).shifts());
    }
  }

  /** Ten copies of one weak clue make a diagonal Gaussian for each class ten times too sure. */
  @Test
  void aClassifierIsNoSurerThanItIsRight() throws IOException {
    Supplier<String> line =
        () -> {
          int label = random.nextInt(2);
          double clue = label + random.nextGaussian();
          return Stream.generate(() -> clue + random.nextGaussian() / 100 + ",")
                  .limit(10)
                  .collect(Collectors.joining())
              + label;
        };
    for (String name : List.of("clues.csv", "more-clues.csv")) {
      Files.write(folder.resolve(name), Stream.generate(line).limit(3000).toList());
    }
    run(
        "fit --model gmm --set components=1 --set covariance=diagonal --label 10 --data ~/clues.csv --out ~/c.neboa");
    List<String> truth = Files.readAllLines(folder.resolve("more-clues.csv"));

    for (String command : List.of("classify", "predict --target 10")) {
      List<String[]> rows = csv(command + " ~/c.neboa --data ~/more-clues.csv");
      int[] sure = IntStream.range(0, 3000).filter(r -> number(rows.get(r), 2) > 0.7).toArray();

      assertThat(sure).hasSizeGreaterThan(300);
      assertThat(
              Arrays.stream(sure)
                  .mapToDouble(r -> number(rows.get(r), 2) - (truth.get(r).endsWith("1") ? 1 : 0))
                  .average()
                  .orElseThrow())
          .isCloseTo(0, within(0.05));
    }
  }

  private String[] person() {
    int level = 1 + random.nextInt(3);
    long pay = Math.round(1000 + 1000 * level + 200 * random.nextGaussian());
    long bonus = random.nextInt(3) == 0 ? 1 + random.nextInt(600) : 0;
    boolean remote = random.nextInt(4) == 0;
    return Stream.of(
            Math.round(18 + 12 * level + 5 * random.nextGaussian()),
            GRADES.get(level - 1),
            level,
            pay,
            bonus,
            pay + bonus,
            remote ? 1 : 0,
            remote ? "" : "wing-" + random.nextInt(4),
            LocalDate.of(2021, 1, 1).plusDays(random.nextInt(700)).atTime(8 + random.nextInt(3), 0))
        .map(String::valueOf)
        .toArray(String[]::new);
  }

  private List<String[]> write(String name, int count, Consumer<String[]> change)
      throws IOException {
    List<String[]> rows = Stream.generate(this::person).limit(count).toList();
    rows.forEach(change);
    Files.write(
        folder.resolve(name),
        Stream.concat(Stream.of(HEADER), rows.stream().map(row -> String.join(",", row))).toList());
    return rows;
  }

  private static String run(String line) {
    return Run.in(folder, line).succeeded();
  }

  private static JsonNode json(String line) throws IOException {
    return new ObjectMapper().readTree(run(line));
  }

  private static List<String[]> csv(String line) {
    return rows(run(line));
  }

  private static List<String[]> rows(String csv) {
    return csv.lines().skip(1).map(line -> line.split(",", -1)).toList();
  }

  private static double number(String[] row, int column) {
    return Double.parseDouble(row[column]);
  }
}
