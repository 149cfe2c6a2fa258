package org.neboa.datasets.internal.tables.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.neboa.api.InputException;
import org.neboa.datasets.internal.tables.cells.Line;

/** Collects the fields that FastCSV finds into lines. */
public final class CsvLines extends AbstractBaseCsvCallbackHandler<Line> {
  private static final int MAX_CELL_LENGTH = Line.MAX_CELL_LENGTH;

  /** Text that cannot be split at this separator, although it might be at another. */
  public static final class MalformedException extends InputException {
    private static final long serialVersionUID = 1;

    /** Whether the cause seems to be a backslash before a quote. */
    public final boolean isEscape;

    private MalformedException(String message, boolean isEscape) {
      super(message);
      this.isEscape = isEscape;
    }
  }

  private final WatchedInput input;
  private final boolean mayBeCut;
  private final boolean mergesSeparators;
  private final List<String> cells = new ArrayList<>();
  private long bytesBeforeLine;

  /** Whether the line's last quoted cell ended in a backslash. */
  private boolean endedAtEscape;

  private CsvLines(InputStream in, boolean mayBeCut, boolean mergesSeparators) {
    this.input = new WatchedInput(in);
    this.mayBeCut = mayBeCut;
    this.mergesSeparators = mergesSeparators;
  }

  /**
   * The lines, each read when it is asked for. A space as separator stands for any run of them.
   *
   * @param mayBeCut whether this is only the start of a file, which may end inside quotes
   */
  public static Stream<Line> parse(
      InputStream in, boolean mayBeCut, char separator, Charset encoding) throws IOException {
    CsvLines handler = new CsvLines(in, mayBeCut, separator == ' ');
    Spliterator<Line> lines =
        CsvReader.builder()
            .fieldSeparator(separator)
            .detectBomHeader(true)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .trimWhitespacesAroundQuotes(separator != ' ' && separator != '\t')
            .maxBufferSize(MAX_CELL_LENGTH)
            .build(handler, handler.input, encoding)
            .spliterator();
    return StreamSupport.stream(
        new Spliterators.AbstractSpliterator<Line>(Long.MAX_VALUE, Spliterator.ORDERED) {
          @Override
          public boolean tryAdvance(Consumer<? super Line> action) {
            try {
              return lines.tryAdvance(action);
            } catch (CsvParseException error) {
              throw error.getCause() instanceof InputException ours ? ours : handler.explain();
            }
          }
        },
        false);
  }

  @Override
  protected void handleBegin(long line) {
    cells.clear();
    bytesBeforeLine = input.count;
    endedAtEscape = false;
  }

  @Override
  protected void handleField(int index, char[] text, int offset, int length, boolean quoted) {
    if (quoted && !mayBeCut && input.leftQuoteOpen()) {
      throw malformed("a quote is opened and never closed; check the quotes, or give --separator");
    }
    char last = length == 0 ? ' ' : text[offset + length - 1];
    if (endedAtEscape && !quoted && last == '"') {
      throw malformed("a cell ends in a quote that it does not start with");
    }
    endedAtEscape = quoted ? last == '\\' : endedAtEscape;
    // A benchmark has tens of millions of cells that are 0 or 1, so these share two strings.
    if (length == 1 && (text[offset] == '0' || text[offset] == '1')) {
      cells.add(text[offset] == '0' ? "0" : "1");
    } else if (length > 0 || quoted || !mergesSeparators) {
      String cell = new String(text, offset, length).replace('\u00a0', ' ');
      cells.add((index == 0 && cell.startsWith("\ufeff") ? withoutMark(cell) : cell).strip());
    }
    if (cells.size() > Line.MAX_COLUMNS) {
      throw buildRecord().error("more than the limit of " + Line.MAX_COLUMNS + " columns");
    }
  }

  @Override
  protected Line buildRecord() {
    int width = cells.size();
    while (width > 0 && cells.get(width - 1).isEmpty()) {
      width--;
    }
    return new Line(getStartingLineNumber(), List.copyOf(cells.subList(0, width)), cells.size());
  }

  /** Joined files have byte-order marks in the middle, which hide a cell's quotes from FastCSV. */
  private static String withoutMark(String cell) {
    String text = cell.substring(1);
    return text.length() > 1 && text.startsWith("\"") && text.endsWith("\"")
        ? text.substring(1, text.length() - 1).replace("\"\"", "\"")
        : text;
  }

  /** FastCSV has one exception for two causes. The size of the unfinished cell tells them apart. */
  private MalformedException explain() {
    long cellBytes = input.count - bytesBeforeLine - String.join(",", cells).length();
    String problem =
        cellBytes > MAX_CELL_LENGTH / 2
            ? "a cell passes the limit of " + MAX_CELL_LENGTH + " characters; is a quote left open?"
            : "text follows a closing quote; check the quotes, or give --separator";
    return malformed(problem);
  }

  private MalformedException malformed(String problem) {
    String escape =
        "a quote in a cell is written as \\\", as Spark and R do by default, where CSV has \"\"; from Spark, write with option(\"escape\", \"\\\"\"), or write Parquet";
    return new MalformedException(
        "line " + getStartingLineNumber() + ": " + (input.hasEscape ? escape : problem),
        input.hasEscape);
  }
}
