package org.neboa.datasets.internal.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.neboa.api.Column;
import org.neboa.api.Spelling;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;

/** A column's type comes from a sample, and yet one cell far down the file counts in full. */
class LateCellsTest {
  private static final int ROWS = 3000;
  private static final int LATE = 2500;

  private final Fixtures fixtures = new Fixtures();

  @Test
  void oneNumberWidensTheTypeAndTheDecimals() {
    Table rows = read("x", r -> r == LATE ? "2.125" : "" + r * 37 % 1009);

    assertThat(rows.schema().columns().get(0).type()).isEqualTo(Column.Type.REAL);
    assertThat(rows.column(0)).isEqualTo(expected(r -> r == LATE ? 2.125 : r * 37 % 1009));
    assertThat(spelling(read("x", r -> r + (r == LATE ? ".125" : ".500"))).mostDecimals())
        .hasValue(3);
  }

  @Test
  void aCodeIsBlankAndItsNeighboursOfTheSameFormAreNot() {
    IntFunction<String> cells =
        r -> r == LATE ? "-999" : r > LATE ? "-" + (100 + r % 50) : "" + r % 400;

    assertThat(read("x", cells).column(0))
        .isEqualTo(expected(r -> r == LATE ? Double.NaN : r > LATE ? -100 - r % 50 : r % 400));
    assertThat(read("x", r -> "" + r % 1500, TableFormat.DETECTED.withBlank("1200")).column(0))
        .isEqualTo(expected(r -> r % 1500 == 1200 ? Double.NaN : r % 1500));
  }

  @Test
  void oneDateProvesTheOrderOfAll() {
    IntFunction<LocalDateTime> time =
        r ->
            LocalDateTime.of(2024, 10 + r % 3, r == LATE ? 13 : 10 + r % 2, 0, 0)
                .plusMinutes(r % 1440);
    DateTimeFormatter american = DateTimeFormatter.ofPattern("MM/dd/uuuu HH:mm", Locale.ROOT);

    assertThat(read("x", r -> american.format(time.apply(r))).column(0))
        .isEqualTo(expected(r -> (double) time.apply(r).toEpochSecond(ZoneOffset.UTC) / 60));
  }

  @Test
  void theFirstFaultNamesItsOwnLine() {
    IntFunction<String> dates =
        r ->
            r == LATE
                ? "2021-02-30"
                : r == LATE + 9
                    ? "2099-13-01"
                    : LocalDate.ofEpochDay(17_000 + r * 7 % ROWS).toString();

    assertThatThrownBy(() -> read("x", dates))
        .hasMessageContainingAll("line " + (LATE + 2), "'2021-02-30' is not a possible date");
    assertThatThrownBy(() -> read("x", r -> r >= LATE ? "n" + r : "" + r))
        .hasMessageContainingAll("line " + (LATE + 2), "text among numbers");
  }

  @Test
  void aCopiedCellKeepsItsText() {
    TableText text = fixtures.read(file("x", r -> "$" + r + ".50"));

    assertThat(Fixtures.texts(text).stream().map(row -> row.get(0)))
        .isEqualTo(IntStream.range(0, ROWS).mapToObj(r -> "$" + r + ".50").toList());
  }

  @Test
  void equallyLongNumbersOfWhichSomeHaveALetterAreCodes() {
    IntFunction<String> invoices = r -> (r % 100 == 99 ? "C" : "") + (542_000 + r / 10);

    assertThat(read("x", invoices).schema().columns().get(0).labels())
        .contains("542000", "C542009");
    assertThat(
            read("InvoiceNo", r -> r == LATE ? "C542001" : "" + (542_000 + r / 10))
                .schema()
                .columns()
                .get(0)
                .labels())
        .contains("C542001");
  }

  @Test
  void amountsWithAFewSlipsAreStillRefused() {
    assertThatThrownBy(
            () -> read("salary", r -> r % 1000 == 999 ? (40_000 + r) + "k" : "" + (40_000 + r)))
        .hasMessageContaining("text among numbers");
    assertThatThrownBy(
            () -> read("number", r -> r % 100 == 99 ? "C" + (99_000 + r) : "" + (99_000 + r)))
        .hasMessageContaining("text among numbers");
  }

  private static Spelling spelling(Table rows) {
    return rows.schema().layout().spellings().get("x");
  }

  private static double[] expected(IntToDoubleFunction cell) {
    return IntStream.range(0, ROWS).mapToDouble(cell).toArray();
  }

  private Table read(String name, IntFunction<String> cell) {
    return read(name, cell, TableFormat.DETECTED);
  }

  private Table read(String name, IntFunction<String> cell, TableFormat format) {
    return fixtures
        .reader(format)
        .read(new ByteArrayInputStream(file(name, cell).getBytes(UTF_8)), "rows");
  }

  private static String file(String name, IntFunction<String> cell) {
    return IntStream.range(0, ROWS)
        .mapToObj(r -> cell.apply(r) + "," + r % 7)
        .collect(Collectors.joining("\n", name + ",n\n", "\n"));
  }
}
