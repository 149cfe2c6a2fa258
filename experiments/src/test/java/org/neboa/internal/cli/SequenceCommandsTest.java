package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * An event log, as a user meets it. The visits of its patients are sorted by time, not by patient.
 */
class SequenceCommandsTest {
  private static final String HEADER = "patient,email,at,ward,stage,dose";
  private static final List<String> STAGES = List.of("triage", "scan", "treatment", "review");

  @TempDir static Path folder;

  @BeforeAll
  static void fit() throws IOException {
    Files.write(folder.resolve("visits.csv"), visits(1));
    Files.write(folder.resolve("others.csv"), visits(2));
    run("fit --data ~/visits.csv --sequence patient --out ~/forest").succeeded();
    run("fit --data ~/visits.csv --sequence patient --model table --out ~/table").succeeded();
    run("fit --data ~/visits.csv --sequence patient --model hmm --ignore at --ignore ward --ignore dose --set states=4 --out ~/hmm")
        .succeeded();
  }

  /** Each patient stays in one ward, and goes through 3 or 6 stages, with a dose of their own. */
  private static List<String> visits(int seed) {
    Random random = new Random(seed);
    List<String> lines = new ArrayList<>();
    for (int patient = 1000 * seed; patient < 1000 * seed + 400; patient++) {
      LocalDateTime at = LocalDateTime.of(2024, 1, 1, 0, 0).plusHours(random.nextInt(5000));
      String ward = List.of("north", "south", "west").get(random.nextInt(3));
      int dose = 20 + random.nextInt(60);
      for (int t = 0, length = random.nextBoolean() ? 3 : 6; t < length; t++) {
        at = at.plusMinutes(10 + random.nextInt(300));
        lines.add(
            "P%s,p%s@example.org,%s,%s,%s,%s"
                .formatted(
                    patient,
                    patient,
                    at.toString().replace('T', ' '),
                    ward,
                    STAGES.get(t % 4),
                    dose + random.nextInt(3)));
      }
    }
    lines.sort(Comparator.comparing(line -> line.split(",")[2]));
    lines.add(0, HEADER);
    return lines;
  }

  @ParameterizedTest
  @ValueSource(strings = {"forest", "table"})
  void samplesKeepConstantsOrderLengthsAndOneStandIn(String family) throws IOException {
    String sample = run("sample ~/" + family + " -n 1500").succeeded();
    List<List<String[]>> all = sequences(sample);
    assertThat(sample.lines()).hasSize(1501).startsWith(HEADER);
    for (List<String[]> own : all) {
      assertThat(own.stream().map(row -> row[1] + row[3]).distinct()).hasSize(1);
      assertThat(own.stream().map(row -> row[2]).toList()).isSorted();
    }
    assertThat(all.stream().map(own -> own.get(0)[1]))
        .doesNotHaveDuplicates()
        .noneMatch(Files.readString(folder.resolve("visits.csv"))::contains);
    assertThat(share(all, own -> own.size() == 3 || own.size() == 6)).isGreaterThan(0.97);
    assertThat(share(all, own -> own.size() == 3)).isCloseTo(0.5, within(0.12));
    assertThat(
            share(
                all,
                own ->
                    IntStream.range(0, own.size())
                        .allMatch(t -> own.get(t)[4].equals(STAGES.get(t % 4)))))
        .isGreaterThan(0.95);
  }

  @ParameterizedTest
  @ValueSource(strings = {"forest", "table", "hmm"})
  void aRowIsJudgedPredictedAndFilledByItsOwnPast(String family) throws IOException {
    String rows =
        HEADER
            + """

        A,,2024-03-01 09:00,west,triage,30
        B,,2024-03-01 09:10,north,triage,70
        A,,2024-03-01 10:00,west,%s,31
        B,,2024-03-01 11:00,north,review,71
        """;
    Files.writeString(folder.resolve("asked.csv"), rows.formatted("scan"));
    Files.writeString(folder.resolve("gap.csv"), rows.formatted(""));
    assertThat(column(run("score ~/" + family + " --data ~/asked.csv --anomaly"), 4))
        .containsExactly("0", "0", "0", "1");
    assertThat(column(run("predict ~/" + family + " --data ~/asked.csv --target stage"), 0))
        .containsExactly("triage", "triage", "scan", "scan");
    assertThat(column(run("impute ~/" + family + " --data ~/gap.csv --method best"), 4))
        .containsExactly("triage", "triage", "scan", "review");
  }

  @Test
  void givenSequencesGoOnUnderTheirKeysEvenPastTheTrainingRowsTime() throws IOException {
    Files.writeString(
        folder.resolve("open.csv"),
        HEADER + "\nZ-9,z@example.org,2024-12-01 09:00,west,triage,30\n");
    List<String[]> next =
        sequences(run("sample ~/forest --data ~/open.csv -n 2").succeeded()).get(0);
    assertThat(next)
        .extracting(
            row -> String.join(" ", row[0], row[1], row[2].substring(0, 10), row[3], row[4]))
        .containsExactly(
            "Z-9 z@example.org 2024-12-01 west scan",
            "Z-9 z@example.org 2024-12-01 west treatment");
  }

  @Test
  void featuresGiveAStateForEachStage() throws IOException {
    List<String> states = column(run("features ~/hmm --data ~/visits.csv"), 4);
    List<String> lines = Files.readAllLines(folder.resolve("visits.csv"));
    assertThat(
            IntStream.range(0, states.size())
                .mapToObj(r -> states.get(r) + lines.get(r + 1).split(",")[4])
                .distinct())
        .hasSize(4);
  }

  @Test
  void qualityTellsRowsInTheWrongOrderAndCopiedSequences() throws IOException {
    List<String> lines = new ArrayList<>(visits(9));
    Files.write(folder.resolve("fresh.csv"), lines);
    Collections.shuffle(lines.subList(1, lines.size()), new Random(1));
    Files.write(folder.resolve("shuffled.csv"), lines);
    String quality =
        "quality --train ~/visits.csv --held-out ~/others.csv --sequence patient --report ~/page.html --synthetic ~/";
    assertThat(run(quality + "fresh.csv --fail").succeeded())
        .contains("cannot tell the synthetic sequences");
    assertThat(run(quality + "shuffled.csv").succeeded())
        .contains("sequences are easy to tell", "Summaries of sequences that differ")
        .doesNotContain("Columns that differ");
    assertThat(run(quality + "visits.csv").succeeded()).contains("400 of 400 are exact copies");
  }

  @Test
  void anExperimentSplitsWholeSequences() throws IOException {
    Files.writeString(
        folder.resolve("study.yaml"),
        """
        data:
          - {source: visits.csv, sequence: patient, folds: 2, ignore: [at, ward, dose]}
        models:
          - {family: hmm, set: {states: 4}}
        """);
    // The stages follow for certain, which a sequence with gaps would not show.
    assertThat(run("run ~/study.yaml --out ~/results").succeeded())
        .containsPattern("hmm +-?0\\.0[01]");
  }

  @ParameterizedTest
  @CsvSource({
    "serve ~/forest --port 0, 'this forest model is of sequences, which the service does not take'",
    "drift ~/hmm --data ~/others.csv, which drift does not take",
    "query ~/table --event dose>9, which a query or a condition does not take",
    "fit --from ~/table --data ~/others.csv --out ~/no, a fit that goes on from it",
    "fit --model gmm --sequence patient --data ~/visits.csv --out ~/no, gmm takes no sequences",
    "fit --model hmm --data ~/visits.csv --out ~/no, hmm is for sequences",
    "fit --sequence patient --input dose --data ~/visits.csv --out ~/no, inputs or a sequence",
    "fit --sequence patient --subject ward --data ~/visits.csv --out ~/no, its own subject",
    "fit --sequence nobody --data ~/visits.csv --out ~/no, nobody"
  })
  void whatTakesRowsToBeIndependentIsRefused(String command, String why) {
    Run run = run(command);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(why);
  }

  private static double share(List<List<String[]>> all, Predicate<List<String[]>> test) {
    return (double) all.stream().filter(test).count() / all.size();
  }

  private static List<List<String[]>> sequences(String csv) {
    return List.copyOf(
        csv.lines()
            .skip(1)
            .map(line -> line.split(",", -1))
            .collect(Collectors.groupingBy(row -> row[0]))
            .values());
  }

  private static List<String> column(Run run, int index) {
    return run.succeeded().lines().skip(1).map(line -> line.split(",", -1)[index]).toList();
  }

  private static Run run(String line) {
    return Run.in(folder, line);
  }
}
