package org.neboa.datasets.internal.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.datasets.internal.tables.cells.BatchSource;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.TextRows;
import org.neboa.datasets.internal.tables.sources.Sources;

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

  /**
   * A file's names, and then its rows as its reader hands them over, with each cell's stored type.
   */
  static List<Line> lines(Path file, TableFormat format) throws IOException {
    try (Sources sources = new Sources(format, Optional.empty(), true, note -> {})) {
      BatchSource source = sources.open(file);
      TextRows rows = new TextRows(source.layout());
      for (boolean more = true; more; ) {
        more = source.read(rows, 1000);
      }
      Cell[] names = rows.names().names().stream().map(Cell::of).toArray(Cell[]::new);
      List<Line> lines = new ArrayList<>(List.of(Line.of(0, names, names.length)));
      for (int row = 0; row < rows.size(); row++) {
        int own = row;
        Cell[] cells =
            rows.allColumns().stream()
                .map(column -> new Cell(column.at(own).type, column.at(own).text))
                .toArray(Cell[]::new);
        lines.add(Line.of(rows.line(row), cells, cells.length));
      }
      return lines;
    }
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
