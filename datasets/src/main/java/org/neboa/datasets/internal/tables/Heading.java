package org.neboa.datasets.internal.tables;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.internal.Spelling;

/**
 * What stands above a table's rows.
 *
 * @param skipped how many columns at the left are not data
 * @param firstRow the first line of data
 */
record Heading(Schema schema, int skipped, Line firstRow) {
  private static final int MOST_TITLE_LINES = 20;

  /** Reads titles and the header, up to and including the first row. */
  static Heading read(Iterator<Line> lines, Optional<Boolean> header, Consumer<String> notes) {
    if (!lines.hasNext()) {
      throw new InputException("the file is empty; it needs rows of 0s and 1s");
    }
    List<Line> above = new ArrayList<>();
    Line line = decoded(lines.next());
    while (header.orElse(true)
        && above.size() <= MOST_TITLE_LINES
        && isAbove(line, above, header.isPresent())) {
      above.add(line);
      if (!lines.hasNext()) {
        throw new InputException(
            "no row of 0s and 1s was found; the last line is "
                + Spelling.quoted(String.join(",", line.cells())));
      }
      line = decoded(lines.next());
    }
    Line firstRow = line;
    int margin = (int) firstRow.cells().stream().takeWhile(String::isEmpty).count();
    boolean named =
        !above.isEmpty() && (header.isPresent() || !isTitle(above.get(above.size() - 1), firstRow));
    for (Line title : above.subList(0, above.size() - (named ? 1 : 0))) {
      if (!isTitle(title, firstRow)) {
        throw above
            .get(above.indexOf(title) + 1)
            .fault(
                "text where a row of 0s and 1s should follow the header of line " + title.number());
      }
      notes.accept("Skipped line " + title.number() + " as a title.");
    }
    return named
        ? under(above.get(above.size() - 1), margin, firstRow, notes)
        : new Heading(Schema.binary(firstRow.width()), 0, firstRow);
  }

  private static Heading under(Line header, int margin, Line firstRow, Consumer<String> notes) {
    List<String> names = new ArrayList<>(header.cells());
    // NumPy writes its header as a comment.
    if (names.get(0).equals("#") && names.size() > firstRow.width()) {
      names.remove(0);
    }
    names.set(0, names.get(0).replaceFirst("^# ", ""));
    int skipped = (int) names.stream().takeWhile(String::isEmpty).count();
    if (skipped > margin) {
      notes.accept("Took column " + skipped + ", which has no name, as row labels.");
    }
    int unnamed = Math.max(names.lastIndexOf(""), margin + 1 < skipped ? margin : -1);
    if (unnamed >= skipped || skipped > margin + 1) {
      throw header.fault("column " + (unnamed + 1) + " has no name; give it one or remove it");
    }
    try {
      return new Heading(
          Schema.binary(names.stream().skip(skipped).map(Cells::restored).toList()),
          skipped,
          firstRow);
    } catch (InputException duplicate) {
      throw duplicate.at("line " + header.number());
    }
  }

  private static boolean isAbove(Line line, List<Line> above, boolean headerPromised) {
    boolean headerSeen =
        above.stream().anyMatch(earlier -> earlier.filled() > 1 && !isComment(earlier));
    if (headerPromised && above.isEmpty()) {
      return true;
    }
    boolean words =
        line.cells().stream().noneMatch(Cells::isValue)
            && !line.cells().stream().allMatch(Cells::isBlank);
    return words || isComment(line) || (!headerSeen && isColumnNumbers(line));
  }

  private static boolean isTitle(Line line, Line firstRow) {
    boolean fits =
        line.width() == firstRow.width()
            || (line.cells().get(0).equals("#") && line.width() == firstRow.width() + 1);
    return !fits && (isComment(line) || line.filled() == 1);
  }

  private static boolean isComment(Line line) {
    return line.cells().get(0).startsWith("#") && !line.cells().get(0).matches("#[A-Z/0]+[!?]?");
  }

  /** The header that pandas gives to unnamed columns: 0, 1, 2... */
  private static boolean isColumnNumbers(Line line) {
    int first = line.cells().get(0).isEmpty() ? 1 : 0;
    return line.width() >= 3
        && IntStream.range(first, line.width())
            .allMatch(i -> line.cells().get(i).equals(Integer.toString(i - first)));
  }

  private static Line decoded(Line line) {
    if (line.cells().stream()
        .anyMatch(cell -> cell.indexOf('\ufffd') >= 0 || cell.indexOf(0) >= 0)) {
      throw line.fault(
          "this is not text in the expected encoding; save it as UTF-8 CSV, or give --encoding (such as windows-1252)");
    }
    return line;
  }
}
