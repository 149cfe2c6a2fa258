package org.neboa.datasets.internal.tables.columns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.TableFormat.Content;
import org.neboa.api.TableFormat.DateOrder;
import org.neboa.api.TimeFormat;
import org.neboa.datasets.internal.tables.TableReader;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.write.CsvOutput;

class TimesTest {
  private final List<String> notes = new ArrayList<>();

  /** Each case: the first cell in ISO, its tick, and cells that must be written back unchanged. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2024-01-15T00:00           | DAYS    | 2024-01-15 ~ 1969-12-31
          2019-03-15T23:46:05        | SECONDS | 2019-03-15 23:46:05 ~ 2019-03-01 00:00:00
          2024-01-15T09:05           | MINUTES | 2024-01-15T09:05 ~ 1900-02-28T23:59
          2024-01-15T09:05:07.120    | MILLIS  | 2024-01-15T09:05:07.120Z ~ 2024-01-15T09:05:08.000Z
          2024-01-15T09:05:07.123456 | MICROS  | 2024-01-15 09:05:07.123456+02 ~ 2024-01-15 09:05:07.000001+02
          2024-01-15T09:05:07.123456 | MICROS  | 2024-01-15 09:05:07.1234560 ~ 2024-01-15 09:05:07.0000010
          2024-01-15T09:05:07.500    | MILLIS  | 2024-01-15 09:05:07,5 ~ 2024-01-15 09:05:07,0
          2024-01-15T09:05:07        | SECONDS | 2024-01-15T09:05:07-05:30 ~ 2024-06-15T09:05:07-05:30
          2024-01-15T09:05:07        | SECONDS | 2024-01-15 09:05:07 UTC ~ 2024-06-15 09:05:07 UTC
          2024-01-15T09:05:07        | SECONDS | 20240115T090507Z ~ 20241231T235959Z
          2024-01-05T00:00           | DAYS    | 2024/1/5 ~ 2024/12/25
          2024-02-01T00:00           | DAYS    | 01/02/2024 ~ 25/12/2024
          2024-01-02T00:00           | DAYS    | 1/2/2024 ~ 12/25/2024
          2024-02-01T07:30           | MINUTES | 1.2.2024 7:30 ~ 25.12.2024 17:30
          1999-02-01T00:00           | DAYS    | 01-02-99 ~ 25-12-03
          2024-01-02T00:00           | DAYS    | 1/2/24 ~ 12/25/24
          2024-01-02T00:05           | MINUTES | 1/2/2024 12:05 AM ~ 12/25/2024 3:05 PM
          2024-01-02T12:05:09        | SECONDS | 01/02/2024 12:05:09 pm ~ 12/25/2024 03:05:00 am
          2024-01-05T00:00           | DAYS    | 5 Jan 2024 ~ 25 May 2024
          2024-05-05T00:00           | DAYS    | May 5, 2024 ~ September 25, 2024
          2024-01-05T00:00           | DAYS    | 05-JAN-24 ~ 25-DEC-98
          2024-01-05T00:00           | DAYS    | 05jan2024 ~ 25dec1998
          2024-03-01T00:00           | DAYS    | March 1st, 2024 ~ March 11th, 2024 ~ March 22nd, 2024
          2024-01-15T10:00           | SECONDS | Mon, 15 Jan 2024 10:00:00 GMT ~ Fri, 02 Feb 2024 08:00:00 GMT
          2024-01-15T10:00           | SECONDS | Mon Jan 15 10:00:00 2024 ~ Thu Feb 22 08:00:00 2024
          2024-01-05T15:00           | MINUTES | Jan 5, 2024 at 3:00 PM ~ Feb 15, 2024 at 11:30 AM
          2024-03-01T00:00           | MONTHS  | 2024-03 ~ 1969-12
          2024-03-01T00:00           | MONTHS  | 03/2024 ~ 12/1969 ~ 05/2001
          2024-03-01T00:00           | MONTHS  | Mar 2024 ~ Dec 1969 ~ May 2001
          1970-01-01T09:05           | MINUTES | 09:05 ~ 23:59
          1970-01-01T21:05:07        | SECONDS | 9:05:07 PM ~ 12:00:00 AM
          1970-01-01T21:00           | HOURS   | 9pm ~ 12am ~ 1am
          """)
  void aSpellingIsReadAndWrittenBack(LocalDateTime first, ChronoUnit tick, String written) {
    List<String> cells = List.of(written.split(" ~ "));
    Table rows = read(file(cells), TableFormat.DETECTED);
    Column column = rows.schema().columns().get(0);
    assertThat(column.type()).isEqualTo(Column.Type.INTEGER);
    assertThat(column.notation().time().orElseThrow().tick()).isEqualTo(tick);
    assertThat((long) rows.get(0, 0))
        .isEqualTo(tick.between(LocalDate.EPOCH.atStartOfDay(), first));
    assertThat(rows.known(0).mapToObj(column::spell)).containsExactlyElementsOf(cells);
  }

  @Test
  void aMixedColumnIsWrittenAsItsFinestCellsAre() {
    assertThat(
            respelled("2024-01-15 09:05", "2024-01-15 09:05:07", "2024-01-16", "2024-01-16 24:00"))
        .containsExactly(
            "2024-01-15 09:05:00",
            "2024-01-15 09:05:07",
            "2024-01-16 00:00:00",
            "2024-01-17 00:00:00");
    assertThat(respelled("10:00:00.25", "10:00:00", "10:00:00.125"))
        .containsExactly("10:00:00.250", "10:00:00.000", "10:00:00.125");
    assertThat(respelled("2024-07-01T12:00+02:00", "2024-01-01T12:00+01:00"))
        .containsExactly("2024-07-01T11:00+01:00", "2024-01-01T12:00+01:00");
    assertThat(respelled("2024-01-01 00:00:00.123456", "9999-12-31 00:00:00.000000"))
        .containsExactly("2024-01-01 00:00:00.123000", "9999-12-31 00:00:00.000000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          01/01/2024 ~ 03/04/2024 | line 3, column 1 ('when'): '03/04/2024' may be 3 April 2024 or 4 March 2024; give --dates dmy or --dates mdy
          24-01-15 ~ 24-02-28 | '24-01-15' may be 24 January 2015 or 15 January 2024; give --dates dmy or --dates ymd
          2024-02-29 ~ 2023-02-29 | line 3, column 1 ('when'): '2023-02-29' is not a possible date
          25/01/2024 ~ 26/01/2024 ~ 01/25/2024 | line 4, column 1 ('when'): '01/25/2024' is not a possible date or time in the order dmy
          09:00 ~ 10:00 ~ 10:61 | line 4, column 1 ('when'): '10:61' is not a possible date or time
          2024-01-01 ~ 2024-01-02 ~ soon | line 4, column 1 ('when'): 'soon' is not a date or time; correct it or leave it blank, or give --type when=categorical
          2024-01-01 10:00 ~ 2024-01-02 10:00 ~ 11:00 | line 4, column 1 ('when'): '11:00' is not a time like 1970-01-01 00:00
          """)
  void whatIsAmbiguousOrImpossibleIsNamedWithItsLine(String cells, String message) {
    assertThatThrownBy(() -> read(file(List.of(cells.split(" ~ "))), TableFormat.DETECTED))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void optionsSettleTheOrderAndTheType() {
    String file = file(List.of("03/04/05"));
    assertThat(read(file, TableFormat.DETECTED.withDateOrder(DateOrder.DMY)).get(0, 0))
        .isEqualTo(day("2005-04-03"));
    assertThat(read(file, TableFormat.DETECTED.withDateOrder(DateOrder.MDY)).get(0, 0))
        .isEqualTo(day("2005-03-04"));
    assertThat(read(file, TableFormat.DETECTED.withDateOrder(DateOrder.YMD)).get(0, 0))
        .isEqualTo(day("2003-04-05"));
    String compact = file(List.of("20240115"));
    assertThat(read(compact, TableFormat.DETECTED).get(0, 0)).isEqualTo(20240115);
    Table declared = read(compact, TableFormat.DETECTED.withType("when", Content.TIME));
    assertThat(declared.get(0, 0)).isEqualTo(day("2024-01-15"));
    assertThat(declared.schema().spell(0, day("2024-02-01"))).isEqualTo("20240201");
    assertThat(
            read(file, TableFormat.DETECTED.withType("when", Column.Type.CATEGORICAL))
                .schema()
                .columns())
        .contains(Column.categorical("when", List.of("03/04/05")));
  }

  @Test
  void aLaterFileMayUseAnotherSpelling() {
    Schema model = read(file(List.of("12/25/2024")), TableFormat.DETECTED).schema();
    for (String cell : List.of("03/04/2024", "2024-03-04", "4 March 2024", "2024-03-04 23:59")) {
      assertThat(readFor(model, file(List.of(cell))).table().get(0, 0))
          .isEqualTo(day("2024-03-04"));
    }
    assertThat(notes).singleElement().asString().contains("times are cut to whole days");
    assertThat(readFor(model, file(List.of("03/04/2024", "25/12/2024"))).table().get(0, 0))
        .isEqualTo(day("2024-04-03"));
    Schema iso = read(file(List.of("2024-01-01T00:00:00Z")), TableFormat.DETECTED).schema();
    assertThatThrownBy(() -> readFor(iso, file(List.of("03/04/2024"))))
        .hasMessageContaining("--dates");
    String east = file(List.of("1970-01-01 02:01+02:00"));
    assertThat(readFor(iso, east).table().get(0, 0)).isEqualTo(60);
    assertThat(read(east, TableFormat.DETECTED).alignedTo(iso).get(0, 0)).isEqualTo(60);
  }

  @Test
  void aFillIsWrittenAsItsOwnFileWritesTimes() throws IOException {
    Table model = read(file(List.of("2024-03-04", "2024-03-05")), TableFormat.DETECTED);
    TableText text = readFor(model.schema(), "when,n\n\"Jan 1, 2020\",2\n,2\n");
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    text.writeFilled(model, new CsvOutput(out, false));
    assertThat(out.toString(UTF_8)).isEqualTo("when,n\n\"Jan 1, 2020\",2\n\"Mar 5, 2024\",2\n");
    assertThat(text.plainRows().apply(0))
        .extracting(Cell::text)
        .containsExactly("Jan 1, 2020", "2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "15 Jan 2024\n16 Jan 2024\n",
        "due date\n2024-01-15 00:00\n2024-01-16 00:00\n",
        "due at,a b\n15 Jan 2024,x\n16 Jan 2024,y\n",
        "2024-01-15,red\n2024-01-16,blue\n",
        "due;by\nJan 15, 2024;Jan 1, 2024\nJan 16, 2024;Jan 2, 2024\n"
      })
  void timesMisleadNeitherTheSeparatorNorTheHeader(String file) {
    Table rows = read(file, TableFormat.DETECTED);
    TimeFormat format = rows.schema().columns().get(0).notation().time().orElseThrow();
    assertThat(rows.known(0).mapToObj(ticks -> format.timeAt(ticks).toString()))
        .containsExactly("2024-01-15T00:00", "2024-01-16T00:00");
  }

  @ParameterizedTest
  @ValueSource(strings = {"9am ~ 10am ~ 11am ~ noon", "May 2024 ~ June 2024", "2023-24 ~ 2024-25"})
  void labelsThatOnlyResembleTimesStayLabels(String cells) {
    Table rows = read(file(List.of(cells.split(" ~ "))), TableFormat.DETECTED);
    assertThat(rows.schema().columns().get(0).labels())
        .containsExactlyInAnyOrder(cells.split(" ~ "));
  }

  private static double day(String iso) {
    return (double) LocalDate.parse(iso).toEpochDay();
  }

  private List<String> respelled(String... cells) {
    Table rows = read(file(List.of(cells)), TableFormat.DETECTED);
    return rows.known(0).mapToObj(rows.schema().columns().get(0)::spell).toList();
  }

  private static String file(List<String> cells) {
    return cells.stream()
        .map(cell -> cell + ";2\n")
        .collect(Collectors.joining("", "when;n\n", ""));
  }

  private Table read(String text, TableFormat format) {
    return new TableReader(format, note -> {})
        .read(new ByteArrayInputStream(text.getBytes(UTF_8)), "rows.csv");
  }

  private TableText readFor(Schema model, String text) {
    return new TableReader(TableFormat.DETECTED, notes::add)
        .forModel(model)
        .readText(new ByteArrayInputStream(text.getBytes(UTF_8)), "rows.csv");
  }
}
