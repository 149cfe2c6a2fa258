package org.neboa.datasets.internal.tables.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.BitSet;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.ForkJoinTask;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.TextRows;

/** The records that FastCSV finds: as lines one by one, or as rows of a block in bulk. */
public final class CsvLines implements Iterator<Line> {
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
  private final Iterator<Boolean> records;
  private CellBuffer cells = new CellBuffer();
  private CellBuffer spare = new CellBuffer();
  private @Nullable Line pending;
  private long lineNumber;
  private long bytesBeforeLine;
  private boolean isMisdecoded;

  /** Whether the line's last quoted cell ended in a backslash. */
  private boolean endedAtEscape;

  /**
   * A space as separator stands for any run of them.
   *
   * @param mayBeCut whether this is only the start of a file, which may end inside quotes
   */
  public CsvLines(InputStream in, boolean mayBeCut, char separator, Charset encoding) {
    this.input = new WatchedInput(in);
    this.mayBeCut = mayBeCut;
    this.mergesSeparators = separator == ' ';
    this.records =
        CsvReader.builder()
            .fieldSeparator(separator)
            .detectBomHeader(true)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .trimWhitespacesAroundQuotes(separator != ' ' && separator != '\t')
            .maxBufferSize(Line.MAX_CELL_LENGTH)
            .build(new Handler(), input, encoding)
            .iterator();
  }

  @Override
  public boolean hasNext() {
    if (pending == null && readRecord()) {
      pending = cells.line(lineNumber);
    }
    return pending != null;
  }

  @Override
  public Line next() {
    Line line = hasNext() ? pending : null;
    if (line == null) {
      throw new NoSuchElementException();
    }
    pending = null;
    return line;
  }

  /**
   * Adds rows to a block, up to a line that needs a closer look: one that is empty, is not as wide
   * as the block, or starts as a header might. Another thread takes the cells of each full buffer
   * apart while this one fills the next.
   *
   * @param suspects the {@link Line#initials} of the lines that may be no rows
   */
  public void addPlainRows(TextRows block, int most, BooleanSupplier isReady, BitSet suspects) {
    int width = block.layout().width();
    @Nullable ForkJoinTask<?> moving = null;
    for (int i = 0; i < most && pending == null && isReady.getAsBoolean() && readRecord(); i++) {
      int filled = cells.width();
      if (filled == 0
          || filled > width
          || cells.written() < width
          || isMisdecoded
          || suspects.get(cells.initials())) {
        pending = cells.line(lineNumber);
      } else {
        cells.keepRow(width, lineNumber);
      }
      if (cells.isFull()) {
        Optional.ofNullable(moving).ifPresent(ForkJoinTask::join);
        CellBuffer full = cells;
        cells = spare;
        spare = full;
        moving = ForkJoinTask.adapt(() -> full.moveTo(block, width)).fork();
      }
    }
    Optional.ofNullable(moving).ifPresent(ForkJoinTask::join);
    cells.moveTo(block, width);
  }

  /** Whether a line has been read that {@link #next} has yet to give. */
  public boolean holdsLine() {
    return pending != null;
  }

  private boolean readRecord() {
    try {
      return records.hasNext() && records.next();
    } catch (CsvParseException error) {
      if (error.getCause() instanceof InputException ours) {
        throw ours;
      }
      // FastCSV has one exception for two causes. The size of the unfinished cell tells them apart.
      long cellBytes = input.count - bytesBeforeLine - cells.recordLength() - cells.written();
      throw malformed(
          cellBytes > Line.MAX_CELL_LENGTH / 2
              ? "a cell passes the limit of "
                  + Line.MAX_CELL_LENGTH
                  + " characters; is a quote left open?"
              : "text follows a closing quote; check the quotes, or give --separator");
    }
  }

  private MalformedException malformed(String problem) {
    String escape =
        "a quote in a cell is written as \\\", as Spark and R do by default, where CSV has \"\";"
            + " from Spark, write with option(\"escape\", \"\\\"\"), or write Parquet";
    return new MalformedException(
        "line " + lineNumber + ": " + (input.hasEscape ? escape : problem), input.hasEscape);
  }

  /** Joined files have byte-order marks in the middle, which hide a cell's quotes from FastCSV. */
  private static String withoutMark(String cell) {
    String text = cell.substring(1);
    return text.length() > 1 && text.startsWith("\"") && text.endsWith("\"")
        ? text.substring(1, text.length() - 1).replace("\"\"", "\"")
        : text;
  }

  private final class Handler extends AbstractBaseCsvCallbackHandler<Boolean> {
    @Override
    protected void handleBegin(long line) {
      cells.startRecord();
      lineNumber = line;
      bytesBeforeLine = input.count;
      endedAtEscape = false;
      isMisdecoded = false;
    }

    @Override
    protected void handleField(int index, char[] text, int offset, int length, boolean quoted) {
      if (quoted || endedAtEscape) {
        checkQuotes(length == 0 ? ' ' : text[offset + length - 1], quoted);
      }
      if ((length > 0 || quoted || !mergesSeparators) && !cells.add(text, offset, length)) {
        clean(new String(text, offset, length).replace('\u00a0', ' '), index == 0);
      }
      if (cells.written() > Line.MAX_COLUMNS) {
        throw cells
            .line(lineNumber)
            .error("more than the limit of " + Line.MAX_COLUMNS + " columns");
      }
    }

    private void checkQuotes(char last, boolean quoted) {
      if (quoted && !mayBeCut && input.leftQuoteOpen()) {
        throw malformed(
            "a quote is opened and never closed; check the quotes, or give --separator");
      }
      if (!quoted && last == '"') {
        throw malformed("a cell ends in a quote that it does not start with");
      }
      endedAtEscape = quoted ? last == '\\' : endedAtEscape;
    }

    private void clean(String cell, boolean isFirst) {
      isMisdecoded |= Cells.isMisdecoded(cell);
      cells.replaceLast((isFirst && cell.startsWith("\ufeff") ? withoutMark(cell) : cell).strip());
    }

    @Override
    protected Boolean buildRecord() {
      return true;
    }
  }
}
