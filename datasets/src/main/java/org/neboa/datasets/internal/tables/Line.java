package org.neboa.datasets.internal.tables;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.neboa.api.InputException;

/**
 * One record of a table file: its cells, stripped, without the blank ones at its end.
 *
 * @param number the line on which it starts, from 1
 * @param written how many cells the file gave it, counting the blank ones at its end
 */
record Line(long number, List<String> cells, int written) {
  static final int MAX_COLUMNS = 100_000;
  static final int MAX_CELL_LENGTH = 1 << 20;
  static final String UNDECODED =
      "this is not text in the expected encoding; save it as UTF-8 CSV, or give --encoding (such as windows-1252)";

  static boolean isUndecoded(String cell) {
    return cell.indexOf('\ufffd') >= 0 || cell.indexOf(0) >= 0;
  }

  /** Every record, as FastCSV splits them. */
  static CsvReader<Line> parse(InputStream in, char separator, Charset encoding) {
    return CsvReader.builder()
        .fieldSeparator(separator)
        .detectBomHeader(true)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .trimWhitespacesAroundQuotes(separator != ' ' && separator != '\t')
        .maxBufferSize(MAX_CELL_LENGTH)
        .build(new Collector(separator == ' '), in, encoding);
  }

  int width() {
    return cells.size();
  }

  /** The cell at an index, which past the last filled one is empty. */
  String cell(int index) {
    return index < cells.size() ? cells.get(index) : "";
  }

  long filled() {
    return cells.stream().filter(cell -> !cell.isEmpty()).count();
  }

  InputException fault(String problem) {
    return new InputException("line " + number + ": " + problem);
  }

  private static final class Collector extends AbstractBaseCsvCallbackHandler<Line> {
    private final boolean mergesSeparators;
    private final List<String> cells = new ArrayList<>();

    Collector(boolean mergesSeparators) {
      this.mergesSeparators = mergesSeparators;
    }

    @Override
    protected void handleBegin(long line) {
      cells.clear();
    }

    @Override
    protected void handleField(int index, char[] text, int offset, int length, boolean quoted) {
      // Nearly every cell is one of these two, and a benchmark has tens of millions.
      if (length == 1 && (text[offset] == '0' || text[offset] == '1')) {
        cells.add(text[offset] == '0' ? "0" : "1");
      } else if (length > 0 || quoted || !mergesSeparators) {
        String cell = new String(text, offset, length).replace('\u00a0', ' ');
        cells.add((index == 0 && cell.startsWith("\ufeff") ? unmarked(cell) : cell).strip());
      }
      if (cells.size() > MAX_COLUMNS) {
        throw new InputException(
            "line "
                + getStartingLineNumber()
                + ": more than the limit of "
                + MAX_COLUMNS
                + " columns");
      }
    }

    /** A part that was joined on keeps its byte-order mark, which hides a quote from the parser. */
    private static String unmarked(String cell) {
      String text = cell.substring(1);
      return text.length() > 1 && text.startsWith("\"") && text.endsWith("\"")
          ? text.substring(1, text.length() - 1).replace("\"\"", "\"")
          : text;
    }

    @Override
    protected Line buildRecord() {
      int width = cells.size();
      while (width > 0 && cells.get(width - 1).isEmpty()) {
        width--;
      }
      return new Line(getStartingLineNumber(), List.copyOf(cells.subList(0, width)), cells.size());
    }
  }
}
