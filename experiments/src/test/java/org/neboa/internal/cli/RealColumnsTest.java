package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.Configuration;
import org.neboa.FitOptions;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.Table;

/** Times, identifiers, free text and empty columns, from the file to the samples. */
class RealColumnsTest {
  private static final String HEADER = "id,placed,due,skip,price,note,nothing";
  private static final DateTimeFormatter DUE = DateTimeFormatter.ofPattern("d/M/uuuu", Locale.ROOT);
  private static final LocalDateTime START = LocalDateTime.of(2023, 1, 1, 0, 0, 0);

  @TempDir static Path folder;

  @BeforeAll
  static void write() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    List<String> lines = new ArrayList<>(List.of(HEADER));
    for (int i = 1; i <= 200; i++) {
      LocalDateTime placed = START.plusSeconds(random.nextInt(365 * 86_400));
      lines.add(
          String.format(
              Locale.ROOT,
              "ORD-%04d,%s,%s,%d,$%.2f,the parcel %d came late,",
              i,
              DateTimeFormatter.ISO_DATE_TIME.format(placed),
              DUE.format(placed.plusDays(3)),
              i % 7,
              random.nextDouble(20, 50),
              i));
    }
    Files.write(folder.resolve("orders.csv"), lines);
    Files.writeString(folder.resolve("gaps.csv"), HEADER + "\n,2023-06-01T10:00:00,,1,$30.00,,\n");
    assertThat(fit("gmm --set components=1", "gmm").err())
        .contains("'id' (identifiers), 'note' (free text): not modelled", "every row: nothing")
        .contains("1 real (price); 2 time (placed, due)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "kde",
        "histogram",
        "rnade --set epochs=2",
        "deep-nade --set epochs=2 --set hidden=8"
      })
  void samplesHaveTheFilesColumnsAndItsSpellingOfTimes(String family) {
    fit(family, "any");
    List<String> lines = run("sample ~/any.neboa -n 51").succeeded().lines().toList();
    assertThat(lines.get(0)).isEqualTo("id,placed,due,price,note,nothing");
    List<Integer> years = new ArrayList<>();
    for (int row = 1; row < lines.size(); row++) {
      String[] cells = lines.get(row).split(",", -1);
      assertThat(cells[0]).isEqualTo("ORD-0" + (499 + row));
      assertThat(DUE.format(LocalDate.parse(cells[2], DUE))).isEqualTo(cells[2]);
      assertThat(cells[4] + cells[5]).isEmpty();
      years.add(LocalDateTime.parse(cells[1]).getYear());
    }
    assertThat(years.stream().sorted().toList().get(25)).isEqualTo(2023);
  }

  @Test
  void identifiersStayUniqueAcrossBlocks() {
    String sample = run("sample ~/gmm.neboa -n 70000").succeeded();
    assertThat(sample.lines().skip(1).map(line -> line.split(",", 2)[0]).distinct().count())
        .isEqualTo(70_000);
  }

  @Test
  void imputeFillsTimesAndLeavesTheOtherColumnsAlone() {
    assertThat(run("impute ~/gmm.neboa --data ~/gaps.csv --method best").succeeded())
        .isEqualTo(HEADER + "\n,2023-06-01T10:00:00,4/6/2023,1,$30.00,,\n");
  }

  @Test
  void infoShowsWhatWasWorkedOutAndTheFileHoldsNoRealText() throws IOException {
    assertThat(run("info ~/gmm.neboa").succeeded())
        .contains("time in days, written as 31/12/1999", "in samples like ORD-0500", "free text");
    assertThat(manifest("gmm")).contains("\"format_version\" : 3").doesNotContain("parcel", "0200");
  }

  @Test
  void anotherFamilyKeepsNoSpelling() throws IOException {
    fit(
        "rnade --set epochs=2 --type price=real --ignore id --ignore placed --ignore due --ignore note --ignore nothing",
        "plain");
    assertThat(manifest("plain")).doesNotContain("spelling", "declared");
    assertThat(run("sample ~/plain.neboa -n 1").succeeded()).matches("price\n\\d+\\.\\d{5,}\n");
  }

  @Test
  void aFitMayKeepTheSpellingOfNumbers() throws IOException {
    try (Neboa neboa = Neboa.open(Configuration.defaults(), Progress.SILENT)) {
      Table rows = neboa.read(folder.resolve("orders.csv"));
      FitOptions options = FitOptions.of(Settings.of("components", 1)).keepingSpelling();
      FittedModel model = neboa.fit("gmm", options, rows);
      model.save(folder.resolve("kept.neboa"));
      Table sample = model.sample(20);
      assertThat(sample.schema().names()).containsExactly(HEADER.split(",", -1));
      assertThat(sample.known(4))
          .allMatch(price -> price == (double) Math.round(100 * price) / 100);
      assertThat(model.evaluate(sample).meanLogDensity()).isFinite();
      double[][] gaps = {{Double.NaN, Double.NaN, Double.NaN, 30.123}};
      double[] filled = model.impute(Table.of(model.schema(), gaps), FittedModel.Fill.BEST).row(0);
      assertThat(filled).endsWith(3, 30.123);
    }
    assertThat(run("sample ~/kept.neboa -n 20").succeeded().lines().skip(1))
        .allMatch(line -> line.matches(".*,-?\\d+,\\$\\d+\\.\\d\\d,,"));
  }

  @Test
  void anAmbiguousDateNeedsAFlag() throws IOException {
    Files.writeString(folder.resolve("days.csv"), "day\n01/02/2024\n03/02/2024\n04/02/2024\n");
    String fit = "fit --model kde --data ~/days.csv --out ~/days.neboa";
    assertThat(run(fit).err()).contains("line 2", "give --dates dmy or --dates mdy");
    run(fit + " --dates dmy").succeeded();
    assertThat(run("score ~/days.neboa --data ~/days.csv --keep").succeeded())
        .contains("03/02/2024,-1.");
  }

  @Test
  void aFamilyThatCannotPoolLabelsNamesOneThatCan() throws IOException {
    Stream<String> rows = IntStream.range(0, 3000).mapToObj(i -> "s" + i % 1001 + "," + i);
    Files.write(folder.resolve("many.csv"), Stream.concat(Stream.of("sku,n"), rows).toList());
    Run run = run("fit --model deep-nade --data ~/many.csv --out ~/many.neboa");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err())
        .contains("'sku' has 1001 different labels", "limit of 1000", "table pools");
  }

  private static Run fit(String family, String name) {
    Run run =
        run(
            "fit --data ~/orders.csv --ignore skip --no-percentiles --out ~/%s.neboa --model %s"
                .formatted(name, family));
    run.succeeded();
    return run;
  }

  private static String manifest(String name) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(folder.resolve(name + ".neboa"))) {
      return Files.readString(zip.getPath("model.json"));
    }
  }

  private static Run run(String line) {
    return Run.in(folder, line);
  }
}
