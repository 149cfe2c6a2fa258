package org.neboa.datasets.internal.tables;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.neboa.api.InputException;
import org.neboa.api.Schema;

/**
 * What stands above a table's rows: titles, then perhaps a header.
 *
 * @param skipped how many columns at the left are not data
 * @param firstRows the lines of data that were read while looking
 * @param titles the lines that were skipped
 * @param header the line that names the columns
 */
record Heading(
    Schema schema, int skipped, List<Line> firstRows, List<Line> titles, Optional<Line> header) {
  static final String NO_ROWS =
      "a header, but no row under it; if this line is a row, give --header no";

  private static final int LOOKAHEAD = 100;

  /** Reads the top of a file, which may be for a model with these columns. */
  static Heading read(
      Iterator<Line> lines,
      Optional<Boolean> header,
      List<String> modelNames,
      Consumer<String> notes) {
    List<Line> top = new ArrayList<>();
    while (top.size() < LOOKAHEAD && lines.hasNext()) {
      top.add(decoded(lines.next()));
    }
    if (top.isEmpty()) {
      throw new InputException("the file is empty");
    }
    List<Line> titles = new ArrayList<>();
    while (header.orElse(true) && startsWithTitle(top)) {
      notes.accept("Skipped line " + top.get(0).number() + " as a title.");
      titles.add(top.remove(0));
    }
    Line first = top.get(0);
    List<Line> below = top.subList(1, top.size());
    if (!header.orElseGet(
        () -> isComment(first) || new HeaderEvidence(first, below).isHeader(modelNames))) {
      // Empty cells that end every line are blanks if a model needs them, else stray separators.
      int filled = widest(top.stream().filter(line -> line.written() == first.written()));
      int width =
          modelNames.size() > filled && modelNames.size() == first.written()
              ? modelNames.size()
              : filled;
      return new Heading(Schema.binary(width), 0, top, titles, Optional.empty());
    }
    if (below.isEmpty()) {
      throw first.fault(NO_ROWS);
    }
    return under(titles, first, below, notes);
  }

  /**
   * One name over pairs of digits may be a title over two columns, or one column of decimal commas.
   */
  void refuseSplitDecimals() {
    if (header.isEmpty()
        && !titles.isEmpty()
        && firstRows.stream()
            .allMatch(
                line ->
                    String.join(",", line.cells()).matches("[+-]?\\d+(,\\d+([eE][+-]?\\d+)?)?"))) {
      throw titles
          .get(titles.size() - 1)
          .fault(
              "this may name one column with decimal commas, or be a title over two columns; give --separator ';' or --separator ,");
    }
  }

  private static Heading under(
      List<Line> titles, Line header, List<Line> rows, Consumer<String> notes) {
    List<String> names = new ArrayList<>(header.cells());
    // NumPy writes its header as a comment.
    if (names.get(0).equals("#") && names.size() > widest(rows.stream())) {
      names.remove(0);
    }
    names.set(0, names.get(0).replaceFirst("^# ", ""));
    int skipped = margin(names);
    int unused = rows.stream().mapToInt(row -> margin(row.cells())).min().orElseThrow();
    if (names.lastIndexOf("") >= skipped || skipped > unused + 1) {
      throw header.fault(
          "column " + (names.lastIndexOf("") + 1) + " has no name; give it one or remove it");
    }
    if (skipped > unused) {
      notes.accept("Took column " + skipped + ", which has no name, as row labels.");
    }
    try {
      return new Heading(
          Schema.binary(names.stream().skip(skipped).map(Cells::restored).toList()),
          skipped,
          rows,
          titles,
          Optional.of(header));
    } catch (InputException duplicate) {
      throw duplicate.at("line " + header.number());
    }
  }

  /** A title is text that cannot be the header of what follows. */
  private static boolean startsWithTitle(List<Line> top) {
    Line line = top.get(0);
    if (top.size() == 1 || !(isWords(line) || isComment(line) || isCaption(line, top.get(1)))) {
      return false;
    }
    Line next = top.get(1);
    int width = widest(top.stream().skip(1));
    if (isComment(line)) {
      int names = line.width() - (line.cells().get(0).equals("#") ? 1 : 0);
      return isWords(next) || isComment(next) || (names != width && line.width() != width);
    }
    return line.filled() == 1
        ? top.stream().anyMatch(other -> other.filled() > 1) && line.width() < width
        : isWords(next) && next.filled() > line.filled() && next.width() > line.width();
  }

  /** A line such as {@code Exported,2024}, which is shorter than the words under it. */
  private static boolean isCaption(Line line, Line next) {
    return line.cells().stream().anyMatch(Cells::isWord)
        && isWords(next)
        && 2 * line.filled() <= next.filled();
  }

  private static boolean isWords(Line line) {
    return line.cells().stream().noneMatch(Cells::isNumber)
        && !line.cells().stream().allMatch(Cells::isBlank);
  }

  private static boolean isComment(Line line) {
    return line.cells().get(0).equals("#") || line.cells().get(0).startsWith("# ");
  }

  private static int widest(Stream<Line> lines) {
    return lines.mapToInt(Line::width).max().orElseThrow();
  }

  private static int margin(List<String> cells) {
    return (int) cells.stream().takeWhile(String::isEmpty).count();
  }

  private static Line decoded(Line line) {
    if (line.cells().stream().anyMatch(Line::isUndecoded)) {
      throw line.fault(Line.UNDECODED);
    }
    return line;
  }
}
