package org.neboa.datasets.internal.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.datasets.internal.tables.cells.Cell;

/**
 * The files that pandas, pyarrow, openpyxl and XlsxWriter wrote, and a reader that keeps its notes.
 */
final class Fixtures {
  static final Path FOLDER = Path.of("src/test/resources/formats");

  final List<String> notes = new ArrayList<>();

  static Path file(String name) {
    return FOLDER.resolve(name);
  }

  static Table orders() {
    return new Fixtures().reader().read(file("orders.csv"));
  }

  /** Each row's cells as {@code --keep} would write them in CSV. */
  static List<List<String>> texts(TableText rows) {
    return IntStream.range(0, rows.table().rows())
        .mapToObj(rows.plainRows())
        .map(cells -> cells.stream().map(Cell::text).toList())
        .toList();
  }

  TableReader reader() {
    return reader(TableFormat.DETECTED);
  }

  TableReader reader(TableFormat format) {
    return new TableReader(format, notes::add);
  }

  TableText read(String text) {
    return reader().readText(new ByteArrayInputStream(text.getBytes(UTF_8)), "rows");
  }
}
