package org.neboa.datasets.internal.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.neboa.datasets.internal.tables.Fixtures.file;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.TimeFormat;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.StoredType;

class ReadingFormatsTest {
  private static final Table ORDERS = Fixtures.orders();

  private final Fixtures fixtures = new Fixtures();

  @TempDir Path folder;

  static List<String> orders() {
    return List.of(
        "orders-snappy.parquet",
        "orders-zstd.parquet",
        "orders-gzip.parquet",
        "orders-lz4.parquet",
        "orders-index.parquet",
        "orders-parts",
        "orders.xlsx",
        "orders-kept.xlsx",
        "orders.jsonl",
        "orders-no-nulls.jsonl");
  }

  @ParameterizedTest
  @MethodSource("orders")
  void givesTheRowsOfTheCsvFile(String name) {
    Table rows = fixtures.reader().read(file(name));

    assertThat(rows.toArray()).isEqualTo(ORDERS.toArray());
    assertThat(meaning(rows.schema())).isEqualTo(meaning(ORDERS.schema()));
    assertThat(rows.schema().layout().unmodelled())
        .isEqualTo(ORDERS.schema().layout().unmodelled());
    assertThat(fixtures.reader().forModel(ORDERS.schema()).read(file(name))).isEqualTo(ORDERS);
  }

  @ParameterizedTest
  @MethodSource("orders")
  void givesThemInBlocksAndThroughAGzippedPipe(String name) throws IOException {
    TableReader reader = fixtures.reader().forModel(ORDERS.schema());
    try (Blocks blocks = reader.readBlocks(file(name))) {
      assertThat(blocks.next(25).table()).isEqualTo(ORDERS.head(25));
      assertThat(blocks.next(25).table())
          .isEqualTo(ORDERS.selectRows(IntStream.range(25, 36).toArray()));
      assertThat(blocks.hasNext()).isFalse();
    }
    if (Files.isRegularFile(file(name))) {
      ByteArrayOutputStream zipped = new ByteArrayOutputStream();
      try (OutputStream out = new GZIPOutputStream(zipped)) {
        Files.copy(file(name), out);
      }
      for (byte[] bytes : List.of(Files.readAllBytes(file(name)), zipped.toByteArray())) {
        try (Blocks blocks = reader.readArriving(new ByteArrayInputStream(bytes), "pipe")) {
          assertThat(blocks.next().table()).isEqualTo(ORDERS);
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "u32     | INTEGER   | 4294967295                           | ''",
        "u64     | DECIMAL   | 18446744073709551615                 | 1",
        "f16     | REAL      | -1.5                                 | 5.960464477539063E-8",
        "f32     | REAL      | 0.1                                  | ''",
        "wide    | DECIMAL   | -12345678901234567890.0123456789     | ''",
        "day     | DATE      | 1969-12-31                           | ''",
        "clock   | TIME      | 09:30:00.250                         | ''",
        "nanos   | TIMESTAMP | 1969-12-31 23:59:59.999999999        | ''",
        "madrid  | INSTANT   | 2024-02-29 23:59:58.123456+00:00     | ''",
        "uuid    | TEXT      | 80000000-0000-0000-0000-00000000000a | ''",
        "nothing | NONE      | ''                                   | ''"
      })
  void eachParquetTypeKeepsItsValue(String column, StoredType type, String first, String second)
      throws IOException {
    List<Line> lines = Fixtures.lines(file("types.parquet"), TableFormat.DETECTED);
    int index = lines.get(0).cells().indexOf(column);

    assertThat(lines.get(1).type(index)).isEqualTo(type);
    assertThat(lines.get(1).cell(index)).isEqualTo(first);
    assertThat(lines.get(2).cell(index)).isEqualTo(second);
  }

  @Test
  void storedTextStaysTextUnlessATypeIsGiven() {
    TableFormat flat = TableFormat.DETECTED.ignoring("tags").ignoring("place").ignoring("raw");
    Schema schema = fixtures.reader(flat).read(file("types.parquet")).schema();

    assertThat(column(schema, "digits").labels()).containsExactly("15701", "27001");
    assertThat(column(schema, "country").labels()).containsExactly("ES", "NA");
    assertThat(fixtures.notes).anyMatch(note -> note.contains("--type digits=integer"));
    assertThat(
            column(
                    fixtures
                        .reader(flat.withType("digits", Column.Type.INTEGER))
                        .read(file("types.parquet"))
                        .schema(),
                    "digits")
                .isNumeric())
        .isTrue();
    Table later =
        fixtures
            .reader()
            .forModel(Schema.of(column(schema, "country")))
            .read(new ByteArrayInputStream("country\nNA\n?\n".getBytes(UTF_8)), "later");
    assertThat(later.column(0))
        .usingComparator(Arrays::compare)
        .isEqualTo(new double[] {1, Double.NaN});
  }

  @Test
  void storedNumbersHaveNoDecimalCommaAndKeysAreAlwaysNames() {
    Table rows =
        fixtures
            .reader(TableFormat.DETECTED.withDecimal(',').withHeader(false))
            .read(new ByteArrayInputStream("{\"2023\":1.234,\"2024\":5}".getBytes(UTF_8)), "rows");

    assertThat(rows.schema().names()).containsExactly("2023", "2024");
    assertThat(rows.row(0)).containsExactly(1.234, 5);
  }

  @Test
  void aNestedColumnIsRefusedOnlyWhereItIsUsed() {
    assertThatThrownBy(() -> fixtures.reader().read(file("types.parquet")))
        .hasMessageContainingAll("column 1 ('tags')", "nested", "--ignore tags");
    TableText text =
        fixtures.reader().forModel(Schema.of(Column.real("f32"))).readText(file("types.parquet"));
    assertThat(text.table().get(0, 0)).isEqualTo(0.1);
    assertThatThrownBy(text::plainRows).hasMessageContainingAll("'tags'", "cannot be copied");
  }

  @Test
  void aKeptWorkbookSaysWhatWasSkipped() {
    fixtures.reader().read(file("orders-kept.xlsx"));

    assertThat(String.join("\n", fixtures.notes))
        .contains(
            "Read the sheet 'Orders'; --sheet chooses among Cover, Orders",
            "line 1 as a title",
            "line 2 as a title",
            "row 44 as totals",
            "row 46 as notes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"typed TOTAL", "4"})
  void aSheetIsChosenByNameOrNumber(String sheet) {
    assertThat(
            fixtures
                .reader(TableFormat.DETECTED.withSheet(sheet))
                .read(file("orders-kept.xlsx"))
                .column(1))
        .containsExactly(1.5, 2.25);
  }

  @Test
  void formulasGiveWhatExcelShows() {
    assertThat(Fixtures.texts(fixtures.reader().readText(file("calculated.xlsx"))))
        .containsExactly(
            List.of("0.1", "0.3", "09:30:00", "1900-02-28"),
            List.of("1.1", "3.3", "18:30:00", "1900-03-28"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "orders-kept.xlsx | Formulas | row 2, column 2 ('b'): this formula has never been calculated",
        "orders-kept.xlsx | Order    | unknown sheet 'Order'; did you mean 'Orders'?",
        "brotli.parquet   | 1        | compressed with BROTLI",
        "no-rows.parquet  | 1        | the table has no rows"
      })
  void refusesByCause(String name, String sheet, String message) {
    assertThatThrownBy(
            () -> fixtures.reader(TableFormat.DETECTED.withSheet(sheet)).read(file(name)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{\"a\":1}~{\"a\":[2]}      | line 2, column 1 ('a'): this column is nested",
        "{\"a\":1}~{\"a\":2,\"a\":3}| line 2: the key 'a' comes twice",
        "{\"a\":1}~~{\"a\":         | line 3: this is not valid JSON: it is cut off",
        "{\"a\":1}~{\"a\":oops}     | line 2: this is not valid JSON",
        "// rows~{\"a\":1}          | line 1: this is not valid JSON",
        "{\"a\":1}~[1]              | line 2: each row must be a JSON object",
        "{\"a\":1}~{\"a\":Infinity} | is not a finite number"
      })
  void badJsonNamesItsLine(String text, String message) {
    assertThatThrownBy(() -> fixtures.read(text.replace('~', '\n'))).hasMessageContaining(message);
  }

  @Test
  void jsonMayBeAListAndBringAKeyLate() {
    assertThat(
            Fixtures.texts(
                fixtures.read("\ufeff[\n {\"b\": 1.0},\n {\"a\": \"x\", \"b\": NaN}\n]")))
        .containsExactly(List.of("", "1"), List.of("x", ""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "orders-zstd.parquet",
        "orders-gzip.parquet",
        "orders-lz4.parquet",
        "types.parquet",
        "calculated.xlsx",
        "orders.jsonl"
      })
  void damageGivesAMessageAndNoCrash(String name) throws IOException {
    byte[] whole = Files.readAllBytes(file(name));
    Random random = new Random(1);
    int refused = 0;
    for (int trial = 0; trial < Integer.getInteger("fuzz", 50); trial++) {
      byte[] bytes =
          trial % 10 == 0 ? Arrays.copyOf(whole, random.nextInt(whole.length)) : whole.clone();
      if (trial % 10 > 0) {
        bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      }
      try {
        fixtures.reader().read(Files.write(folder.resolve(name), bytes));
      } catch (InputException message) {
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"orders-snappy.parquet", "orders.xlsx"})
  void aCutFileIsRefusedAsSuch(String name) throws IOException {
    Path cut =
        Files.write(folder.resolve(name), Arrays.copyOf(Files.readAllBytes(file(name)), 3000));

    assertThatThrownBy(() -> fixtures.reader().read(cut)).hasMessageContaining("cut off");
  }

  private static Column column(Schema schema, String name) {
    return schema.columns().get(schema.indexOf(name));
  }

  /** All that a model's density depends on. Files may spell true, or a time, in different ways. */
  private static List<String> meaning(Schema schema) {
    return schema.columns().stream()
        .map(
            column ->
                List.of(
                        column.name(),
                        column.type(),
                        column.labels(),
                        column.notation().time().map(TimeFormat::tick),
                        schema.layout().spellings().get(column.name()).mostDecimals())
                    .toString()
                    .toLowerCase(Locale.ROOT))
        .toList();
  }
}
