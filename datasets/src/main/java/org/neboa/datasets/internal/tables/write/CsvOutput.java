package org.neboa.datasets.internal.tables.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Cells;

/** Writes CSV as UTF-8 with commas and decimal points, and numbers that read back exactly. */
public final class CsvOutput implements RowOutput {
  private final OutputStream out;
  private final boolean rawText;
  private final CsvWriter.CsvWriterBuilder style =
      CsvWriter.builder().lineDelimiter(LineDelimiter.LF);
  private boolean withHeader = true;
  private @Nullable CsvWriter writer;

  /** Unless {@code rawText} is set, formulas are escaped with a leading quote. */
  public CsvOutput(OutputStream out, boolean rawText) {
    this.out = out;
    this.rawText = rawText;
  }

  @Override
  public void imitate(char separator, boolean withHeader) {
    style.fieldSeparator(separator);
    this.withHeader = withHeader;
  }

  @Override
  public void write(List<String> header, int rows, IntFunction<List<?>> row) throws IOException {
    if (writer == null) {
      writer = style.build(out, UTF_8);
      if (withHeader && !header.isEmpty()) {
        writer.writeRecord(format(header));
      }
    }
    for (int r = 0; r < rows; r++) {
      writer.writeRecord(format(row.apply(r)));
    }
    writer.flush();
  }

  private String[] format(List<?> cells) {
    String[] texts = new String[cells.size()];
    Arrays.setAll(texts, i -> format(cells.get(i)));
    return texts;
  }

  private String format(Object cell) {
    if (cell instanceof Double value) {
      return Messages.number(value);
    }
    boolean isNumber =
        cell instanceof Cell own && own.type().isNumber() && own.text().equals(own.plain());
    return rawText || isNumber ? cell.toString() : Cells.escapeFormula(cell.toString());
  }
}
