package org.neboa.datasets.internal.tables;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.TimeFormat;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.write.RowOutput;

class WritingFormatsTest {
  private final Fixtures fixtures = new Fixtures();

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"rows.parquet", "rows.XLSX", "rows.jsonl", "rows.json", "rows.csv"})
  void aTableReadsBackTheSame(String name) {
    Table orders = Fixtures.orders();
    TableWriter.write(orders, folder.resolve(name));

    assertThat(fixtures.reader().read(folder.resolve(name)).toArray()).isEqualTo(orders.toArray());
    assertThat(fixtures.reader().forModel(orders.schema()).read(folder.resolve(name)))
        .isEqualTo(orders);
  }

  @ParameterizedTest
  @ValueSource(strings = {"rows.parquet", "rows.xlsx", "rows.jsonl"})
  void everyTypeKeepsItsValue(String name) throws IOException {
    List<Cell> cells =
        List.of(
            Cell.of("=1+1"),
            Cell.of("00501"),
            Cell.of("a\u0001_x0041_\r<b>"),
            Cell.of(true),
            Cell.of(Long.MIN_VALUE),
            Cell.real(0.1 + 0.2),
            Cell.real(Double.NEGATIVE_INFINITY),
            new Cell(StoredType.DECIMAL, "-12345678901234567890.0123456789"),
            new Cell(StoredType.DATE, "1899-12-31"),
            new Cell(StoredType.TIME, "09:30:00.250"),
            new Cell(StoredType.TIMESTAMP, "1969-12-31 23:59:59.999999"),
            new Cell(StoredType.TIMESTAMP, "2024-02-29 23:59:58.001"),
            new Cell(StoredType.INSTANT, "2024-02-29 23:59:58+00:00"));
    List<String> header = IntStream.range(0, cells.size()).mapToObj(i -> "c" + i).toList();

    List<Line> back = written(name, out -> out.write(header, 2, row -> cells));

    assertThat(back.get(1).cells().stream().map(text -> text.replace('T', ' ')))
        .isEqualTo(cells.stream().map(Cell::plain).toList());
  }

  @Test
  void aLateCellWidensItsParquetColumn() throws IOException {
    int rows = 45_000;
    List<Line> back =
        written(
            "rows.parquet",
            out -> {
              out.write(
                  List.of("a", "b", "c", ""),
                  rows,
                  row ->
                      List.of(
                          row,
                          new Cell(StoredType.REAL, "1.10"),
                          "",
                          row < 30_000 ? "same" : "long text ".repeat(10) + row));
              out.write(List.of("a", "b", "c", ""), 1, row -> List.of(0.5, "x", 2.5, ""));
            });

    assertThat(back).hasSize(rows + 1);
    assertThat(back.get(rows).stored())
        .extracting(Cell::type)
        .containsExactly(StoredType.REAL, StoredType.TEXT, StoredType.REAL, StoredType.TEXT);
    assertThat(back.get(rows - 1).cells())
        .containsExactly("44999", "1.10", "", "long text ".repeat(10) + "44999");
    assertThat(back.get(rows).cells()).containsExactly("0.5", "x", "2.5");
  }

  @Test
  void theCellsOfACsvFileGainTheirTypes() throws IOException {
    Schema model =
        Schema.of(
            Column.real("price"),
            Column.time("day", new TimeFormat("dd/MM/uuuu", ChronoUnit.DAYS)));
    TableText text =
        fixtures
            .reader()
            .forModel(model)
            .readText(
                new ByteArrayInputStream(
                    "id;price;day;code;note\n1;1.234,5 €;25/01/2024;007;'=x\n2;;;8;NA\n"
                        .getBytes(UTF_8)),
                "rows");
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    TableWriter.content(
            "rows.jsonl",
            false,
            rows -> text.writeFilled(Table.of(model, new double[][] {{0, 0}, {2.5, 1}}), rows))
        .writeTo(out);

    assertThat(out.toString(UTF_8))
        .isEqualTo(
            """
            {"id":1,"price":1234.5,"day":"2024-01-25","code":"007","note":"=x"}
            {"id":2,"price":2.5,"day":"1970-01-02","code":"8","note":"NA"}
            """);
  }

  @Test
  void fillsTakeTheTypesOfTheirParquetColumns() throws IOException {
    Table orders = Fixtures.orders();
    TableText text =
        fixtures.reader().forModel(orders.schema()).readText(Fixtures.file("orders-zstd.parquet"));
    double[][] filled =
        IntStream.range(0, orders.rows()).mapToObj(row -> orders.row(1)).toArray(double[][]::new);

    Line first =
        written("rows.parquet", out -> text.writeFilled(Table.of(orders.schema(), filled), out))
            .get(0);

    assertThat(first.stored().stream().map(Cell::type).toList().toString())
        .isEqualTo(
            "[INTEGER, INTEGER, DECIMAL, TEXT, TEXT, BOOLEAN, DATE, TIMESTAMP, INTEGER, TEXT]");
    assertThat(first.cell(1)).isEqualTo(Messages.number(orders.get(1, 0)));
  }

  @Test
  void aWorkbookHasNoFormulaAndRefusesWhatItCannotHold() throws IOException {
    written("rows.xlsx", out -> out.write(List.of("=a"), 1, row -> List.of("=1+1")));
    try (ZipFile zip = new ZipFile(folder.resolve("rows.xlsx").toFile())) {
      assertThat(
              new String(
                  zip.getInputStream(zip.getEntry("xl/worksheets/sheet1.xml")).readAllBytes(),
                  UTF_8))
          .contains("<t>=1+1</t>")
          .doesNotContain("<f>");
    }
    assertThatThrownBy(
            () -> written("rows.xlsx", out -> out.write(List.of("a"), 1 << 20, List::of)))
        .hasMessageContaining("at most 1048575 rows");
    assertThatThrownBy(
            () ->
                written(
                    "rows.xlsx",
                    out -> out.write(List.of("a"), 1, row -> List.of("x".repeat(40_000)))))
        .hasMessageContaining("at most 32767 characters");
  }

  @Test
  void withoutTheLibrariesOnlyTheirOwnFormatsAreRefused() throws Exception {
    List<URL> rest = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.matches(".*(parquet|aircompressor|fastexcel)[^/]*\\.jar")) {
        rest.add(Path.of(entry).toUri().toURL());
      }
    }
    try (URLClassLoader bare =
        new URLClassLoader(rest.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      @SuppressWarnings("unchecked")
      BiFunction<Path, Path, String> copy =
          (BiFunction<Path, Path, String>)
              bare.loadClass(Copy.class.getName()).getConstructor().newInstance();

      assertThat(copy.apply(Fixtures.file("orders.csv"), folder.resolve("a.jsonl")))
          .isEqualTo("copied");
      assertThat(copy.apply(Fixtures.file("orders.jsonl"), folder.resolve("a.parquet")))
          .contains("needs org.apache.parquet:parquet-column and io.airlift:aircompressor");
      assertThat(copy.apply(Fixtures.file("orders.csv"), folder.resolve("a.xlsx")))
          .contains("needs org.dhatim:fastexcel on");
      assertThat(copy.apply(Fixtures.file("orders-parts"), folder.resolve("a.csv")))
          .contains("needs org.apache.parquet:parquet-column");
      assertThat(copy.apply(Fixtures.file("orders.xlsx"), folder.resolve("a.csv")))
          .contains("needs org.dhatim:fastexcel-reader");
    }
  }

  /** Loaded where the optional libraries are not. */
  public static final class Copy implements BiFunction<Path, Path, String> {
    @Override
    public String apply(Path from, Path to) {
      try {
        TableWriter.write(new TableReader(TableFormat.DETECTED, note -> {}).read(from), to);
        return "copied";
      } catch (InputException refusal) {
        return refusal.getMessage();
      }
    }
  }

  private List<Line> written(String name, RowOutput.Content rows) throws IOException {
    Path file = folder.resolve(name);
    OutputFile.at(file).write(TableWriter.content(name, false, rows));
    List<Line> lines = Fixtures.lines(file, TableFormat.DETECTED.withHeader(true));
    return lines.subList(1, lines.size());
  }
}
