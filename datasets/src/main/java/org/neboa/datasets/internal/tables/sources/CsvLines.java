package org.neboa.datasets.internal.tables.sources;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.ForkJoinTask;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.commons.io.ByteOrderMark;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.TextRows;

/** The records of delimited text: as lines one by one, or as rows of a block in bulk. */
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

  private static final int CHUNK_CHARS = 1 << 17;

  private final CsvScanner scanner;
  private CellBuffer spare = new CellBuffer();
  private @Nullable Line pending;

  /**
   * A space as separator stands for any run of them.
   *
   * @param mayBeCut whether this is only the start of a file, which may end inside quotes
   */
  CsvLines(InputStream in, boolean mayBeCut, char separator, Charset encoding) {
    scanner = new CsvScanner(new InputStreamReader(in, encoding), separator, mayBeCut);
  }

  /** The encoding that a file's byte-order mark names, or else the given one. */
  static Charset encoding(byte[] head, Charset given) {
    return Stream.of(
            ByteOrderMark.UTF_8,
            ByteOrderMark.UTF_32LE,
            ByteOrderMark.UTF_32BE,
            ByteOrderMark.UTF_16LE,
            ByteOrderMark.UTF_16BE)
        .filter(mark -> Arrays.equals(mark.getBytes(), Arrays.copyOf(head, mark.length())))
        .findFirst()
        .map(mark -> Charset.forName(mark.getCharsetName()))
        .orElse(given);
  }

  @Override
  public boolean hasNext() {
    if (pending == null && readRecord()) {
      pending = scanner.cells.line(scanner.line);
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
      CellBuffer cells = scanner.cells;
      int filled = cells.width();
      if (filled == 0
          || filled > width
          || cells.written() < width
          || scanner.isMisdecoded
          || suspects.get(cells.outline())) {
        pending = cells.line(scanner.line);
      } else {
        cells.keepRow(width, scanner.line);
      }
      if (scanner.position() > CHUNK_CHARS) {
        moving.ifPresent(ForkJoinTask::join);
        scanner.moveTo(spare);
        spare = cells;
        moving = Optional.of(ForkJoinTask.adapt(() -> cells.moveTo(block)).fork());
      }
    }
    moving.ifPresent(ForkJoinTask::join);
    scanner.cells.moveTo(block);
  }

  private boolean readRecord() {
    if (scanner.position() > CHUNK_CHARS && !scanner.cells.hasRows()) {
      scanner.moveTo(scanner.cells);
    }
    try {
      return scanner.next();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
