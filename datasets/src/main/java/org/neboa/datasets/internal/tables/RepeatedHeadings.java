package org.neboa.datasets.internal.tables;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.neboa.api.Schema;
import org.neboa.api.internal.Messages;

/** Passes over the headers and titles that stand among the rows where parts were joined. */
final class RepeatedHeadings {
  private final Optional<Line> header;
  private final Set<List<String>> titles;
  private final Set<String> names;
  private final boolean mayBeRow;
  private long count;
  private long first;

  RepeatedHeadings(Heading heading, Optional<Schema> model) {
    header = heading.header();
    titles = heading.titles().stream().map(Line::cells).collect(Collectors.toSet());
    names = Set.copyOf(header.map(RepeatedHeadings::folded).orElse(List.of()));
    mayBeRow =
        header.isPresent()
            && (new HeaderEvidence(header.get(), heading.firstRows()).mayAlsoBeRow()
                || model.filter(RepeatedHeadings::hasItsNamesAsLabels).isPresent());
  }

  /** False for a line that repeats the heading, which is counted. */
  boolean isRow(Line line) {
    if (header.isEmpty()) {
      return true;
    }
    if (isHeader(line, header.get())) {
      first = count++ == 0 ? line.number() : first;
      return mayBeRow;
    }
    return titles.isEmpty() || !titles.contains(line.cells());
  }

  Optional<String> note() {
    String lines = Messages.count(count, "repeat") + " of the header, from line " + first;
    return Optional.of(
            mayBeRow
                ? "Read as rows " + lines + "; if parts were joined, remove their headers."
                : "Skipped " + lines + ".")
        .filter(note -> count > 0);
  }

  private boolean isHeader(Line line, Line header) {
    if (line.cells().equals(header.cells())) {
      return true;
    }
    // Nearly every row fails at its first cell.
    if (mayBeRow
        || line.width() != header.width()
        || !line.cells().stream().allMatch(this::isName)
        || Set.copyOf(folded(line)).size() < names.size()) {
      return false;
    }
    if (!folded(line).equals(folded(header))) {
      throw line.fault(
          "this is the header of line "
              + header.number()
              + " in another order; parts that are joined need their columns in one order");
    }
    return true;
  }

  private boolean isName(String cell) {
    return names.contains(Cells.folded(cell)) && !Cells.isNumber(cell);
  }

  private static List<String> folded(Line line) {
    return line.cells().stream().map(Cells::folded).toList();
  }

  private static boolean hasItsNamesAsLabels(Schema model) {
    return model.columns().stream().allMatch(column -> column.labels().contains(column.name()));
  }
}
