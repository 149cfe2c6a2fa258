package org.neboa.datasets.internal.tables.columns;

import static java.lang.Double.NaN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
import org.neboa.datasets.internal.tables.TableReader;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.write.CsvOutput;

class ColumnTypesTest {
  private static final Table CLEAN =
      Table.of(
          Schema.of(
              Column.categorical("city", List.of("A Coru\u00f1a", "Lugo", "San Cibrao, Cervo")),
              Column.integer("n"),
              Column.real("price")),
          new double[][] {{1, 3, 1234.5}, {0, NaN, -0.25}, {2, 2000, NaN}});

  private final List<String> notes = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "city,n,price\nLugo,3,1234.5\nA Coru\u00f1a,,-0.25\n\"San Cibrao, Cervo\",2000,NA\n",
        "\ufeffcity;n;price\r\nLugo;3;1234,5\r\nA Coru\u00f1a;?;-0,25\r\nSan Cibrao, Cervo;2000;\r\n",
        "city;n;price\nLugo;3;1.234,50\nA Coru\u00f1a;NaN;\u22120,25\nSan Cibrao, Cervo;2.000;#N/A\n",
        "city,n,price\nLugo,3.0,\"$1,234.50\"\nA Coru\u00f1a,,-$0.25\n\"San Cibrao, Cervo\",\"2,000\",\n",
        "Sales, spring\n\ncity\tn\tprice\nLugo\t3\t1\u00a0234,5\n\t\t\nA Coru\u00f1a\t\t-2,5E-1\nSan Cibrao, Cervo\t2 000\t\n",
        "city n price\nLugo 3 1234.5\n\"A Coru\u00f1a\"  NA -.25\n\"San Cibrao, Cervo\" 2e3 NA\n"
      })
  void aTableAsUsersSaveItGivesTheCleanResult(String text) {
    assertThat(read(text, TableFormat.DETECTED)).isEqualTo(CLEAN);
  }

  @Test
  void eachColumnTakesTheNarrowestTypeAndCodesStayText() {
    Schema schema =
        read(
                "zip,n,x,bit,sex,ok\n00501,3,1,0,F,TRUE\n07030,,2.5,1,M,TRUE\n10001,5,3,1,F,\n",
                TableFormat.DETECTED)
            .schema();
    assertThat(schema.columns())
        .containsExactly(
            Column.categorical("zip", List.of("00501", "07030", "10001")),
            Column.integer("n"),
            Column.real("x"),
            Column.binary("bit"),
            new Column("sex", Column.Type.BINARY, List.of("F", "M")),
            new Column("ok", Column.Type.BINARY, List.of("false", "TRUE")));
  }

  @Test
  void wordsThatRecurAreRowsAndNotAHeader() {
    assertThat(read("red,small\nblue,small\nred,big\n", TableFormat.DETECTED).rows()).isEqualTo(3);
    assertThat(read("colour,size\nblue,small\nred,big\n", TableFormat.DETECTED).schema().names())
        .containsExactly("colour", "size");
    assertThat(
            read("city\nNew York\nLos Angeles\n", TableFormat.DETECTED)
                .schema()
                .columns()
                .get(0)
                .labels())
        .containsExactly("Los Angeles", "New York");
    assertThat(read("0.5,g\n0.7,b\n", TableFormat.DETECTED).rows()).isEqualTo(2);
  }

  @Test
  void laterFilesMatchByNameOrByTheirPlaceInTheTrainingFile() {
    Schema model =
        read(
                "id,zip,n\n1,00501,3\n2,07030,4\n",
                TableFormat.DETECTED.ignoring("id").withType("2", Column.Type.REAL))
            .schema();
    for (String text :
        List.of("n,id,zip\n7,9,07030\n", "zip,n\n7030,7\n", "9,07030,7\n", "07030,7\n")) {
      assertThat(readFor(model, text).table()).isEqualTo(Table.of(model, new double[][] {{1, 7}}));
    }
    assertThat(notes).isEmpty();
    assertThat(readFor(model, "n,zip,note\n1,99999,x\n").table().schema().columns().get(0).labels())
        .containsExactly("00501", "07030", "99999");
    assertThat(notes).singleElement().asString().contains("does not have: note");
  }

  @Test
  void fillsAreWrittenAsTheFileWritesItsNumbers() throws IOException {
    TableText text = readFor(CLEAN.schema(), "price;note;n;city\n1,50;=x;;Lugo\n;a, b;7;\n");
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    text.writeFilled(CLEAN, new CsvOutput(out, false));
    assertThat(out.toString(UTF_8))
        .isEqualTo("price;note;n;city\n1,50;'=x;3;Lugo\n-0,25;a, b;7;A Coru\u00f1a\n");
    assertThat(text.plainRows().apply(0))
        .extracting(Cell::text)
        .containsExactly("1.5", "=x", "", "Lugo");
  }

  static Stream<Arguments> refusals() {
    return Stream.of(
        Arguments.of(
            "a,b\n1,2\n2,3\n3,many\n", "line 4, column 2 ('b'): 'many' is text among numbers"),
        Arguments.of(
            "a,b\n1,2\n-Infinity,3\n",
            "line 3, column 1 ('a'): '-Infinity' is not a finite number"),
        Arguments.of(
            "a,b\n1,2\n1e999,3\n", "line 3, column 1 ('a'): '1e999' is not a finite number"),
        Arguments.of("a;b\n1,234;2\n5,678;3\n", "'1,234' may be 1234 or 1.234; give --decimal"),
        Arguments.of(
            "a;b\n1,5;2\n2.5;3\n",
            "line 3, column 1 ('a'): '2.5' does not have the column's decimal comma"),
        Arguments.of(
            "a,b\n5%,2\n0.07,3\n", "line 3, column 1 ('a'): '0.07' is not in the unit of '5%'"),
        Arguments.of("weight\n1,5\n2,25\n", "give --separator"),
        Arguments.of("name,2019,2020\nLugo,5,6\nVigo,7,8\n", "give --header yes"),
        Arguments.of("0,1,2\n3,4,5\n", "give --header yes"),
        Arguments.of("red,size\nred,big\n", "give --header yes"),
        Arguments.of("PK\3\4rest of a workbook", "save the table as CSV"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("refusals")
  void whatIsAmbiguousOrUnfitIsNamedWithTheWayOut(String text, String message) {
    assertThatThrownBy(() -> read(text, TableFormat.DETECTED))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void optionsSettleThem() {
    assertThat(read("a;b\n1,234;2\n", TableFormat.DETECTED.withDecimal(',')).row(0))
        .containsExactly(1.234, 2);
    assertThat(read("a;b\n1,234;2\n", TableFormat.DETECTED.withDecimal('.')).row(0))
        .containsExactly(1234, 2);
    assertThat(read("weight\n1,5\n2,25\n", TableFormat.DETECTED.withSeparator(';')).column(0))
        .containsExactly(1.5, 2.25);
    assertThat(
            read("a\n1\n2\n3+\n", TableFormat.DETECTED.withType("a", Column.Type.CATEGORICAL))
                .schema()
                .columns()
                .get(0)
                .labels())
        .containsExactly("1", "2", "3+");
  }

  @Test
  void manyDifferentValuesKeepTheirRows() {
    assertThat(
            read(
                    IntStream.range(0, 700)
                        .mapToObj(i -> i % 400 + ".5\n")
                        .collect(Collectors.joining()),
                    TableFormat.DETECTED)
                .column(0))
        .containsExactly(IntStream.range(0, 700).mapToDouble(i -> i % 400 + 0.5).toArray());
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
