package org.neboa.datasets.internal.tables.sources;

import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import org.neboa.api.InputException;
import org.neboa.datasets.internal.tables.cells.Line;

/**
 * Splits delimited text into records, and leaves each cell where it was read. A CSV library copies
 * every cell, which alone took half as long as pandas does for the whole file.
 */
final class CsvScanner {
  private static final int READ_CHARS = 1 << 14;
  private static final char BYTE_ORDER_MARK = '\ufeff';

  /** The open record's cells are added to this. */
  CellBuffer cells = new CellBuffer();

  /** The line on which the record starts. */
  long line;

  /** Whether the record has characters that come from the wrong encoding. */
  boolean isMisdecoded;

  private final Reader in;
  private final char separator;
  private final boolean mayBeCut;

  /** The characters that are yet to be split. A line feed always follows them, to end any loop. */
  private int at;

  private int limit;
  private long nextLine = 1;
  private boolean followsReturn;
  private boolean ended;

  /**
   * Whether the record has a quote after a backslash, and whether that ended its last quoted cell.
   */
  private boolean hasEscape;

  private boolean endedAtEscape;

  CsvScanner(Reader in, char separator, boolean mayBeCut) {
    this.in = in;
    this.separator = separator;
    this.mayBeCut = mayBeCut;
  }

  /** How many characters of the buffer have been split. */
  int position() {
    return at;
  }

  /** Goes on from the start of a buffer that has no rows. It may be the same one. */
  void moveTo(CellBuffer other) {
    char[] text = cells.text;
    other.text = other.text.length < text.length ? new char[text.length] : other.text;
    System.arraycopy(text, at, other.text, 0, limit - at + 1);
    limit -= at;
    at = 0;
    cells = other;
  }

  /** Reads the next line that is not empty, and no further. False at the end. */
  boolean next() throws IOException {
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
  private void readCell() throws IOException {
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

  /**
   * The rest of one with padding, quotes or other than ASCII, or at the end of what has been read.
   */
  private void readAwkwardCell(int start) throws IOException {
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
  private void readQuoted(boolean isPadded) throws IOException {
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
  private boolean has(int index, int cellStart) throws IOException {
    if (index - cellStart > Line.MAX_CELL_LENGTH) {
      throw malformed(
          "a cell passes the limit of "
              + Line.MAX_CELL_LENGTH
              + " characters; is a quote left open?");
    }
    return has(index);
  }

  private boolean has(int index) throws IOException {
    return index < limit || readMore();
  }

  private boolean readMore() throws IOException {
    if (cells.text.length - limit < cells.text.length / 8) {
      cells.text = Arrays.copyOf(cells.text, Math.multiplyExact(2, cells.text.length));
    }
    int read =
        ended
            ? -1
            : in.read(cells.text, limit, Math.min(READ_CHARS, cells.text.length - limit - 1));
    ended = read < 0;
    limit += Math.max(0, read);
    cells.text[limit] = '\n';
    return !ended;
  }

  private CsvLines.MalformedException malformed(String problem) {
    String escape =
        "a quote in a cell is written as \\\", as Spark and R do by default, where CSV has \"\";"
            + " from Spark, write with option(\"escape\", \"\\\"\"), or write Parquet";
    return new CsvLines.MalformedException(
        "line " + line + ": " + (hasEscape ? escape : problem), hasEscape);
  }
}
