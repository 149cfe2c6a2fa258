package org.neboa.datasets.internal.tables.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Array;
import org.neboa.datasets.internal.tables.cells.Cells;

/** Writes CSV as UTF-8 with commas and decimal points, and numbers that read back exactly. */
public final class CsvOutput {
  private final CsvWriter writer;
  private final boolean rawText;
  private boolean started;

  /** Unless {@code rawText} is set, formulas are escaped with a leading quote. */
  public CsvOutput(OutputStream out, boolean rawText) {
    this(out, rawText, ',');
  }

  public CsvOutput(OutputStream out, boolean rawText, char separator) {
    this.writer =
        CsvWriter.builder()
            .fieldSeparator(separator)
            .lineDelimiter(LineDelimiter.LF)
            .build(out, UTF_8);
    this.rawText = rawText;
  }

  /** Writes rows of numbers or text. The first call also writes the header, unless it is empty. */
  public void write(List<String> header, int rows, IntFunction<List<?>> row) throws IOException {
    if (!started && !header.isEmpty()) {
      line(header);
    }
    started = true;
    for (int r = 0; r < rows; r++) {
      line(row.apply(r));
    }
    writer.flush();
  }

  public void write(Table table) throws IOException {
    write(table.schema().names(), table.rows(), row -> cells(table, row));
  }

  public void write(List<String> header, Array matrix) throws IOException {
    int width = header.size();
    write(
        header,
        matrix.shape().extent(0),
        r -> IntStream.range(0, width).mapToObj(c -> matrix.get(r * width + c)).toList());
  }

  private static List<String> cells(Table table, int row) {
    List<String> cells = new ArrayList<>();
    for (int column = 0; column < table.width(); column++) {
      cells.add(table.schema().spell(column, table.get(row, column)));
    }
    // Readers skip a line that is empty, or has only separators.
    if (cells.stream().allMatch(String::isEmpty)) {
      cells.set(0, "NA");
    }
    return cells;
  }

  private void line(List<?> cells) {
    writer.writeRecord(cells.stream().map(this::format).toList());
  }

  private String format(Object cell) {
    if (cell instanceof Double value) {
      return Messages.number(value);
    }
    return rawText ? cell.toString() : Cells.escapeFormula(cell.toString());
  }
}
