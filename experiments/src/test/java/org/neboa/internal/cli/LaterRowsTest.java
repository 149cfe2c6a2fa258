package org.neboa.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A made-up shop's daily feed. Its days differ in their volume, their prices and their blanks. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LaterRowsTest {
  private static final List<String> HEADER =
      List.of(
          "email", "invoice", "placed", "shipped", "month", "plan", "coupon", "seats", "amount");
  private static final LocalDate JULY = LocalDate.of(2025, 7, 1);

  @TempDir static Path folder;

  @BeforeAll
  void fit() throws IOException {
    write("history.csv", days(JULY.minusDays(91), 91));
    run("fit --data ~/history.csv --out ~/m.neboa");
  }

  @Test
  void aLaterMonthIsNoNews() throws IOException {
    write("july.csv", days(JULY, 31));

    assertThat(flaggedShare("m", "july.csv")).isLessThan(0.025);
    assertThat(moved("m", "july.csv")).isEmpty();
    assertThat(
            scores("m", "july.csv --percentile").stream()
                .mapToDouble(row -> Double.parseDouble(row[2]))
                .average()
                .orElseThrow())
        .isBetween(35.0, 65.0);
    assertThat(scores("m", "july.csv --explain 1").stream().filter(row -> !row[2].isEmpty()))
        .hasSizeLessThan(60);
  }

  @Test
  void fewLaterDaysAlarm() throws IOException {
    int alarms = 0;
    for (int day = 0; day < 21; day++) {
      List<String[]> rows = days(JULY.plusDays(day), 1);
      write("day.csv", rows);
      alarms += rows.isEmpty() || moved("m", "day.csv").isEmpty() ? 0 : 1;
    }

    assertThat(alarms).isLessThanOrEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "placed, 1970-01-01 10:00",
    "placed, 2035-07-02 10:00",
    "placed, 2025-07-02 03:00",
    "placed, 2025-13-45 10:00",
    "placed, soon",
    "placed, ''",
    "shipped, 2025-09-20",
    "invoice, 1001",
    "invoice, 999999",
    "month, 2",
    "plan, ''",
    "seats, 2.5",
    "seats, inf",
    "amount, ERR",
    "amount, 1.2.3",
    "amount, ''"
  })
  void aWrongCellIsFlaggedAndTheBatchGoesOn(String column, String cell) throws IOException {
    List<String[]> rows = days(JULY.plusDays(1), 1);
    rows.get(3)[HEADER.indexOf(column)] = cell;
    write("wrong.csv", rows);

    List<String[]> scored = scores("m", "wrong.csv --anomaly --keep");

    assertThat(scored).hasSameSizeAs(rows);
    assertThat(scored.get(3)).containsSequence("1", column);
    assertThat(scored.get(3)[HEADER.indexOf(column)]).isEqualTo(cell);
    assertThat(flaggedShare("m", "wrong.csv")).isLessThan(0.1);
    run("drift ~/m.neboa --data ~/wrong.csv");
  }

  @Test
  void whatIsExpectedOfALaterRowIsLaterToo() throws IOException {
    List<String[]> rows = days(JULY.plusDays(30), 1);
    rows.get(0)[3] = "2025-11-20";
    write("late.csv", rows);

    assertThat(scores("m", "late.csv --anomaly").get(0)[6]).isBetween("2025-08-01", "2025-08-04");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gmm", "flow", "rnade", "kde"})
  void norDoBadCellsStopAnyOtherFamily(String family) throws IOException {
    Random random = new Random(1);
    Files.write(
        folder.resolve("reals.csv"),
        Stream.generate(() -> random.nextGaussian() + "," + random.nextGaussian())
            .limit(300)
            .toList());
    Files.writeString(folder.resolve("gaps.csv"), "0.1,0.2\n,0.3\n0.2,ERR\n");
    run(
        "fit --data ~/reals.csv --out ~/other.neboa --model "
            + family
            + (family.matches("flow|rnade") ? " --set epochs=2" : ""));

    assertThat(scores("other", "gaps.csv --anomaly").stream().map(row -> row[4] + row[5]))
        .containsExactly("0", "1x0", "1x1");
    run("drift ~/other.neboa --data ~/gaps.csv");
  }

  @ParameterizedTest
  @CsvSource({
    "tenfold, amount values",
    "no coupons, coupon values",
    "no emails, email values",
    "cut, ' count'",
    "twice, ' duplicates'",
    "errors, seats schema"
  })
  void aBrokenDayAlarms(String fault, String found) throws IOException {
    List<String[]> rows = new ArrayList<>(days(JULY.plusDays(2), 1));
    switch (fault) {
      case "tenfold" ->
          rows.forEach(row -> row[8] = Double.toString(10 * Double.parseDouble(row[8])));
      case "no coupons" -> rows.forEach(row -> row[6] = "");
      case "no emails" -> rows.forEach(row -> row[0] = "");
      case "cut" -> rows.subList(3, rows.size()).clear();
      case "twice" -> rows.addAll(List.copyOf(rows));
      default -> rows.subList(0, 4).forEach(row -> row[7] = "#REF!");
    }
    write("broken.csv", rows);

    assertThat(moved("m", "broken.csv")).contains(found);
    assertThat(
            Run.in(folder, "drift ~/m.neboa --data ~/broken.csv --fail --report ~/r.html").status())
        .isEqualTo(3);
  }

  @Test
  void aRenamedColumnIsMissingAndNew() throws IOException {
    write("renamed.csv", days(JULY, 1));
    Files.writeString(
        folder.resolve("renamed.csv"),
        Files.readString(folder.resolve("renamed.csv")).replace("seats", "places"));

    assertThat(run("drift ~/m.neboa --data ~/renamed.csv"))
        .containsPattern("seats +schema .* 1.00 +the column is missing")
        .containsPattern("places +schema .* the column is new");
  }

  /** Shuffled into one file, the same rows have no periods, and ordinary days stand out. */
  @Test
  void partsShowHowMuchDaysDiffer() throws IOException {
    Files.createDirectory(folder.resolve("parts"));
    for (int day = 1; day < 60; day++) {
      write("parts/day-" + day + ".csv", days(JULY.minusDays(day), 1));
    }
    write("whole.csv", days(JULY.minusDays(59), 59));
    String rest =
        " --model forest --ignore placed --ignore shipped --ignore invoice --ignore month";
    run("fit --data ~/parts --out ~/parts.neboa" + rest);
    run("fit --data ~/whole.csv --out ~/whole.neboa" + rest);
    Multiset<String> alarms = HashMultiset.create();
    for (int day = 0; day < 21; day++) {
      List<String[]> rows = days(JULY.plusDays(day), 1);
      write("day.csv", rows);
      for (String model : List.of("parts", "whole")) {
        alarms.add(model, rows.isEmpty() || moved(model, "day.csv").isEmpty() ? 0 : 1);
      }
    }
    write("day.csv", days(JULY, 1).subList(0, 3));

    assertThat(alarms.count("parts")).isLessThanOrEqualTo(2);
    assertThat(alarms.count("whole")).isGreaterThanOrEqualTo(5);
    assertThat(moved("parts", "day.csv")).contains(" count");
  }

  /** The times may be three columns, or there may be only a counter. */
  @ParameterizedTest
  @ValueSource(strings = {"year,month,day", "invoice"})
  void otherClocksMoveOnToo(String clock) throws IOException {
    Function<String[], String> line =
        row ->
            (clock.equals("invoice")
                    ? row[1]
                    : row[2].substring(0, 10).replace("-0", ",").replace('-', ','))
                + ","
                + row[5]
                + ","
                + row[7]
                + "\n";
    BiFunction<LocalDate, Integer, String> file =
        (first, count) ->
            days(first, count).stream().map(line).collect(joining("", clock + ",plan,seats\n", ""));
    Files.writeString(folder.resolve("old.csv"), file.apply(JULY.minusDays(60), 60));
    Files.writeString(folder.resolve("new.csv"), file.apply(JULY, 31));
    run("fit --model forest --data ~/old.csv --out ~/clock.neboa");

    assertThat(flaggedShare("clock", "new.csv")).isLessThan(0.03);
    assertThat(moved("clock", "new.csv")).isEmpty();
  }

  /** The shop is shut on Sundays. */
  private static List<String[]> days(LocalDate first, int count) {
    return first
        .datesUntil(first.plusDays(count))
        .filter(day -> day.getDayOfWeek() != DayOfWeek.SUNDAY)
        .flatMap(LaterRowsTest::day)
        .toList();
  }

  private static Stream<String[]> day(LocalDate date) {
    Random random = new Random(new SplittableRandom(date.toEpochDay()).nextLong());
    int rows = 40 + random.nextInt(40);
    double level = Math.exp(0.1 * random.nextGaussian());
    double coupons = 0.15 + 0.7 * random.nextDouble();
    long invoices = 1000 + 20 * LocalDate.of(2025, 4, 1).until(date, ChronoUnit.DAYS);
    return IntStream.range(0, rows)
        .mapToObj(
            r -> {
              LocalDateTime placed =
                  date.atTime(8, 0).plusMinutes(600L * r / rows + random.nextInt(8));
              boolean isBasic = random.nextInt(3) > 0;
              int seats = 1 + random.nextInt(9);
              double amount =
                  seats * (isBasic ? 4 : 9) * level * Math.exp(0.1 * random.nextGaussian());
              return String.format(
                      Locale.ROOT,
                      "c%d@example.org,%d,%s,%s,%d,%s,%s,%d,%.2f",
                      random.nextInt(100_000),
                      invoices + 20L * r / rows,
                      placed.toString().replace('T', ' '),
                      date.plusDays(1L + random.nextInt(4)),
                      date.getMonthValue(),
                      isBasic ? "basic" : "express",
                      random.nextDouble() < coupons ? "spring" + "AB".charAt(r % 2) : "",
                      seats,
                      amount)
                  .split(",", -1);
            });
  }

  private static void write(String name, List<String[]> rows) throws IOException {
    Files.writeString(
        folder.resolve(name),
        rows.stream()
            .map(row -> String.join(",", row) + "\n")
            .collect(joining("", String.join(",", HEADER) + "\n", "")));
  }

  private static double flaggedShare(String model, String file) {
    return scores(model, file + " --anomaly").stream()
        .mapToInt(row -> Integer.parseInt(row[4]))
        .average()
        .orElseThrow();
  }

  private static List<String[]> scores(String model, String file) {
    return run("score ~/" + model + ".neboa --data ~/" + file)
        .lines()
        .skip(1)
        .map(line -> line.split(",", -1))
        .toList();
  }

  /** Each change as its column and its aspect. */
  private static List<String> moved(String model, String file) throws IOException {
    JsonNode all =
        new ObjectMapper()
            .readTree(run("drift ~/" + model + ".neboa --json --data ~/" + file))
            .get("moved");
    return Streams.stream(all)
        .map(own -> own.get("column").asText() + " " + own.get("aspect").asText())
        .toList();
  }

  private static String run(String line) {
    return Run.in(folder, line).succeeded();
  }
}
