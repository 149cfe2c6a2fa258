package org.neboa.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as other tools write them, and mistakes in the command. */
class QualityCommandTest {
  private static final String COMMAND =
      "quality --train ~/train.csv --held-out ~/held.csv --synthetic ";

  @TempDir Path folder;
  private final Random random = new Random(0);

  @BeforeEach
  void writeRealRows() throws IOException {
    for (String name : List.of("train", "held")) {
      write(
          name + ".csv",
          "id,day,age,paid,plan",
          i ->
              "%s-%s,%s,%s,%s,%s"
                  .formatted(
                      name,
                      i,
                      LocalDate.of(2024, 1, 1).plusDays(random.nextInt(300)),
                      20 + random.nextInt(40),
                      random.nextInt(2),
                      random.nextBoolean() ? "free" : "pro"));
    }
  }

  private void write(String name, String header, IntFunction<String> row) throws IOException {
    Files.write(
        folder.resolve(name),
        Stream.concat(Stream.of(header), IntStream.range(0, 100).mapToObj(row)).toList());
  }

  @Test
  void anotherToolsFileIsJudgedAndNotRefused() throws IOException {
    write(
        "other.csv",
        "Plan;paid;age;day",
        i ->
            "%s;%s;%s;2024-06-01 00:00:00"
                .formatted(
                    i < 30 ? "gold" : "PRO",
                    i < 40 ? "2" : "1.0",
                    i < 20 ? "" : i < 50 ? "35.5" : "36"));
    String out =
        Run.in(folder, COMMAND + "~/other.csv --json --report ~/new/page.html").succeeded();
    JsonNode json = new ObjectMapper().readTree(out);
    assertThat(json.get("passes").asBoolean()).isFalse();
    assertThat(json.get("invalid"))
        .extracting(column -> column.at("/columns/0").asText() + " " + column.get("synthetic"))
        .containsExactly("day 0.0", "age 0.5", "paid 0.4", "plan 0.3");
    assertThat(json.get("pairs")).hasSize(6);
    assertThat(json.at("/detector/synthetic").asDouble()).isGreaterThan(0.95);
    assertThat(json.get("verdict").toString()).contains("not checked for copies: 'id'");
    assertThat(folder.resolve("new/page.html")).content(UTF_8).contains("Quality of other.csv");
  }

  @Test
  void aMissingColumnIsNamedAndAnEmptyOneIsDrawn() throws IOException {
    write("few.csv", "age,plan", i -> ",pro");
    assertThat(Run.in(folder, COMMAND + "~/few.csv --report ~/page.html").succeeded())
        .contains("were not checked: 'day', 'paid'", "'age' (100%: blanks)");
  }

  @Test
  void theSeedRepeatsAndStandardInputIsRead() throws IOException {
    String fromFile = Run.in(folder, COMMAND + "~/train.csv --seed 3").succeeded();
    String rows = Files.readString(folder.resolve("train.csv"));
    assertThat(Run.of(Map.of(), rows, Run.words(folder, COMMAND + "- --seed 3")).succeeded())
        .isEqualTo(fromFile)
        .contains("100 of 100 are exact copies")
        .containsPattern("copies +1.000 +0.0\\d\\d +0.\\d+ +FAILS");
    assertThat(Run.in(folder, COMMAND + "~/train.csv --seed 4").succeeded()).isNotEqualTo(fromFile);
  }

  @ParameterizedTest
  @ValueSource(strings = {"train.csv", "held.csv", "drawn.csv"})
  void theReportNeverReplacesAnInput(String input) throws IOException {
    Files.copy(folder.resolve("train.csv"), folder.resolve("drawn.csv"));
    String before = Files.readString(folder.resolve(input));
    Run run = Run.in(folder, COMMAND + "~/drawn.csv --report ~/./" + input);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("would be lost");
    assertThat(folder.resolve(input)).hasContent(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a,b/1,2/3,4 | bad.csv: the header has none of the columns",
        "age,plan/30,pro/31,free | at least 20 synthetic rows, not 2",
        "age,plan/30,pro/old,free | bad.csv: line 3",
        "age,plan | bad.csv"
      })
  void badRowsGetAMessageAndLeaveAnOlderReport(String lines, String message) throws IOException {
    Files.writeString(folder.resolve("bad.csv"), lines.replace('/', '\n'));
    Path page = Files.writeString(folder.resolve("page.html"), "older");
    Run run = Run.in(folder, COMMAND + "~/bad.csv --report ~/page.html");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(message);
    assertThat(page).hasContent("older");
  }

  @Test
  void standardInputServesOnlyOneTable() {
    Run run = Run.in(folder, "quality --train - --held-out ~/held.csv --synthetic -");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("only one of the three tables");
  }
}
