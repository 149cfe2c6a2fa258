package org.neboa.datasets.internal.tables.sources;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.commons.lang3.stream.Streams;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.BatchSource;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.SourceLayout;
import org.neboa.datasets.internal.tables.cells.TextRows;

/** Rows whose header, if they have one, must be told from them: text or a sheet. */
final class HeadedRows implements BatchSource {
  final HeaderLines top;
  private final Iterator<Line> lines;
  private final BooleanSupplier hasArrived;
  private final Consumer<String> notes;
  private final SourceLayout layout;
  private final List<Line> emptyLines = new ArrayList<>();
  private final RepeatedHeaders repeats;
  private final BitSet suspects;
  private final Queue<Line> nextRows = new ArrayDeque<>();
  private final long firstRowLine;
  private long lastRowLine;
  private long emptyRows;
  private long firstEmptyRow;

  /** Reads the top of a file. {@code hasArrived} is false while a pipe lacks the next line. */
  HeadedRows(Iterator<Line> lines, BooleanSupplier hasArrived, Sources sources) {
    this.lines = lines;
    this.hasArrived = hasArrived;
    notes = sources.notes();
    top =
        HeaderLines.read(Streams.of(lines).filter(this::isFilled).iterator(), hasArrived, sources);
    String word = lines instanceof CsvLines ? "line " : "row ";
    char separator = lines instanceof CsvLines text ? text.separator : ',';
    layout =
        new SourceLayout(
            top.names(), top.unnamed(), n -> word + n, separator, false, false, Map.of());
    firstRowLine = top.firstRows().get(0).number();
    repeats = new RepeatedHeaders(top, sources.model());
    suspects = repeats.suspects();
    top.firstRows().stream().filter(repeats::isRow).forEach(nextRows::add);
    if (!hasRow()) {
      throw HeaderLines.noRows(top.header().orElseThrow());
    }
  }

  @Override
  public SourceLayout layout() {
    return layout;
  }

  @Override
  public boolean read(TextRows into, int most) {
    int first = into.size();
    while (into.size() - first < most && (into.size() == first || isReady()) && hasRow()) {
      into.add(checked(nextRows.remove()));
      if (nextRows.isEmpty() && lines instanceof CsvLines text) {
        text.addPlainRows(into, most - (into.size() - first), hasArrived, suspects);
      }
      lastRowLine = into.line(into.size() - 1);
      countEmptyRows(false);
    }
    if (into.size() == first) {
      countEmptyRows(true);
      if (emptyRows > 0) {
        notes.accept(
            "Skipped %s, from line %s; a row of blanks needs a ? in it."
                .formatted(Messages.count(emptyRows, "empty row"), firstEmptyRow));
      }
      repeats.report(notes);
    }
    return into.size() > first;
  }

  @Override
  public boolean isReady() {
    while (nextRows.isEmpty()) {
      if (!(lines instanceof CsvLines text && text.holdsLine()) && !hasArrived.getAsBoolean()) {
        return false;
      }
      if (!takeLine()) {
        break;
      }
    }
    return true;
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
    Line line = lines.hasNext() ? lines.next() : null;
    if (line != null && isFilled(line) && repeats.isRow(line)) {
      nextRows.add(line);
    }
    return line != null;
  }

  private boolean isFilled(Line line) {
    if (line.width() == 0) {
      emptyLines.add(line);
    }
    return line.width() > 0;
  }

  /**
   * Counts the lines of nothing but separators, which may have been meant as rows of blanks. In a
   * table of one column any empty line between two rows counts, since a blank cell looks the same.
   */
  private void countEmptyRows(boolean isLast) {
    for (Line line : emptyLines) {
      boolean isBetween = line.number() < lastRowLine;
      boolean counts =
          line.writtenWidth() > 1 ? isBetween || isLast : isBetween && layout.names().width() == 1;
      if (counts && line.number() > firstRowLine) {
        firstEmptyRow = emptyRows++ == 0 ? line.number() : firstEmptyRow;
      }
    }
    emptyLines.removeIf(line -> line.number() < lastRowLine);
  }

  private Line checked(Line line) {
    int width = layout.width();
    if (line.width() > width || line.writtenWidth() < width) {
      String found =
          Messages.count(line.width() > width ? line.width() : line.writtenWidth(), "cell");
      String first = layout.names().named() ? "the header" : layout.places().apply(firstRowLine);
      throw new InputException(
          "%s: %s, but %s has %s; every row needs a cell for each column"
              .formatted(layout.places().apply(line.number()), found, first, width));
    }
    return line;
  }
}
