package org.neboa.datasets.internal.tables.sources;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.apache.commons.lang3.stream.Streams;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.BatchSource;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.SourceLayout;
import org.neboa.datasets.internal.tables.cells.TextRows;
import org.neboa.datasets.internal.tables.csv.CsvLines;
import org.neboa.datasets.internal.tables.detect.EmptyRows;
import org.neboa.datasets.internal.tables.detect.HeaderLines;
import org.neboa.datasets.internal.tables.detect.RepeatedHeaders;

/** Rows whose header, if they have one, must be told from them: text or a sheet. */
final class HeadedRows implements BatchSource {
  /**
   * A file's lines, with its empty ones, titles and header.
   *
   * @param isReady false if the next line has yet to arrive
   * @param word what a message calls a line
   */
  record Lines(Iterator<Line> all, BooleanSupplier isReady, char separator, String word) {}

  final HeaderLines top;
  private final Lines lines;
  private final Consumer<String> notes;
  private final SourceLayout layout;
  private final EmptyRows emptyRows = new EmptyRows();
  private final RepeatedHeaders repeats;
  private final BitSet suspects;
  private final Queue<Line> nextRows = new ArrayDeque<>();
  private final long firstRowLine;
  private long lastRowLine;

  /** Reads the top of the file. */
  HeadedRows(
      Lines lines, Optional<Boolean> hasHeader, Optional<Schema> model, Consumer<String> notes) {
    this.lines = lines;
    this.notes = notes;
    Iterator<Line> filled = Streams.of(lines.all).filter(emptyRows::isRow).iterator();
    top =
        HeaderLines.read(
            filled, lines.isReady, hasHeader, model.map(Schema::names).orElse(List.of()), notes);
    LongFunction<String> places = number -> lines.word + " " + number;
    layout =
        new SourceLayout(
            top.names(), top.unnamed(), places, lines.separator, false, false, Map.of());
    firstRowLine = top.firstRows().get(0).number();
    repeats = new RepeatedHeaders(top, model);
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
      if (nextRows.isEmpty() && lines.all instanceof CsvLines text) {
        text.addPlainRows(into, most - (into.size() - first), lines.isReady, suspects);
      }
      lastRowLine = into.line(into.size() - 1);
      emptyRows.countUpTo(lastRowLine, layout.names().width(), firstRowLine, false);
    }
    if (into.size() == first) {
      emptyRows.countUpTo(lastRowLine, layout.names().width(), firstRowLine, true);
      emptyRows.report(notes);
      repeats.report(notes);
    }
    return into.size() > first;
  }

  @Override
  public boolean isReady() {
    while (nextRows.isEmpty()) {
      if (!isLineReady()) {
        return false;
      }
      if (!takeLine()) {
        break;
      }
    }
    return true;
  }

  private boolean isLineReady() {
    return (lines.all instanceof CsvLines text && text.holdsLine()) || lines.isReady.getAsBoolean();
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
    int width = layout.width();
    if (line.width() > width || line.writtenWidth() < width) {
      String found =
          Messages.count(line.width() > width ? line.width() : line.writtenWidth(), "cell");
      throw new InputException(
          "%s: %s, but %s has %s; every row needs a cell for each column"
              .formatted(
                  layout.places().apply(line.number()),
                  found,
                  layout.names().named() ? "the header" : layout.places().apply(firstRowLine),
                  width));
    }
    return line;
  }
}
