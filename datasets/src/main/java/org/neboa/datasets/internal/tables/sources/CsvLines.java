package org.neboa.datasets.internal.tables.sources;

import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.ForkJoinTask;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.TextRows;

/**
 * The records of delimited text: as lines one by one, or as rows of a block in bulk. Each cell
 * stays where it was read. A CSV library copies every cell, which alone took half as long as pandas
 * does for the whole file.
 */
final class CsvLines implements Iterator<Line> {
  /** Text that cannot be split at this separator, although it might be at another. */
  static final class MalformedException extends InputException {
    private static final long serialVersionUID = 1;

    /** Whether the cause seems to be a backslash before a quote. */
    final boolean isEscape;

    MalformedException(String message, boolean isEscape) {
      super(message);
      this.isEscape = isEscape;
    }
  }

  private static final int READ_CHARS = 1 << 14;
  private static final int CHUNK_CHARS = 1 << 17;
  private static final char BYTE_ORDER_MARK = '\ufeff';

  final char separator;
  private final Reader in;
  private final boolean mayBeCut;

  /** The open record's cells are added to this. */
  private CellBuffer cells = new CellBuffer();

  private CellBuffer spare = new CellBuffer();
  private @Nullable Line pending;

  /** The line on which the record starts. */
  private long line;

  /** Whether the record has characters that come from the wrong encoding. */
  private boolean isMisdecoded;

  // The characters that are yet to be split. A line feed always follows them, to end any loop.
  private int at;
  private int limit;

  private long nextLine = 1;
  private boolean followsReturn;
  private boolean ended;

  // Whether the record has a quote after a backslash, and whether its last quoted cell ends so.
  private boolean hasEscape;
  private boolean endedAtEscape;

  /**
   * A space as separator stands for any run of them. The text {@code mayBeCut} inside quotes if it
   * is only the start of a file.
   */
  CsvLines(InputStream in, boolean mayBeCut, char separator, Charset encoding) {
    this.in = new InputStreamReader(in, encoding);
    this.separator = separator;
    this.mayBeCut = mayBeCut;
  }

  /** The encoding that a file's byte-order mark names, or else the given one. */
  static Charset encoding(byte[] head, Charset given) {
    for (String name : List.of("UTF-8", "UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE")) {
      byte[] mark = String.valueOf(BYTE_ORDER_MARK).getBytes(Charset.forName(name));
      if (Arrays.equals(mark, Arrays.copyOf(head, mark.length))) {
        return Charset.forName(name);
      }
    }
    return given;
  }

  @Override
  public boolean hasNext() {
    if (pending == null && readRecord()) {
      pending = cells.line(line);
    }
    return pending != null;
  }

  @Override
  public Line next() {
    Line next = hasNext() ? pending : null;
    if (next == null) {
      throw new NoSuchElementException();
    }
    pending = null;
    return next;
  }

  /** Whether a line has been read that {@link #next} has yet to give. */
  boolean holdsLine() {
    return pending != null;
  }

  /**
   * Adds rows to a block, up to a line that needs a closer look: one that is empty, is not as wide
   * as the block, or starts as a header might. Another thread takes the cells of each chunk apart
   * while this one splits the next.
   *
   * @param suspects the {@link Line#outline} of the lines that may be no rows
   */
  void addPlainRows(TextRows block, int most, BooleanSupplier isReady, BitSet suspects) {
    int width = block.layout().width();
    Optional<ForkJoinTask<?>> moving = Optional.empty();
    for (int i = 0; i < most && pending == null && isReady.getAsBoolean() && readRecord(); i++) {
      int filled = cells.width();
      boolean fits = filled > 0 && filled <= width && cells.written() >= width;
      if (!fits || isMisdecoded || suspects.get(cells.outline())) {
        pending = cells.line(line);
      } else {
        cells.keepRow(width, line);
      }
      if (at > CHUNK_CHARS) {
        moving.ifPresent(ForkJoinTask::join);
        CellBuffer full = cells;
        moveTo(spare);
        spare = full;
        moving = Optional.of(ForkJoinTask.adapt(() -> full.moveTo(block)).fork());
      }
    }
    moving.ifPresent(ForkJoinTask::join);
    cells.moveTo(block);
  }

  /** Goes on from the start of a buffer that has no rows. It may be the same one. */
  private void moveTo(CellBuffer other) {
    char[] text = cells.text;
    other.text = other.text.length < text.length ? new char[text.length] : other.text;
    System.arraycopy(text, at, other.text, 0, limit - at + 1);
    limit -= at;
    at = 0;
    cells = other;
  }

  /** Reads the next line that is not empty, and no further. False at the end. */
  private boolean readRecord() {
    if (at > CHUNK_CHARS && !cells.hasRows()) {
      moveTo(cells);
    }
    cells.startRecord();
    // Joined files have byte-order marks in the middle.
    while (has(at) && (isLineEnd(cells.text[at]) || cells.text[at] == BYTE_ORDER_MARK)) {
      countLine(cells.text[at++]);
    }
    line = nextLine;
    followsReturn = false;
    isMisdecoded = false;
    hasEscape = false;
    endedAtEscape = false;
    if (at == limit) {
      return false;
    }
    do {
      readCell();
      if (cells.written() > Line.MAX_COLUMNS) {
        throw new InputException(
            "line " + line + ": more than the limit of " + Line.MAX_COLUMNS + " columns");
      }
    } while (at < limit && cells.text[at++] == separator);
    countLine(cells.text[at - 1]);
    return true;
  }

  /** Reads up to a separator, a line's end or the text's. */
  private void readCell() {
    int start = at;
    int end = start;
    char[] text = cells.text;
    int allBits = 0;
    for (char c = text[end];
        c != separator && (c > '"' || (c == ' ' && end > start));
        c = text[++end]) {
      allBits |= c;
    }
    at = end;
    if (end < limit
        && allBits < 128
        && endsCell(text[end])
        && (end == start || text[end - 1] != ' ')) {
      if (end > start || separator != ' ') {
        cells.add(start, end);
      }
    } else {
      readAwkwardCell(start);
    }
  }

  /** The rest of one that is padded, quoted or not ASCII, or at the end of what has been read. */
  private void readAwkwardCell(int start) {
    // Spaces may surround quotes, unless they could be separators.
    boolean isPadded = separator != ' ' && separator != '\t';
    boolean mayOpen = at == start;
    for (; has(at, start) && !endsCell(cells.text[at]); at++) {
      if (mayOpen && cells.text[at] == '"') {
        readQuoted(isPadded);
        return;
      }
      mayOpen &= isPadded && cells.text[at] <= ' ';
    }
    if (endedAtEscape && at > start && cells.text[at - 1] == '"') {
      throw malformed("a cell ends in a quote that it does not start with");
    }
    if (at > start || separator != ' ') {
      addStripped(start, at);
    }
  }

  /** Each doubled quote becomes one, so the cell's text moves left. */
  private void readQuoted(boolean isPadded) {
    int start = ++at;
    int end = start;
    boolean isClosed = false;
    while (!isClosed && has(at, start)) {
      char c = cells.text[at++];
      countLine(c);
      if (c == '"') {
        endedAtEscape = end > start && cells.text[end - 1] == '\\';
        hasEscape |= endedAtEscape;
        isClosed = !has(at) || cells.text[at] != '"';
        at += isClosed ? 0 : 1;
      }
      if (!isClosed) {
        cells.text[end++] = c;
      }
    }
    if (!isClosed && !mayBeCut) {
      throw malformed("a quote is opened and never closed; check the quotes, or give --separator");
    }
    for (; has(at, start) && !endsCell(cells.text[at]); at++) {
      if (!isPadded || cells.text[at] > ' ') {
        throw malformed("text follows a closing quote; check the quotes, or give --separator");
      }
    }
    addStripped(start, end);
  }

  private void addStripped(int start, int end) {
    char[] text = cells.text;
    int first = end;
    int last = end;
    for (int i = start; i < end; i++) {
      char c = text[i];
      if (c == '\u00a0') {
        text[i] = ' ';
      } else if ((c > ' ' && c < 128) || !Character.isWhitespace(c)) {
        isMisdecoded |= c == 0 || c == '\ufffd';
        first = Math.min(first, i);
        last = i + 1;
      }
    }
    cells.add(first, last);
  }

  private boolean endsCell(char c) {
    return c == separator || isLineEnd(c);
  }

  private static boolean isLineEnd(char c) {
    return c == '\n' || c == '\r';
  }

  private void countLine(char c) {
    nextLine += c == '\r' || (c == '\n' && !followsReturn) ? 1 : 0;
    followsReturn = c == '\r';
  }

  /** Whether there is a character at an index, in a cell that starts at another. */
  private boolean has(int index, int cellStart) {
    if (index - cellStart > Line.MAX_CELL_LENGTH) {
      String limited = "a cell passes the limit of " + Line.MAX_CELL_LENGTH + " characters";
      throw malformed(limited + "; is a quote left open?");
    }
    return has(index);
  }

  private boolean has(int index) {
    return index < limit || readMore();
  }

  private boolean readMore() {
    if (cells.text.length - limit < cells.text.length / 8) {
      cells.text = Arrays.copyOf(cells.text, Math.multiplyExact(2, cells.text.length));
    }
    int room = Math.min(READ_CHARS, cells.text.length - limit - 1);
    int read = ended ? -1 : Uncheck.getAsInt(() -> in.read(cells.text, limit, room));
    ended = read < 0;
    limit += Math.max(0, read);
    cells.text[limit] = '\n';
    return !ended;
  }

  private MalformedException malformed(String problem) {
    String escape =
        "a quote in a cell is written as \\\", as Spark and R do by default, where CSV has \"\"; from Spark, write with option(\"escape\", \"\\\"\"), or write Parquet";
    return new MalformedException(
        "line " + line + ": " + (hasEscape ? escape : problem), hasEscape);
  }
}
