package org.neboa.datasets.internal.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.write.CsvOutput;

class TableReaderTest {
  private static final double[][] ROWS = {{1, 0, 1}, {0, 1, 1}};
  private static final Table NAMED = Table.of(Schema.binary(List.of("a", "b", "c")), ROWS);

  private final List<String> notes = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a,b,c\n1,0,1\n0,1,1\n",
        "a,b,c\r\n1,0,1\r\n0,1,1",
        "a,b,c\r1,0,1\r0,1,1\r",
        "\ufeffa,b,c\n1,0,1\n0,1,1\n",
        "a;b;c\n1,0;0,0;1,0\n0,0;1,0;1,0\n",
        "a\tb\tc\n1\t0\t1\n0\t1\t1\n",
        "a|b|c\n1|0|1\n0|1|1\n",
        "a b c\n 1  0 1 \n0 1 1\n",
        "a, b, c\n1, 0, 1\n0, 1, 1\n",
        "\"a\",\"b\",\"c\"\n\"1\",\"0\",\"1\"\n\"0\", \"1\",\"1\"\n",
        "\na,b,c\n\n1,0,1\n0,1,1\n \n\n",
        "a,b,c,\n1,0,1,\n0,1,1,\n",
        ",,a,b,c\n,,1,0,1\n,,0,1,1\n",
        "a,b,c\nTRUE,0,True\n0,true,1\n",
        "# a,b,c\n1.000000000000000000e+00,0.0,1.\n-0,+1,1e0\n",
        "# a b c\n1 0 1\n0 1 1\n"
      })
  void aFileAsUsersSaveItGivesTheCleanResult(String text) {
    assertThat(read(text)).isEqualTo(NAMED);
    assertThat(notes).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Survey, spring\n\na;b;c\n1;0;1\n0;1;1\n",
        "Survey 2024,,\na,b,c\n1,0,1\n0,1,1\n",
        "a,b,c\n1,0,1\n,,\n0,1,1\n",
        "sep=;\na;b;c\n1;0;1\n0;1;1\n",
        ",a,b,c\n0,1,0,1\n1,0,1,1\n",
        "\"\",\"a\",\"b\",\"c\"\n\"1\",1,0,1\n\"2\",0,1,1\n"
      })
  void titlesEmptyRowsAndRowLabelsAreLeftOutWithANote(String text) {
    assertThat(read(text)).isEqualTo(NAMED);
    assertThat(notes)
        .singleElement()
        .asString()
        .containsAnyOf("line 1 as a title", "row labels", "1 empty row, from line 3");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,0,1\n0,1,1\n",
        "1 0 1\n0 1 1\n",
        "\ufeff1;0;1\n0;1;1",
        "My data\n1,0,1\n0,1,1\n"
      })
  void aFirstRowOfBitsIsData(String text) {
    assertThat(read(text)).isEqualTo(Table.of(ROWS));
  }

  @Test
  void columnsMayBeNumberedOrAlone() {
    Table numbered = Table.of(Schema.binary(List.of("0", "1", "2")), ROWS);
    assertThat(read("0,1,2\n1,0,1\n0,1,1\n")).isEqualTo(numbered);
    assertThat(read(",0,1,2\n0,1,0,1\n1,0,1,1\n")).isEqualTo(numbered);
    assertThat(read("is spam\n1\n0\n"))
        .isEqualTo(Table.of(Schema.binary(List.of("is spam")), new double[][] {{1}, {0}}));
  }

  @Test
  void gzipAndOtherEncodings() throws IOException {
    assertThat(read(gzipped("a,b,c\n1,0,1\n0,1,1\n"), TableFormat.DETECTED)).isEqualTo(NAMED);
    assertThat(
            read(
                "a\tb\tc\r\n1\t0\t1\r\n0\t1\t1\r\n".getBytes(StandardCharsets.UTF_16),
                TableFormat.DETECTED))
        .isEqualTo(NAMED);
    byte[] latin = "n\u00e9boa,b\n1,0\n".getBytes(StandardCharsets.ISO_8859_1);
    assertThatThrownBy(() -> read(latin, TableFormat.DETECTED))
        .hasMessageContainingAll("line 1", "--encoding");
    assertThat(
            read(latin, TableFormat.DETECTED.withEncoding(StandardCharsets.ISO_8859_1))
                .schema()
                .names())
        .containsExactly("n\u00e9boa", "b");
  }

  @Test
  void optionsSettleWhatIsAmbiguous() {
    byte[] years = "2019:2020\n1:0\n".getBytes(UTF_8);
    assertThatThrownBy(() -> read(years, TableFormat.DETECTED.withSeparator(':')))
        .hasMessageContaining("--header yes");
    assertThat(
            read(years, TableFormat.DETECTED.withSeparator(':').withHeader(true)).schema().names())
        .containsExactly("2019", "2020");
    assertThat(
            read("Title\n2019,2020\n1,0\n".getBytes(UTF_8), TableFormat.DETECTED.withHeader(true))
                .schema()
                .names())
        .containsExactly("2019", "2020");
    assertThatThrownBy(
            () -> read("a,b\n1,0\n".getBytes(UTF_8), TableFormat.DETECTED.withHeader(false)))
        .hasMessageContaining("line 1, column 1");
  }

  @Test
  void blanksHaveSeveralSpellings() {
    double blank = Double.NaN;
    assertThat(read("1,,\n?,NA,1\nnan,N/A,null\n"))
        .isEqualTo(
            Table.of(new double[][] {{1, blank, blank}, {blank, blank, 1}, {blank, blank, blank}}));
    assertThat(readFor(Schema.binary(3), "1,,\n0,,\n").table())
        .isEqualTo(Table.of(new double[][] {{1, blank, blank}, {0, blank, blank}}));
  }

  @Test
  void aLabelAndAThresholdAreReadAndRememberedByTheSchema() {
    Table train =
        read(
            "7,10,8\n16,2,0\n0,cat,7.9\n".getBytes(UTF_8),
            TableFormat.DETECTED
                .withHeader(false)
                .withType("1", Column.Type.CATEGORICAL)
                .withThreshold(8));
    assertThat(train.schema().columns().get(1).labels()).containsExactly("2", "10", "cat");
    assertThat(train.toArray().toDoubles()).containsExactly(0, 1, 1, 1, 0, 0, 0, 2, 0);

    assertThat(readFor(train.schema(), "9,cat,3\n").table().alignedTo(train.schema()).row(0))
        .containsExactly(1, 2, 0);
    assertThat(readFor(train.schema(), "9,3\n").table().row(0)).containsExactly(1, 0);
    assertThatThrownBy(() -> readFor(train.schema(), "1,cat,0\n"))
        .hasMessageContaining("--binarize 1");
    assertThatThrownBy(() -> readFor(train.schema(), "9,dog,0\n").table().alignedTo(train.schema()))
        .hasMessageContaining("unknown label 'dog'");
  }

  @Test
  void filledTextKeepsItsKnownCellsAndItsOwnColumnOrder() throws IOException {
    TableText text = readFor(NAMED.schema(), ";c;a;b\n=r1;TRUE;?;0.0\nr2;;0;NA\n");
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    text.writeFilled(NAMED, new CsvOutput(out, false));
    assertThat(out.toString(UTF_8)).isEqualTo(";c;a;b\n'=r1;TRUE;1;0.0\nr2;1;0;1\n");
  }

  private TableText readFor(Schema model, String text) {
    return new TableReader(TableFormat.DETECTED, notes::add)
        .forModel(
            model, model.layout().threshold().isPresent() ? OptionalInt.of(1) : OptionalInt.empty())
        .readText(new ByteArrayInputStream(text.getBytes(UTF_8)), "rows.csv");
  }

  static Stream<Arguments> badFiles() {
    return Stream.of(
        Arguments.of("", "the file is empty"),
        Arguments.of("\n \n", "the file is empty"),
        Arguments.of("a,b\n", "no row under it"),
        Arguments.of("0,1,x\n0,1,1\n", "line 1: this may be the columns' names or a row"),
        Arguments.of("0,1,1\n0,1\n", "line 2: 2 cells, but line 1 has 3"),
        Arguments.of("a,b\n0,1,1\n", "line 2: 3 cells, but the header has 2"),
        Arguments.of("a,b\n0,1\na,1\n", "line 3, column 1 ('a'): 'a' is text among numbers"),
        Arguments.of(
            "a,b\n0,1\nb,a\n1,0\n", "line 3: this is the header of line 1 in another order"),
        Arguments.of("a,b,a\n0,1,1\n", "line 1: columns 1 and 3 are both named 'a'"),
        Arguments.of("a,,c\n0,1,1\n", "line 1: column 2 has no name"),
        Arguments.of("a,b\n0,1\n\"0,1\n1,1\n", "line 3: "),
        Arguments.of(
            "a,b\n\"x\ny\",1\n" + "x,1\n".repeat(300_000) + "\"x\"y,1\n",
            "line 300004: text follows a closing quote"),
        Arguments.of(
            "a\tb\n" + "0\t1\n".repeat(40) + "\"0\"1\t1\n",
            "line 42: text follows a closing quote"),
        Arguments.of(
            "a\tb\n" + "0\t1\n".repeat(40) + "\"" + "0\t1\n".repeat(Line.MAX_CELL_LENGTH),
            "line 42: a cell passes the limit"),
        Arguments.of("0,".repeat(Line.MAX_COLUMNS + 1), "limit of 100000 columns"),
        Arguments.of(
            "0,1\n0,1\n" + "1".repeat(2 * Line.MAX_CELL_LENGTH),
            "line 3: a cell passes the limit"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("badFiles")
  void badInputNamesItsCauseAndPlace(String text, String message) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(InputException.class)
        .hasMessageStartingWith("rows.csv: ")
        .hasMessageContaining(message);
  }

  @Test
  void aCutOffGzipIsNotTakenForAShorterTable() throws IOException {
    for (int rows : new int[] {10, 400_000}) {
      byte[] whole = gzipped("1,0,1\n".repeat(rows));
      assertThatThrownBy(() -> read(Arrays.copyOf(whole, whole.length - 12), TableFormat.DETECTED))
          .isInstanceOf(InputException.class)
          .hasMessageContaining("cut off");
    }
  }

  private Table read(String text) {
    return read(text.getBytes(UTF_8), TableFormat.DETECTED);
  }

  private Table read(byte[] bytes, TableFormat format) {
    return new TableReader(format, notes::add).read(new ByteArrayInputStream(bytes), "rows.csv");
  }

  private static byte[] gzipped(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
