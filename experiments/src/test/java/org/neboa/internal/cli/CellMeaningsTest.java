package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.Neboa;
import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;

/** Cells that could mean two things: how a fit reads them, and how its model reads later ones. */
class CellMeaningsTest {
  private static final String TABLE = "table --set epochs=1 --set hidden=8 --set layers=0";
  private static final String GMM = "gmm --set components=1";
  private static final Neboa NEBOA = Neboa.open();

  @TempDir Path folder;

  @AfterAll
  static void close() {
    NEBOA.close();
  }

  @ParameterizedTest
  @CsvSource({
    "NA ZA BW, 1, true",
    "NA ZA BW, NA, true",
    "NA ZA, 1, true",
    "NA ZA BW ZA BW ZA BW ZA., 1, true",
    "NA EMEA APAC, 1, true",
    "na za bw, 1, true",
    "Na K Cl, 1, true",
    "NA LH U2 QF, 1, true",
    "NA NY TX WA, NA, false",
    "NA red green, 1, false",
    "NA YES NO, 1, false",
    "NA M F, 1, false",
    "N/A ZA BW, 1, false",
    "NA 2 3, 1, false"
  })
  void aMarkerIsALabelAmongLabelsOfItsKind(String cells, String other, boolean isLabel)
      throws IOException {
    String[] words = cells.split(" ");
    Path file =
        write("rows.csv", "c,n", 60, r -> words[r % words.length] + "," + (r == 1 ? other : r));

    assertThat(Double.isNaN(NEBOA.read(file).get(0, 0))).isEqualTo(!isLabel);
    assertThat(NEBOA.read(file, TableFormat.DETECTED.withBlank(words[0])).get(0, 0)).isNaN();
  }

  @ParameterizedTest
  @ValueSource(strings = {"NA ZA BW", "AO ZA BW"})
  void imputeLeavesNamibiaAloneWhetherOrNotTheModelKnowsIt(String countries) throws IOException {
    write("rows.csv", "country,n", 60, r -> countries.split(" ")[r % 3] + "," + r % 7);
    fit(TABLE, "rows.csv");

    assertThat(later("impute", "country,n\nNA,3\n,4\n").succeeded())
        .matches("country,n\nNA,3\n[A-Z]{2},4\n");
  }

  @Test
  void aPartitionNamedNaIsALabel() throws IOException {
    for (String name : List.of("NA", "Europe", "__HIVE_DEFAULT_PARTITION__")) {
      Files.createDirectories(folder.resolve("parts/area=" + name));
      write("parts/area=" + name + "/0.csv", "n", 3, r -> r + ".5");
    }

    assertThat(NEBOA.read(folder.resolve("parts")).schema().columns().get(1).labels())
        .containsExactly("Europe", "NA");
  }

  @ParameterizedTest
  @ValueSource(strings = {";", "\t", ","})
  void pointsThatMayGroupThousandsAreNotTakenForDecimals(String separator) throws IOException {
    write(
        "rows.csv",
        "Ort" + separator + "Umsatz",
        30,
        r -> "o" + r % 3 + separator + (r % 2 == 0 ? 987 - r : "1." + (233 + r)));

    assertRefused(
        run("fit --data ~/rows.csv --out ~/m.neboa"), "'1.234' may be 1.234 or 1234", "--decimal");
  }

  @ParameterizedTest
  @ValueSource(strings = {TABLE, GMM, "kde", "histogram", "gaussian-net", "rnade --set epochs=1"})
  void aModelReadsLaterFilesByItsOwnMarksAndUnits(String family) throws IOException {
    write(
        "rows.csv",
        "sales;price",
        60,
        r -> "1." + (200 + 7 * r) + "," + (11 + r) + ";$" + (r % 9 + 2));
    fit(family, "rows.csv");

    assertThat(scores("sales;price\n1.500;$5\n")).isEqualTo(scores("sales,price\n1500,5\n"));
    assertRefused(
        later("score", "sales;price\n1500;\u00a55\n"), "'price'", "\u00a5", "fitted on $");
  }

  @Test
  void numbersThatAFamilyMadeLabelsKeepTheirMarks() throws IOException {
    write("rows.csv", "size;kind", 60, r -> (r % 3 == 0 ? "500,00" : "1.500,00") + ";k" + r % 2);
    fit("bayes-net", "rows.csv");

    assertThat(scores("size;kind\n1.500;k1\n")).isEqualTo(scores("size,kind\n1500,k1\n"));
  }

  @Test
  void aFileThatShowsOtherMarksThanTheModelsIsReadByItsOwn() throws IOException {
    write("rows.csv", "a;b", 60, r -> (1 + r % 4) + "," + (101 + r) + ";" + r % 7 + ",5");
    fit(GMM, "rows.csv");

    assertThat(scores("a,b\n1.125,2.5\n")).isEqualTo(scores("a;b\n1,125;2,5\n"));
    assertRefused(later("score", "a,b\n1.125,2\n"), "may be 1.125 or 1125");
  }

  @ParameterizedTest
  @CsvSource({"rows.csv, " + TABLE, "rows.xlsx, " + TABLE, "rows.csv, " + GMM, "rows.xlsx, " + GMM})
  void aPercentageIsOneNumberInAWorkbookAndInText(String training, String family)
      throws IOException {
    write("rows.csv", "rate,n", 60, r -> (r == 59 ? "?" : 3 + r % 9 + "%") + "," + r % 5);
    workbook("0%");
    fit(family, training);

    assertThat(run("score ~/m.neboa --data ~/rows.xlsx").succeeded())
        .isEqualTo(run("score ~/m.neboa --data ~/rows.csv").succeeded());
    assertThat(run("impute ~/m.neboa --method best --data ~/rows.csv").succeeded())
        .startsWith("rate,n\n3%,0\n")
        .containsPattern("\n([3-9]|1[01])(\\.\\d+)?%?,4\n$");
    run("impute ~/m.neboa --method best --data ~/rows.xlsx --out ~/out.xlsx").succeeded();
    double[] rates = NEBOA.read(folder.resolve("out.xlsx")).column(0);
    assertThat(rates[3]).isEqualTo(0.06);
    assertThat(rates[59]).isBetween(0.03, 0.11);
  }

  @Test
  void aWorkbooksFormatTellsItsCurrency() throws IOException {
    workbook("[$\u00a5-411]#,##0.00");
    fit(GMM, "rows.xlsx");
    assertRefused(later("score", "rate,n\n$0.05,1\n"), "'rate'", "fitted on \u00a5");

    workbook("#,##0.00 [$\u20ac-407]");
    assertRefused(run("score ~/m.neboa --data ~/rows.xlsx"), "'rate'", "is in \u20ac");
  }

  @Test
  void compactDatesAreDatesAndOtherEightDigitsAreNot() throws IOException {
    Random random = new Random(1);
    DateTimeFormatter compact = DateTimeFormatter.BASIC_ISO_DATE;
    write(
        "rows.csv",
        "when,serial,worth",
        200,
        r ->
            (r == 9
                    ? "00000000"
                    : LocalDate.of(2023, 1, 1).plusDays(random.nextInt(700)).format(compact))
                + ","
                + (20240101 + r / 2)
                + ","
                + (19_000_000 + random.nextInt(2_000_000)));
    fit(TABLE, "rows.csv");

    assertThat(NEBOA.read(folder.resolve("rows.csv")).schema().columns())
        .extracting(column -> column.notation().time().isPresent())
        .containsExactly(true, false, false);
    assertThat(firstCells(run("sample ~/m.neboa -n 300")).filter(cell -> !cell.equals("00000000")))
        .hasSizeGreaterThan(250)
        .allSatisfy(
            cell -> assertThat(LocalDate.parse(cell, compact).getYear()).isBetween(2022, 2025));
    assertThat(
            later(
                    "impute --out ~/out.jsonl",
                    "{\"when\":20230301,\"serial\":20240105,\"worth\":null}\n{\"when\":null,\"serial\":20240105,\"worth\":null}\n")
                .status())
        .isZero();
    assertThat(Files.readAllLines(folder.resolve("out.jsonl")))
        .allMatch(line -> line.matches("\\{\"when\":202\\d{5},.*"));
  }

  @ParameterizedTest
  @CsvSource({
    "day, 1940, 1999",
    "day, 1930, 2010",
    "day, 1945, 1962",
    "day, 1995, 2030",
    "due, 2025, 2060",
    "born, 1931, 1960"
  })
  void twoDigitYearsTakeTheCenturyThatLeavesNoGap(String name, int first, int last)
      throws IOException {
    IntFunction<LocalDate> day =
        r -> LocalDate.of(first + r % (last - first + 1), 1 + r % 12, 1 + r % 28);
    DateTimeFormatter brief = DateTimeFormatter.ofPattern("dd/MM/yy");
    Path file = write("rows.csv", name + ",n", 200, r -> day.apply(r).format(brief) + "," + r % 5);
    fit(GMM, "rows.csv");

    assertThat(NEBOA.read(file).column(0))
        .containsExactly(
            IntStream.range(0, 200).mapToDouble(r -> (double) day.apply(r).toEpochDay()).toArray());
    for (LocalDate next : List.of(LocalDate.of(first - 2, 5, 20), LocalDate.of(last + 2, 5, 20))) {
      assertThat(scores(name + ",n\n" + next.format(brief) + ",2\n"))
          .isEqualTo(scores(name + ",n\n" + next + ",2\n"));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "-999, ''",
    "-9999.0, ''",
    "9999, ''",
    "-200, ' --blank -200'",
    "n.d., ' --blank n.d. --blank x'"
  })
  void aCodeForAMissingNumberIsABlankThatSamplesKeep(String code, String flags) throws IOException {
    Random random = new Random(2);
    write(
        "rows.csv",
        "temp,n",
        300,
        r ->
            (r % 10 == 3
                    ? code
                    : String.format(Locale.ROOT, "%.1f", 20 + 2 * random.nextGaussian()))
                + ","
                + r % 5);
    fit(TABLE + flags, "rows.csv");

    assertThat(firstCells(later("predict --target temp", "n\n1\n3\n")))
        .allSatisfy(cell -> assertThat(Double.parseDouble(cell)).isBetween(18.0, 22.0));
    assertThat(firstCells(run("sample ~/m.neboa -n 500")).filter(code::equals).count())
        .isBetween(20L, 100L);
    assertThat(scores("temp,n\n" + code + ",2\n")).isEqualTo(scores("temp,n\n,2\n"));
    fit(GMM + flags, "rows.csv");
    assertThat(scores("temp,n\n" + code + ",2\n")).isEqualTo(scores("temp,n\n,2\n"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "999 20 300 450 700 850",
        "-999 -700 -300 20 400 900",
        "999 9 19 29 49 59",
        "-1 0 1 2 3 4",
        "99 1 2"
      })
  void aNumberThatCouldBeAValueStaysOne(String cells) throws IOException {
    String[] numbers = cells.split(" ");

    assertThat(NEBOA.read(write("rows.csv", "x", 60, r -> numbers[r % numbers.length])).get(0, 0))
        .isEqualTo(Double.parseDouble(numbers[0]));
  }

  @ParameterizedTest
  @CsvSource({
    "csv, ''",
    "jsonl, ''",
    "parquet, ''",
    "xlsx, ''",
    "parquet, ' --ignore code --ignore v'",
    "xlsx, ' --ignore code --ignore v'"
  })
  void knownCellsComeOutAsTheyWentIn(String ending, String flags) throws IOException {
    Path file =
        write(
            "rows.csv",
            "code,v,grade,n",
            60,
            r ->
                "970422000000000"
                    + (r % 2 == 0 ? 1 : 3)
                    + ","
                    + List.of("1.1", "1.10", "1.2").get(r % 3)
                    + ","
                    + List.of("-", "+", "ok", "+/-").get(r % 4)
                    + ","
                    + r % 7);
    fit(TABLE + flags, "rows.csv");
    run("impute ~/m.neboa --data ~/rows.csv --out ~/out." + ending).succeeded();

    Table out = NEBOA.read(folder.resolve("out." + ending));
    assertThat(out.schema().columns())
        .extracting(Column::labels)
        .startsWith(List.of("9704220000000001", "9704220000000003"), List.of("1.1", "1.10", "1.2"));
    assertThat(out).isEqualTo(NEBOA.read(file));
    assertThat(run("impute ~/m.neboa --data ~/rows.csv").succeeded())
        .isEqualTo(Files.readString(file));
  }

  @Test
  void pricesWithAndWithoutTheirZerosAreNotVersions() throws IOException {
    Path file = write("rows.csv", "x", 40, r -> List.of("1.1", "1.10", "2.5", "2.75").get(r % 4));

    assertThat(NEBOA.read(file).schema().columns()).containsExactly(Column.real("x"));
  }

  @Test
  void faultsAndNotesOfSeveralColumnsComeTogether() throws IOException {
    write(
        "bad.csv",
        "a,b,c",
        30,
        r ->
            (r == 4 ? "many" : r)
                + ","
                + (r == 7 ? "<5" : r)
                + ",2024-02-"
                + (r == 9 ? 31 : 10 + r % 9));
    assertRefused(
        run("fit --data ~/bad.csv --out ~/m.neboa"),
        "3 columns",
        "\n  line 6, column 1",
        "\n  line 9, column 2",
        "\n  line 11, column 3");

    write("rows.csv", "a,b,c,d", 30, r -> "$" + r % 7 + ",$" + r % 9 + ",k" + r % 3 + ",j" + r % 4);
    Run refused = run("fit --model gmm --data ~/rows.csv --out ~/m.neboa");
    assertRefused(refused, "--ignore c --ignore d");
    assertThat(refused.err()).containsOnlyOnce("$ sign").contains("columns 'a', 'b'");
  }

  /** Rates from 0.03 to 0.11 in a number format. The last is blank. */
  private void workbook(String format) throws IOException {
    try (var out = Files.newOutputStream(folder.resolve("rows.xlsx"));
        Workbook book = new Workbook(out, "test", null)) {
      Worksheet sheet = book.newWorksheet("rows");
      sheet.value(0, 0, "rate");
      sheet.value(0, 1, "n");
      for (int r = 0; r < 60; r++) {
        sheet.value(r + 1, 0, r == 59 ? null : (Number) ((3 + r % 9) / 100.0));
        sheet.style(r + 1, 0).format(format).set();
        sheet.value(r + 1, 1, r % 5);
      }
    }
  }

  private void fit(String family, String file) {
    run("fit --no-percentiles --model " + family + " --data ~/" + file + " --out ~/m.neboa")
        .succeeded();
  }

  private String scores(String text) throws IOException {
    return later("score", text).succeeded();
  }

  private Run later(String command, String text) throws IOException {
    Files.writeString(folder.resolve("later"), text);
    return run(command + " ~/m.neboa --data ~/later");
  }

  private Run run(String line) {
    return Run.in(folder, line);
  }

  private static Stream<String> firstCells(Run run) {
    return run.succeeded().lines().skip(1).map(line -> line.split(",", -1)[0]);
  }

  private static void assertRefused(Run run, String... words) {
    assertThat(run.err()).contains(words);
    assertThat(run.status()).isEqualTo(2);
  }

  private Path write(String name, String header, int rows, IntFunction<String> line)
      throws IOException {
    return Files.writeString(
        folder.resolve(name),
        IntStream.range(0, rows)
            .mapToObj(line)
            .collect(Collectors.joining("\n", header + "\n", "\n")));
  }
}
