package org.neboa.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as Spark, pandas and the writers of workbooks leave them. */
class OtherWritersTest {
  private static final Path FILES = Path.of("../datasets/src/test/resources/formats");

  @TempDir Path folder;
  private Copies copies;

  @BeforeEach
  void fit() throws IOException {
    copies = Copies.in(folder);
  }

  @ParameterizedTest
  @CsvSource({
    "_delta_log/0.json,            year=1/day=2, Delta Lake",
    "data/_delta_log/0.json,       '',           Delta Lake",
    "data/year=1/.hoodie_partition_metadata, year=1, Hudi",
    "metadata/v1.metadata.json,    '',           Iceberg",
    "metadata/v1.metadata.json,    year=1,       Iceberg",
    "data/_spark_metadata/0,       '',           Spark stream",
    "data/_spark_metadata/0,       year=1,       Spark stream",
    "data/year=1/day=2/_committed_7, '',         Databricks"
  })
  void aFolderThatMayHoldDeadFilesIsRefused(String log, String within, String kind)
      throws IOException {
    Path part = copies.write("table/data/year=1/day=2/part-0.csv", "x,y~1,2");
    Path read = folder.resolve("table/data").resolve(within);
    copies.write("table/metadata/notes.json", "{}");
    assertThat(copies.lines(read)).hasSize(2);

    copies.write("table/" + log, "{}");

    assertThat(copies.refusal(read)).contains(kind, "deleted or uncommitted rows");
    assertThat(copies.lines(part)).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"x;y~1;2", "x;y~1,5;2,5", "x\ty~1\t2"})
  void aPartWithAnotherSeparatorIsNamed(String text) throws IOException {
    copies.write("parts/a.csv", "x,y~1,2~3,4~5,6~7,8");
    assertThat(copies.refusal(copies.write("parts/b.csv", text).getParent()))
        .contains("b.csv: its cells are separated by", "those of a.csv by ','");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"\"say \\\"hi\\\" now\"", "\"5\\\"\"", "\"5\\\", or 6\"", "\"\\\"hi\\\"\""})
  void sparksEscapedQuotesAreNamedWhereverTheyCome(String cell) throws IOException {
    for (int before : new int[] {1, 200}) {
      Path file = copies.write("spark.csv", "x,k~" + "1,a~".repeat(before) + "2," + cell + "~3,b~");
      assertThat(copies.refusal(file))
          .contains("line " + (before + 2), "as Spark", "option(\"escape\"");
    }
  }

  @Test
  void anOpenQuoteSwallowsNoRowsAndABackslashIsOrdinary() throws IOException {
    assertThat(copies.refusal(copies.write("open.csv", "x,k~1,a~2,\"b~3,c~")))
        .contains("line 3", "never closed");
    assertThat(copies.lines(copies.write("paths.csv", "x,k,j~1,\"C:\\\",a~2,b,\"D:\\\"")))
        .containsExactly("x,k,j", "1,C:\\,a", "2,b,D:\\");
  }

  @ParameterizedTest
  @CsvSource({
    "53514c69746520666f726d6174203300, a SQLite database",
    "4f626a0104, an Avro file",
    "80059500, a Python pickle",
    "28b52ffd04, compressed with Zstandard"
  })
  void aForeignFormatIsNamed(String start, String name) throws IOException {
    Path file =
        Files.write(folder.resolve("rows"), Arrays.copyOf(HexFormat.of().parseHex(start), 200));
    assertThat(copies.refusal(file)).contains("this is " + name).doesNotContain("encoding");
  }

  @Test
  void aKeyThatNoRowHasIsAColumnOfBlanks() throws IOException {
    copies.write("xy.csv", "x,y~0.5,1.5~1.5,2~2.5,4.5~3,3.5");
    Run.in(folder, "fit --model gmm --set components=1 --data ~/xy.csv --out ~/xy.neboa")
        .succeeded();
    copies.write("parts/0.json", "{\"x\":1.5}~{\"x\":2}");
    copies.write("nulls.json", "{\"x\":1.5,\"y\":null}~{\"x\":2}");
    copies.write("other.json", "{\"z\":1.5}");
    String score = "score ~/xy.neboa --keep --data ~/";

    for (String data : List.of("parts", "parts/0.json")) {
      Run run = Run.in(folder, score + data);
      assertThat(run.succeeded()).isEqualTo(Run.in(folder, score + "nulls.json").succeeded());
      assertThat(run.err()).contains("so they are blank: y.");
    }
    assertThat(Run.in(folder, score + "other.json").status()).isEqualTo(2);
    assertThat(Run.in(folder, "predict ~/xy.neboa --keep --target y --data ~/parts").succeeded())
        .startsWith("x,prediction");
  }

  @Test
  void periodsAndANamedRangeAreReadAsPandasPrintsThem() throws IOException {
    assertThat(copies.lines(FILES.resolve("periods.parquet")))
        .isEqualTo(Files.readAllLines(FILES.resolve("periods.csv")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"periods.parquet", "durations.parquet"})
  void pandasGetsItsOwnCountsAndTypesBack(String name) throws IOException {
    Path copy = copies.to("copy.parquet", FILES.resolve(name));
    Map<String, String> expected = dtypes(FILES.resolve(name));
    expected.keySet().remove("x");
    expected.replaceAll(
        (column, type) ->
            type.replace("Int8", "Int64").replaceFirst("timedelta64(.*)", "duration$1[pyarrow]"));

    assertThat(dtypes(copy)).isEqualTo(expected);
    // Without the notes, the stored counts show.
    Consumer<FileMetaData> bare = footer -> footer.unsetKey_value_metadata();
    List<String> counts = copies.lines(withFooter(FILES.resolve(name), bare));
    assertThat(copies.lines(withFooter(copy, bare)))
        .zipSatisfy(counts, (ours, theirs) -> assertThat(ours).startsWith(theirs));
  }

  @Test
  void aRangeOfAnotherLengthIsNoColumn() throws IOException {
    Path sliced =
        withFooter(
            FILES.resolve("periods.parquet"),
            footer ->
                footer
                    .getKey_value_metadata()
                    .forEach(
                        pair ->
                            pair.setValue(
                                pair.getValue().replace("\"stop\": 1000", "\"stop\": 900"))));
    assertThat(copies.lines(sliced).get(0)).doesNotContain("order");
  }

  @Test
  void durationsAreSecondsInAnyUnit() {
    assertThat(copies.lines(FILES.resolve("durations.parquet")))
        .containsExactly(
            "x,nanos,millis,big,small,flag",
            "0.5,90,90,9007199254740993,1,true",
            "1.25,-1.5,-1.5,,2,",
            "2.5,86400.25,86400.25,7,3,false",
            "4,,,8,4,true");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void eitherFormOfAParquetTypeIsEnough(boolean logical) throws IOException {
    Path file =
        withFooter(
            FILES.resolve("types.parquet"),
            footer -> {
              for (SchemaElement column : footer.getSchema()) {
                column.setName(
                    column
                        .getName()
                        .replace("f32", "x")
                        .replaceFirst("tags|place|raw", "__index_level_0__"));
                if (logical) {
                  column.unsetConverted_type();
                  column.unsetScale();
                } else if (column.isSetConverted_type()) {
                  column.unsetLogicalType();
                }
              }
            });
    assertThat(copies.lines(file).get(1))
        .startsWith(
            "4294967295,18446744073709551615,-1.5,0.1,-12345678901234567890.0123456789,1969-12-31,09:30:00.250,");
  }

  @Test
  void sparksTimestampsAreInstants() throws IOException {
    Path int96 =
        withFooter(
            FILES.resolve("orders-gzip.parquet"), footer -> footer.getSchema().get(3).setName("x"));
    String placed = Files.readAllLines(FILES.resolve("orders.csv")).get(1).split(",")[7];
    assertThat(copies.lines(int96).get(1)).contains(placed + "+00:00");
  }

  @Test
  void timesAreWrittenWithTheOlderFormOfTheirTypeToo() throws IOException {
    Path sheet =
        Workbooks.write(
            folder.resolve("times.xlsx"),
            "x|at|clock~1|<c t='d'><v>2024-01-02T03:04:05</v></c>|<c t='d'><v>03:04:05</v></c>");
    assertThat(footer(copies.to("times.parquet", sheet)).getSchema())
        .extracting(SchemaElement::getConverted_type)
        .endsWith(ConvertedType.TIMESTAMP_MICROS, ConvertedType.TIME_MICROS);
  }

  @Test
  void aSheetsDatesMayBeIso() throws IOException {
    String cells =
        "x|at~1|<c t='d'><v>2024-01-02T03:04:00</v></c>~2|<c t='d'><v>2024-01-03T00:00:00.250Z</v></c>~3|<c t='d'><v>2024-01-04</v></c>";
    assertThat(copies.lines(Workbooks.write(folder.resolve("iso.xlsx"), cells)))
        .containsExactly(
            "x,at", "1,2024-01-02 03:04:00", "2,2024-01-03 00:00:00.250", "3,2024-01-04");
  }

  @Test
  void sharedAndArrayFormulasGiveTheirResults() throws IOException {
    String cells =
        "x|shared|array~1|<c><f t='shared' ref='B2:B3' si='0'>LOG10(A2)*'US$'!$B$1</f><v>5</v></c>|<c><f t='array' ref='C2:C3'>A2:A3/10*3</f><v>0.30000000000000004</v></c>"
            + "~2|<c><f t='shared' si='0'/><v>6</v></c>|0.6000000000000001";
    assertThat(copies.lines(Workbooks.write(folder.resolve("formulas.xlsx"), cells)))
        .containsExactly("x,shared,array", "1,5,0.3", "2,6,0.6");
  }

  @ParameterizedTest
  @CsvSource({
    "Size||Info~x|y|k, 'x,y,k'",
    "x|Size|~|w|h, 'x,w,h'",
    "x|Old||New~|w|h|w, 'x,Old w,h,New w'"
  })
  void aHeaderOfMergedCellsNamesEveryColumn(String header, String names) throws IOException {
    String row = "~1.5" + "|2.5".repeat(names.split(",").length - 1);
    assertThat(copies.lines(Workbooks.write(folder.resolve("merged.xlsx"), header + row + row)))
        .hasSize(3)
        .startsWith(names);
  }

  private static Map<String, String> dtypes(Path file) throws IOException {
    Map<String, String> dtypes = new HashMap<>();
    String notes =
        footer(file).getKey_value_metadata().stream()
            .filter(pair -> pair.getKey().equals("pandas"))
            .findAny()
            .orElseThrow()
            .getValue();
    new ObjectMapper()
        .readTree(notes)
        .path("columns")
        .forEach(
            column -> dtypes.put(column.get("name").asText(), column.get("numpy_type").asText()));
    return dtypes;
  }

  private Path withFooter(Path file, Consumer<FileMetaData> change) throws IOException {
    FileMetaData footer = footer(file);
    change.accept(footer);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(Files.readAllBytes(file));
    int start = out.size();
    Util.writeFileMetaData(footer, out);
    out.writeBytes(
        ByteBuffer.allocate(8)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(out.size() - start)
            .put("PAR1".getBytes(UTF_8))
            .array());
    return Files.write(folder.resolve("changed.parquet"), out.toByteArray());
  }

  private static FileMetaData footer(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    int length = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
    return Util.readFileMetaData(
        new ByteArrayInputStream(bytes, bytes.length - 8 - length, length));
  }
}
