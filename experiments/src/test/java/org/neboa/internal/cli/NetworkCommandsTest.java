package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetworkCommandsTest {
  @TempDir static Path folder;

  @BeforeAll
  static void write() throws IOException {
    Files.writeString(
        folder.resolve("n.bif"),
        """
        network n {}
        variable A { type discrete [2] { no, yes }; }
        variable B { type discrete [3] { <5, >=5, never }; }
        probability (A) { table 0.7, 0.3; }
        probability (B | A) { (yes) 0.6, 0.4, 0; (no) 0.8, 0.2, 0; }
        """);
    Files.writeString(folder.resolve("gaps.csv"), "B,A\n>=5,\n");
    Files.writeString(folder.resolve("never.csv"), "B,A\nnever,\n");
    Files.writeString(folder.resolve("strange.csv"), "B,A\n<5,maybe\n");
  }

  @Test
  void inferAnswersEachTaskInJson() throws IOException {
    JsonNode marginals = json("infer ~/n.bif --task mar --given B=>=5 --json");
    assertThat(marginals.get("log_z").doubleValue()).isCloseTo(Math.log(0.26), within(1e-12));
    assertThat(marginals.at("/marginals/A/1").doubleValue()).isCloseTo(0.12 / 0.26, within(1e-12));
    assertThat(marginals.get("kind").textValue()).isEqualTo("exact");
    assertThat(json("infer ~/n.bif --task map --json").get("assignment"))
        .hasToString("{\"A\":\"no\",\"B\":\"<5\"}");
    assertThat(json("infer ~/n.bif --task pr --given B=never --json").get("log_z").textValue())
        .isEqualTo("-inf");
    assertThat(json("infer ~/n.bif --task pr --method mean-field --json").get("kind").textValue())
        .isEqualTo("lower-bound");
    JsonNode estimate =
        json("infer ~/n.bif --task pr --method importance --given B=<5 --set samples=1000 --json");
    assertThat(Math.log(0.74))
        .isBetween(estimate.get("low").doubleValue(), estimate.get("high").doubleValue());
    assertThat(run("infer ~/n.bif --task mar").succeeded()).containsPattern(">=5 +0.260000");
  }

  @Test
  void inferAnswersAboutSomeVariablesAndAboutCauses() throws IOException {
    Files.writeString(folder.resolve("b.query"), "1 1\r\n");
    JsonNode mode = json("infer ~/n.bif --task mmap --query ~/b.query --json");
    assertThat(mode.get("assignment")).hasToString("{\"B\":\"<5\"}");
    assertThat(mode.get("log_potential").doubleValue()).isCloseTo(Math.log(0.74), within(1e-12));
    assertThat(mode.get("method").textValue()).isEqualTo("exact");
    assertThat(run("infer ~/n.bif --task mar --over B --over A").succeeded())
        .containsPattern(">=5 +yes +0.120000");
    assertThat(run("infer ~/n.bif --task mar --do B=never").succeeded())
        .containsPattern("yes +0.300000");
    assertThat(
            json("infer ~/n.bif --task mar --likelihood B=1,3,0 --json")
                .at("/marginals/A/1")
                .doubleValue())
        .isCloseTo(0.54 / 1.52, within(1e-12));
    assertThat(run("sample ~/n.bif -n 50 --do B=never").succeeded().lines().distinct())
        .containsExactlyInAnyOrder("A,B", "no,never", "yes,never");
  }

  @Test
  void aVariableThatTheRowsLackIsHidden() throws IOException {
    for (String rows : List.of("B\n<5\n>=5\n", "A,B\n,<5\n,>=5\n")) {
      Files.writeString(
          folder.resolve("shown.csv"), rows + rows.substring(rows.indexOf('\n') + 1).repeat(20));
      run("fit --structure ~/n.bif --data ~/shown.csv --set smoothing=0 --out ~/hidden.neboa")
          .succeeded();
      assertThat(run("score ~/hidden.neboa --data ~/shown.csv").succeeded()).contains("-0.693147");
      assertThat(run("infer ~/hidden.neboa --task mar").succeeded()).containsPattern("A +no");
    }
  }

  @Test
  void theGraphShowsEachArcsStrength() throws IOException {
    run("sample ~/n.bif -n 3000 --out ~/many.csv").succeeded();
    run("fit --model bayes-net --data ~/many.csv --set bootstrap=5 --set forbidden=B->A --out ~/strong.neboa")
        .succeeded();
    run("convert ~/strong.neboa --out ~/strong.dot").succeeded();
    assertThat(folder.resolve("strong.dot")).content().contains("\"A\" -> \"B\" [label=\"1.00\"");
  }

  @Test
  void aNetworkAndItsEvidenceSurviveEveryFormat() throws IOException {
    run("convert ~/n.bif --out ~/n.xml").succeeded();
    run("convert ~/n.xml --out ~/n.uai --given B=>=5").succeeded();
    run("convert ~/n.uai --out ~/again.bif").succeeded();
    assertThat(
            json("infer ~/again.bif --task pr --evidence ~/n.uai.evid --json")
                .get("log_z")
                .doubleValue())
        .isCloseTo(Math.log(0.26), within(1e-12));
  }

  @Test
  void aNetworkFileStandsWhereverAModelDoesAndLendsItsGraph() throws IOException {
    assertThat(run("score ~/n.bif --data ~/gaps.csv").succeeded()).contains("-1.347073");
    assertThat(run("impute ~/n.bif --data ~/gaps.csv --method best").succeeded())
        .isEqualTo("B,A\n>=5,no\n");
    run("sample ~/n.bif -n 3000 --out ~/drawn.csv").succeeded();
    for (String family : List.of("bayes-net", "markov-net")) {
      run("fit --model "
              + family
              + " --structure ~/n.bif --data ~/drawn.csv --out ~/fitted.neboa --set epochs=20 --no-percentiles")
          .succeeded();
      assertThat(
              json("infer ~/fitted.neboa --task mar --given A=yes --json")
                  .at("/marginals/B/1")
                  .doubleValue())
          .isCloseTo(0.4, within(0.04));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "infer ~/n.bif --task pr --method gibbs | cannot answer pr; these can: exact, mean-field, importance, ais",
        "infer ~/n.bif --task map --method ais | cannot answer map",
        "infer ~/n.bif --task mar --given C=no | unknown variable 'C'",
        "infer ~/n.bif --task mar --given A=Yes | did you mean 'yes'?",
        "infer ~/n.bif --task mar --given A=yes --given A=no | as both",
        "infer ~/n.bif --task mar --given B=never | the evidence has probability zero",
        "infer ~/n.bif --task mar --set chains=4 | unknown setting 'chains'",
        "infer ~/gaps.csv --task pr | not a neboa model or a network file",
        "impute ~/n.bif --data ~/never.csv | line 2, column 2 ('A'): the row's known cells have probability zero",
        "score ~/n.bif --data ~/strange.csv | line 2, column 2 ('A'): unknown label 'maybe'",
        "convert ~/n.bif --out ~/n.txt | ends in .bif",
        "fit --model bayes-net --data ~/strange.csv --out ~/x.neboa --set structure=A->B->A | a cycle: "
      })
  void whatCannotBeAnsweredIsSaid(String line, String message) {
    Run run = run(line);
    assertThat(run.status()).as(run.err()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(message);
  }

  private static JsonNode json(String line) throws IOException {
    return new ObjectMapper().readTree(run(line).succeeded());
  }

  private static Run run(String line) {
    return Run.in(folder, line);
  }
}
