package org.neboa.datasets.internal.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Array;

/** Writes CSV as UTF-8 with commas and decimal points, and numbers that read back exactly. */
public final class CsvOutput {
  private final CsvWriter writer;
  private final boolean rawText;
  private boolean begun;

  /**
   * Unless {@code rawText}, text that a spreadsheet would run as a formula gains a leading quote.
   */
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

  /**
   * Writes a line for each row whose cells are numbers or text, and on the first call a header
   * above them.
   */
  public void write(List<String> header, int rows, IntFunction<List<?>> row) throws IOException {
    if (!begun) {
      line(header);
      begun = true;
    }
    for (int r = 0; r < rows; r++) {
      line(row.apply(r));
    }
    writer.flush();
  }

  public void write(Table table) throws IOException {
    List<Column> columns = table.schema().columns();
    write(
        table.schema().names(),
        table.rows(),
        r ->
            IntStream.range(0, table.width())
                .mapToObj(
                    c ->
                        Double.isNaN(table.get(r, c)) ? "?" : columns.get(c).spell(table.get(r, c)))
                .toList());
  }

  public void write(List<String> header, Array matrix) throws IOException {
    int width = header.size();
    write(
        header,
        matrix.shape().extent(0),
        r -> IntStream.range(0, width).mapToObj(c -> matrix.get(r * width + c)).toList());
  }

  void flush() throws IOException {
    writer.flush();
  }

  void line(List<?> cells) {
    writer.writeRecord(cells.stream().map(this::spell).toList());
  }

  private String spell(Object cell) {
    if (cell instanceof Double value) {
      return Messages.number(value);
    }
    return rawText ? cell.toString() : Cells.defused(cell.toString());
  }
}
