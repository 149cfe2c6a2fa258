package org.neboa.datasets.internal.tables.sources;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.RowSource;
import org.neboa.datasets.internal.tables.detect.EmptyRows;
import org.neboa.datasets.internal.tables.detect.HeaderLines;
import org.neboa.datasets.internal.tables.detect.RepeatedHeaders;

/** Rows whose header, if they have one, must be told from them: text, a sheet or an array. */
final class HeadedRows implements RowSource {
  /**
   * A file's lines, with its empty ones, titles and header.
   *
   * @param isReady false if the next line has yet to arrive
   * @param word what a message calls a line
   */
  record Lines(
      Iterator<Line> all,
      BooleanSupplier isReady,
      char separator,
      String word,
      boolean hasDecimalPoints) {}

  private final Lines lines;
  private final Consumer<String> notes;
  private final HeaderLines top;
  private final EmptyRows emptyRows = new EmptyRows();
  private final RepeatedHeaders repeats;
  private final Queue<Line> nextRows = new ArrayDeque<>();
  private final long firstRowLine;
  private long lastRowLine;

  /** Reads the top of the file. */
  HeadedRows(
      Lines lines, Optional<Boolean> hasHeader, Optional<Schema> model, Consumer<String> notes) {
    this.lines = lines;
    this.notes = notes;
    Iterator<Line> filled =
        StreamSupport.stream(
                Spliterators.spliteratorUnknownSize(lines.all, Spliterator.ORDERED), false)
            .filter(emptyRows::isRow)
            .iterator();
    top =
        HeaderLines.read(
            filled, lines.isReady, hasHeader, model.map(Schema::names).orElse(List.of()), notes);
    firstRowLine = top.firstRows().get(0).number();
    repeats = new RepeatedHeaders(top, model);
    top.firstRows().stream().filter(repeats::isRow).forEach(nextRows::add);
    if (!hasRow()) {
      throw HeaderLines.noRows(top.header().orElseThrow());
    }
  }

  void refusePossibleDecimalCommas() {
    top.refusePossibleDecimalCommas();
  }

  @Override
  public Schema names() {
    return top.names();
  }

  @Override
  public @Nullable Line next() {
    boolean isLast = !hasRow();
    Line line = isLast ? null : checked(nextRows.remove());
    lastRowLine = line == null ? lastRowLine : line.number();
    emptyRows.countUpTo(lastRowLine, names().width(), firstRowLine, isLast);
    if (isLast) {
      emptyRows.report(notes);
      repeats.report(notes);
    }
    return line;
  }

  @Override
  public boolean isReady() {
    while (nextRows.isEmpty()) {
      if (!lines.isReady.getAsBoolean()) {
        return false;
      }
      if (!takeLine()) {
        break;
      }
    }
    return true;
  }

  @Override
  public int unnamed() {
    return top.unnamed();
  }

  @Override
  public String place(long number) {
    return lines.word + " " + number;
  }

  @Override
  public char separator() {
    return lines.separator;
  }

  @Override
  public boolean hasDecimalPoints() {
    return lines.hasDecimalPoints;
  }

  private boolean hasRow() {
    boolean more = true;
    while (nextRows.isEmpty() && more) {
      more = takeLine();
    }
    return more;
  }

  /** False at the end of the file. */
  private boolean takeLine() {
    if (!lines.all.hasNext()) {
      return false;
    }
    Line line = lines.all.next();
    if (emptyRows.isRow(line) && repeats.isRow(line)) {
      nextRows.add(line);
    }
    return true;
  }

  private Line checked(Line line) {
    int width = unnamed() + names().width();
    if (line.width() > width || line.writtenWidth() < width) {
      String found =
          Messages.count(line.width() > width ? line.width() : line.writtenWidth(), "cell");
      throw new InputException(
          "%s: %s, but %s has %s; every row needs a cell for each column"
              .formatted(
                  place(line.number()),
                  found,
                  names().named() ? "the header" : place(firstRowLine),
                  width));
    }
    return line;
  }
}
