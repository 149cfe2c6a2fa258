package org.neboa.datasets.internal.tables.write;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.datasets.internal.tables.cells.Cell;

/** Takes a table's rows, a block at a time, and writes them in some format. */
public interface RowOutput {
  /** Work that writes rows. */
  @FunctionalInterface
  interface Content {
    void writeTo(RowOutput out) throws IOException;
  }

  /**
   * Writes a block. Every block has the same header. A cell is a {@link Cell}, a number or text,
   * and the empty string is a blank. Give a value of a model's column as {@link Cell#of(Schema,
   * int, double)}, so that it keeps its type in the formats that have types.
   */
  void write(List<String> header, int rows, IntFunction<List<?>> row) throws IOException;

  /** Refuses, before they are worked out, more rows than the format holds. */
  default void requireRoom(long rows) {}

  /** Asks for the layout of the input, which only delimited text can follow. */
  default void imitate(char separator, boolean withHeader) {}

  /** Asks, before the first block, for the input's types in pandas, which only Parquet can keep. */
  default void keep(Map<String, String> dtypes) {}

  default void write(Table table) throws IOException {
    // Labels and whole numbers repeat, so each column remembers its first cells.
    List<Map<Double, Cell>> known =
        Stream.<Map<Double, Cell>>generate(HashMap::new).limit(table.width()).toList();
    write(table.schema().names(), table.rows(), row -> cells(table, row, known));
  }

  default void write(List<String> header, Array matrix) throws IOException {
    int width = header.size();
    IntFunction<List<?>> row =
        r -> IntStream.range(0, width).mapToObj(c -> matrix.get(r * width + c)).toList();
    write(header, matrix.shape().extent(0), row);
  }

  /** A header for a format whose columns must have names. These are the ones that pandas gives. */
  static List<String> withAllNamed(List<String> header) {
    return IntStream.range(0, header.size())
        .mapToObj(i -> header.get(i).isEmpty() ? "Unnamed: " + i : header.get(i))
        .toList();
  }

  private static List<Cell> cells(Table table, int row, List<Map<Double, Cell>> known) {
    List<Cell> cells = new ArrayList<>(table.width());
    boolean isEmpty = true;
    for (int column = 0; column < table.width(); column++) {
      double value = table.get(row, column);
      Cell cell = known.get(column).get(value);
      cells.add(cell == null ? Cell.of(table.schema(), column, value) : cell);
      if (cell == null && known.get(column).size() * table.width() < 1 << 15) {
        known.get(column).put(value, cells.get(column));
      }
      isEmpty &= cells.get(column).text().isEmpty();
    }
    // Readers of CSV skip a line that is empty, or has only separators.
    if (isEmpty) {
      boolean isLabel = !table.schema().columns().get(0).isNumeric();
      cells.set(0, cells.get(0).spelled(isLabel ? "?" : "NA"));
    }
    return cells;
  }
}
