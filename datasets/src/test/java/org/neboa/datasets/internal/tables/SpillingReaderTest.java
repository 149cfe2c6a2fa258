package org.neboa.datasets.internal.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.TimeFormat;

/** A spilled table is the one that reading all its text at once gives. */
class SpillingReaderTest {
  private static final int ROWS = 20_000;
  private static final int LATE = 15_001;

  @TempDir Path folder;

  @Test
  void columnsWidenForRowsThatTheSurveyMissed() throws IOException {
    Path file =
        write(
            "id,bit,whole,price,one,two,label,day,gap",
            r ->
                String.join(
                    ",",
                    "k" + r,
                    r == LATE ? "7" : "" + r % 2,
                    r == LATE ? "2.5" : "" + r % 9,
                    r == LATE ? "1.125" : r % 50 + ".5",
                    r == LATE ? "a" : "b",
                    r == LATE ? "maybe" : r % 2 == 0 ? "yes" : "no",
                    "c" + (ROWS - r) / 1000,
                    LocalDate.ofEpochDay(r / 100).toString(),
                    r == LATE ? "refund" : ""));
    Table whole = new TableReader(TableFormat.DETECTED, note -> {}).read(file);

    SpillingReader.Rows spilled = reader(TableFormat.DETECTED, 50_000).read(file);

    assertThat(spilled.text()).isEmpty();
    assertThat(spilled.table().schema()).isEqualTo(whole.schema());
    assertThat(spilled.table().schema().layout().spellings())
        .isEqualTo(whole.schema().layout().spellings());
    assertThat(spilled.table()).isEqualTo(whole);
    assertThat(reader(TableFormat.DETECTED, 1 << 30).read(file).text()).isPresent();
  }

  @Test
  void rareLateCellsDecideAColumnAsTheyDoInOneReading() throws IOException {
    Path file =
        write(
            "zip;sales;temp;day;part",
            r ->
                String.join(
                    ";",
                    r == LATE ? "02134" : "" + (10_000 + r % 70),
                    r == LATE + 100 ? "2,5" : "1." + (100 + r % 90),
                    r == LATE + 200 ? "-999" : "" + (15 + r % 9),
                    r == LATE + 300 ? "01/25/2024" : "0" + (1 + r % 9) + "/03/2024",
                    "p" + r % 5000));
    Table whole = new TableReader(TableFormat.DETECTED, note -> {}).read(file);

    SpillingReader.Rows spilled = reader(TableFormat.DETECTED, 50_000).read(file);

    assertThat(whole.schema().columns().get(0).labels()).contains("02134");
    assertThat(spilled.text()).isEmpty();
    assertThat(spilled.table().schema()).isEqualTo(whole.schema());
    assertThat(spilled.table()).isEqualTo(whole);
  }

  @ParameterizedTest
  @ValueSource(ints = {250, 3_600_000})
  void oneLateTimeInParquetKeepsItsClockAndItsFraction(int millis) {
    TimeFormat fine = new TimeFormat("uuuu-MM-dd HH:mm:ss.SSS", ChronoUnit.MILLIS);
    double[][] times = new double[ROWS][];
    Arrays.setAll(times, r -> new double[] {86_400_000.0 * (r % 300) + (r == LATE ? millis : 0)});
    Path file = folder.resolve("rows.parquet");
    TableWriter.write(Table.of(Schema.of(Column.time("at", fine)), times), file);

    SpillingReader.Rows spilled = reader(TableFormat.DETECTED, 50_000).read(file);

    assertThat(spilled.text()).isEmpty();
    assertThat(spilled.table())
        .isEqualTo(new TableReader(TableFormat.DETECTED, note -> {}).read(file));
  }

  /** Its 5 MB pass what a stream keeps in memory, and its cells fill a page of bytes and more. */
  @Test
  void aStreamIsReadTwiceThroughATemporaryFile() throws IOException {
    Path file =
        write(
            IntStream.range(0, 125).mapToObj(i -> "c" + i).collect(Collectors.joining(",")),
            r ->
                IntStream.range(0, 125)
                    .mapToObj(i -> r + i == LATE ? "0.5" : r == i ? "?" : "" + (r + i * i) % 7)
                    .collect(Collectors.joining(",")));

    try (InputStream in = Files.newInputStream(file)) {
      SpillingReader.Rows spilled =
          reader(TableFormat.DETECTED, 1_000_000).read(in, "standard input");

      assertThat(spilled.text()).isEmpty();
      assertThat(spilled.table())
          .isEqualTo(new TableReader(TableFormat.DETECTED, note -> {}).read(file));
    }
  }

  @Test
  void aLateFaultNamesItsLineAndAGivenTypeDoesNotWiden() throws IOException {
    Path text = write("a,b", r -> r + "," + (r == LATE ? "oops" : r % 3));
    assertThatThrownBy(() -> reader(TableFormat.DETECTED, 50_000).read(text))
        .hasMessageContainingAll("line " + (LATE + 2), "'oops'");

    Path fraction = write("a,b", r -> r + "," + (r == LATE ? "0.5" : r % 3));
    assertThatThrownBy(
            () ->
                reader(TableFormat.DETECTED.withType("b", Column.Type.INTEGER), 50_000)
                    .read(fraction))
        .hasMessageContainingAll("line " + (LATE + 2), "not a whole number");
  }

  private static SpillingReader reader(TableFormat format, long budget) {
    return new SpillingReader(format, Optional.empty(), note -> {}, budget);
  }

  private Path write(String header, IntFunction<String> line) throws IOException {
    return Files.write(
        folder.resolve("rows.csv"),
        Stream.concat(Stream.of(header), IntStream.range(0, ROWS).mapToObj(line)).toList());
  }
}
