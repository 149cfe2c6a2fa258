package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The noise is not seeded, so every margin here is many deviations wide. */
class PrivateCommandsTest {
  @TempDir static Path folder;
  private static Run fit;

  @BeforeAll
  static void fit() throws IOException {
    Random random = new Random(1);
    List<String> people = new ArrayList<>(List.of("email,plan,paid,joined"));
    List<String> visits = new ArrayList<>(List.of("email,plan"));
    for (int r = 0; r < 4321; r++) {
      String plan = r == 7 ? "Zanzibar" : r % 4 == 0 ? "gold" : "basic";
      people.add(
          "p%s@mail.example,%s,$%s.%s,%s/03/2024"
              .formatted(
                  r,
                  plan,
                  (r % 4 == 0 ? 50 : 10) + random.nextInt(9),
                  10 + random.nextInt(90),
                  10 + random.nextInt(20)));
      visits.add(
          r < 2000 ? "p%s@mail.example,basic".formatted(r / 2) : "one@mail.example,Zanzibar");
    }
    Files.write(folder.resolve("people.csv"), people);
    Files.write(folder.resolve("visits.csv"), visits);
    Files.writeString(
        folder.resolve("domain.yaml"),
        "plan: [basic, gold, trial]\njoined: {low: 15/03/2024, high: 31/03/2024}\n");
    Files.writeString(folder.resolve("empty.yaml"), "");
    Files.writeString(folder.resolve("wrong.yaml"), "plan: {low: 1, high: 2}\n");
    Files.writeString(
        folder.resolve("asked.csv"),
        "email,plan,paid,joined\n,,$55.00,20/03/2024\n,basic,$12.00,20/03/2024\n");
    fit = run("fit --data ~/people.csv --epsilon 8 --out ~/m");
    fit.succeeded();
  }

  @Test
  void samplesHaveTheFilesSpellingAndNothingOfOneRow() {
    assertThat(run("sample ~/m -n 300").succeeded().lines().skip(1))
        .allMatch(
            line ->
                line.matches(
                    "\\S+@example.com,(basic|gold),\\$\\d+\\.\\d\\d,\\d\\d/\\d\\d/\\d{4}"));
    assertThat(fit.err())
        .doesNotContain("4321", "Zanzibar")
        .contains("epsilon 8", "Taken as public");
    assertThat(run("info ~/m").succeeded())
        .containsPattern("setting epsilon +8")
        .containsPattern("setting delta +0.000001")
        .doesNotContain("Zanzibar", "SHA");
    assertThat(folder.resolve("m.checkpoint")).doesNotExist();
  }

  @Test
  void theSeedDoesNotSetTheNoise() throws IOException {
    run("fit --data ~/people.csv --epsilon 8 --seed 0 --out ~/again").succeeded();
    assertThat(Files.readAllBytes(folder.resolve("again")))
        .isNotEqualTo(Files.readAllBytes(folder.resolve("m")));
  }

  @Test
  void itAnswersAsAnyNetworkDoes() {
    assertThat(run("query ~/m --event paid>30 --given plan=gold").succeeded())
        .containsPattern("probability +(0\\.9|1)");
    assertThat(run("predict ~/m --data ~/asked.csv --target plan").succeeded())
        .containsPattern("\ngold,.*\nbasic,");
    assertThat(run("impute ~/m --data ~/asked.csv --method best").succeeded())
        .contains(",gold,$55.00,");
    assertThat(run("infer ~/m --task mar --given plan=gold").succeeded()).contains("paid", "..");
    run("convert ~/m --out ~/m.bif").succeeded();
    assertThat(run("infer ~/m.bif --task mar").succeeded()).containsPattern("gold +0\\.2");
  }

  @Test
  void aDomainGivesItsLabelsAndBounds() {
    run("fit --data ~/people.csv --epsilon 8 --domain ~/domain.yaml --out ~/declared").succeeded();
    assertThat(run("info ~/declared").succeeded()).contains("basic, gold, trial");
    assertThat(run("sample ~/declared -n 300").succeeded().lines().skip(1))
        .allMatch(line -> line.matches(".*,(1[5-9]|2.|3[01])/03/2024"));
  }

  @Test
  void withASubjectOnePersonsManyRowsDoNotShow() {
    assertThat(run("fit --data ~/visits.csv --epsilon 8 --subject email --out ~/visits").err())
        .contains("for each 'email', who gives up to 3 rows");
    assertThat(run("sample ~/visits -n 300").succeeded())
        .contains("basic")
        .doesNotContain("Zanzibar");
  }

  @ParameterizedTest
  @CsvSource({
    "fit --data ~/visits.csv --epsilon 1, name the person's column with --subject",
    "fit --data ~/people.csv --model private-net, needs its privacy budget",
    "fit --data ~/people.csv --epsilon 0, from 0.001 to 1000",
    "fit --data ~/people.csv --epsilon 1 --model table, epsilon",
    "fit --data ~/people.csv --delta 1e-5, delta",
    "fit --data ~/people.csv --domain ~/domain.yaml, only private-net takes an epsilon or a domain",
    "fit --data ~/people.csv --epsilon 1 --domain ~/wrong.yaml, so it takes no bounds",
    "fit --data ~/people.csv --epsilon 1 --domain ~/empty.yaml, declares no column",
    "fit --data ~/people.csv --epsilon 1 --valid ~/people.csv, neither --valid nor --resume",
    "fit --data ~/people.csv --epsilon 1 --from ~/m, none of --from",
    "fit --data ~/people.csv --from ~/m, none of --from",
    "fit --data ~/people.csv --epsilon 1 --label plan, none of --label",
    "fit --data ~/people.csv --epsilon 1 --set rows-per-subject=2, needs --subject"
  })
  void whatWouldSpendOrPromiseWronglyIsRefused(String command, String why) {
    Run run = run(command + " --out ~/no");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(why);
  }

  @Test
  void aComparisonCannotFitIt() {
    assertThat(run("compare --data ~/people.csv --models private-net --set epsilon=1").err())
        .contains("spends privacy");
  }

  private static Run run(String line) {
    return Run.in(folder, line);
  }
}
