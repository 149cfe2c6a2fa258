package org.neboa.datasets.internal.tables.sources;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.datasets.internal.tables.cells.BatchSource;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.Line;

/**
 * The lines above a table's rows: any titles, and then a header if there is one.
 *
 * @param names the data's columns, whose types mean nothing yet
 * @param unnamed how many columns to their left are not data
 * @param firstRows the rows that were read while looking for the header
 */
record HeaderLines(
    List<Line> titles, Optional<Line> header, Schema names, int unnamed, List<Line> firstRows) {

  private static final int LOOKAHEAD = 100;
  private static final Pattern DECIMAL_COMMA = Pattern.compile("[+-]?\\d+(,\\d+([eE][+-]?\\d+)?)?");

  /** Reads the top of a file. If the next line has yet to arrive, those before it must do. */
  static HeaderLines read(Iterator<Line> lines, BooleanSupplier isReady, Sources sources) {
    Optional<Boolean> hasHeader = sources.format().header();
    List<String> modelNames = sources.model().map(Schema::names).orElse(List.of());
    Consumer<String> notes = sources.notes();
    List<Line> top = new ArrayList<>();
    while (top.size() < LOOKAHEAD && (top.isEmpty() || isReady.getAsBoolean()) && lines.hasNext()) {
      Line line = lines.next();
      if (line.cells().stream().anyMatch(Cells::isMisdecoded)) {
        throw line.error(Cells.MISDECODED);
      }
      top.add(line);
    }
    if (top.isEmpty()) {
      throw new BatchSource.EmptyException("the file is empty");
    }
    List<Line> titles = new ArrayList<>();
    while (hasHeader.orElse(true) && startsWithTitle(top)) {
      notes.accept("Skipped line " + top.get(0).number() + " as a title.");
      titles.add(top.remove(0));
    }
    Line first = top.get(0);
    List<Line> below = top.subList(1, top.size());
    if (hasHeader.orElseGet(
        () -> isComment(first) || new HeaderDetector(first, below).isHeader(modelNames))) {
      return withHeader(
          titles, first, below.isEmpty() && lines.hasNext() ? List.of(lines.next()) : below, notes);
    }
    // Empty cells that end every line are blanks if a model needs them, else stray separators.
    int filled = maxWidth(top.stream().filter(line -> line.writtenWidth() == first.writtenWidth()));
    int width = modelNames.size() == first.writtenWidth() ? modelNames.size() : filled;
    return new HeaderLines(titles, Optional.empty(), Schema.binary(width), 0, top);
  }

  /** A word above lines such as {@code 1,5} may be a title, or the name of a single column. */
  void refusePossibleDecimalCommas() {
    Stream<String> rows = firstRows.stream().map(line -> String.join(",", line.cells()));
    if (header.isEmpty() && !titles.isEmpty() && rows.allMatch(DECIMAL_COMMA.asMatchPredicate())) {
      Line title = titles.get(titles.size() - 1);
      throw title.error(
          "this may name one column with decimal commas, or be a title over two columns; give --separator ';' or --separator ,");
    }
  }

  static InputException noRows(Line header) {
    return new BatchSource.EmptyException(
        "line %s: a header, but no row under it; if this line is a row, give --header no"
            .formatted(header.number()));
  }

  private static HeaderLines withHeader(
      List<Line> titles, Line header, List<Line> rows, Consumer<String> notes) {
    if (rows.isEmpty()) {
      throw noRows(header);
    }
    List<String> names = withGroups(header, titles);
    // NumPy writes its header as a comment.
    if (names.get(0).equals("#") && names.size() > maxWidth(rows.stream())) {
      names.remove(0);
    }
    names.set(0, names.get(0).replaceFirst("^# ", ""));
    int unnamed = leadingEmpty(names);
    int empty = rows.stream().mapToInt(row -> leadingEmpty(row.cells())).min().orElseThrow();
    if (names.lastIndexOf("") >= unnamed || unnamed > empty + 1) {
      throw header.error(
          "column %s has no name, as when the header has merged cells; give each column one name"
              .formatted(names.lastIndexOf("") + 1));
    }
    if (unnamed > empty) {
      notes.accept("Took column " + unnamed + ", which has no name, as row labels.");
    }
    try {
      Schema schema = Schema.binary(names.stream().skip(unnamed).map(Cells::toLabel).toList());
      return new HeaderLines(titles, Optional.of(header), schema, unnamed, rows);
    } catch (InputException duplicate) {
      throw duplicate.at("line " + header.number());
    }
  }

  /**
   * Under a line of merged cells, a column with no name of its own takes the one above it, and a
   * name that comes twice follows its group's.
   */
  private static List<String> withGroups(Line header, List<Line> titles) {
    Line above = titles.isEmpty() ? header : titles.get(titles.size() - 1);
    boolean isAdjacent = above.number() == header.number() - 1;
    if (!isAdjacent || above.filledCells() < 2 || !isWords(above) || isComment(above)) {
      return new ArrayList<>(header.cells());
    }
    List<String> names = new ArrayList<>();
    String group = "";
    for (int i = 0; i < Math.max(header.width(), above.width()); i++) {
      String own = header.cell(i);
      group = above.cell(i).isEmpty() ? group : above.cell(i);
      boolean repeats = Collections.frequency(header.cells(), own) > 1;
      names.add(own.isEmpty() ? above.cell(i) : repeats ? (group + " " + own).strip() : own);
    }
    return names;
  }

  /** Whether a line that leaves columns unnamed has the rest of a header under it. */
  private static boolean isUpperHeader(List<Line> top, int width) {
    Line line = top.get(0);
    Line next = top.get(1);
    return isWords(line)
        && isWords(next)
        && IntStream.range(leadingEmpty(line.cells()), width)
            .anyMatch(i -> line.cell(i).isEmpty() && !next.cell(i).isEmpty())
        && new HeaderDetector(next, top.subList(2, top.size())).wordsOverNumbers() > 0;
  }

  /** A title is text that cannot be the header of what follows. */
  private static boolean startsWithTitle(List<Line> top) {
    Line line = top.get(0);
    if (top.size() == 1 || !(isWords(line) || isComment(line) || isCaption(line, top.get(1)))) {
      return false;
    }
    Line next = top.get(1);
    int width = maxWidth(top.stream().skip(1));
    if (isComment(line)) {
      int names = line.width() - (line.cell(0).equals("#") ? 1 : 0);
      return isWords(next) || isComment(next) || (names != width && line.width() != width);
    }
    boolean isNarrower = next.filledCells() > line.filledCells() && next.width() > line.width();
    return line.filledCells() == 1
        ? top.stream().anyMatch(other -> other.filledCells() > 1) && line.width() < width
        : isUpperHeader(top, width) || (isWords(next) && isNarrower);
  }

  /** A line such as {@code Exported,2024}, at most half as wide as the line of words under it. */
  private static boolean isCaption(Line line, Line next) {
    boolean isNarrow = 2 * line.filledCells() <= next.filledCells();
    return isNarrow && line.cells().stream().anyMatch(Cells::isWord) && isWords(next);
  }

  private static boolean isWords(Line line) {
    return line.cells().stream().noneMatch(Cells::isNumber)
        && !line.cells().stream().allMatch(Cells::isBlank);
  }

  private static boolean isComment(Line line) {
    return line.cell(0).equals("#") || line.cell(0).startsWith("# ");
  }

  private static int maxWidth(Stream<Line> lines) {
    return lines.mapToInt(Line::width).max().orElseThrow();
  }

  private static int leadingEmpty(List<String> cells) {
    return (int) cells.stream().takeWhile(String::isEmpty).count();
  }
}
