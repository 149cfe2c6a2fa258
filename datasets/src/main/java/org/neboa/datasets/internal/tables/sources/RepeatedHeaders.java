package org.neboa.datasets.internal.tables.sources;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Matching;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.Line;

/** Skips the headers and titles that joining files leaves among the rows. */
final class RepeatedHeaders {
  private final Optional<Line> header;
  private final Set<List<String>> titles;
  private final List<String> names;
  private final Set<String> nameSet;
  private final boolean mayBeRow;
  private long count;
  private long firstLine;

  RepeatedHeaders(HeaderLines top, Optional<Schema> model) {
    header = top.header();
    titles = top.titles().stream().map(Line::cells).collect(Collectors.toSet());
    names = header.map(RepeatedHeaders::folded).orElse(List.of());
    nameSet = Set.copyOf(names);
    Predicate<Column> hasNameAsLabel = column -> column.labels().contains(column.name());
    mayBeRow =
        header.filter(line -> new HeaderDetector(line, top.firstRows()).mayAlsoBeRow()).isPresent()
            || model.filter(own -> own.columns().stream().allMatch(hasNameAsLabel)).isPresent();
  }

  /** False for a repeated title, and for a repeated header that cannot be an ordinary row. */
  boolean isRow(Line line) {
    if (header.isPresent() && repeats(line, header.get())) {
      firstLine = count++ == 0 ? line.number() : firstLine;
      return mayBeRow;
    }
    return header.isEmpty() || titles.isEmpty() || !titles.contains(line.cells());
  }

  /** The {@link Line#outline} of each cell that may start a repeated header or title. */
  BitSet suspects() {
    BitSet outlines = new BitSet();
    List<String> cells = new ArrayList<>(header.map(Line::cells).orElse(List.of()));
    titles.forEach(cells::addAll);
    cells.removeIf(String::isEmpty);
    for (String cell : cells) {
      for (String form :
          List.of(cell, Cells.toLabel(cell), Normalizer.normalize(cell, Normalizer.Form.NFD))) {
        outlines.set(Line.outline(form.charAt(0), form.charAt(form.length() - 1), form.length()));
      }
    }
    return outlines;
  }

  void report(Consumer<String> notes) {
    String lines = Messages.count(count, "repeat") + " of the header, from line " + firstLine;
    String kept = "Kept " + lines + "; remove any that are not rows of data.";
    if (count > 0) {
      notes.accept(mayBeRow ? kept : "Skipped " + lines + ".");
    }
  }

  private boolean repeats(Line line, Line header) {
    if (line.cells().equals(header.cells())) {
      return true;
    }
    // This is cheap, since nearly every row fails at its first cell.
    if (mayBeRow
        || line.width() != header.width()
        || !nameSet.contains(Matching.fold(line.cell(0)))
        || !line.cells().stream()
            .allMatch(cell -> nameSet.contains(Matching.fold(cell)) && !Cells.isNumber(cell))
        || !Set.copyOf(folded(line)).equals(nameSet)) {
      return false;
    }
    if (!folded(line).equals(names)) {
      throw line.error(
          "this is the header of line %s in another order; joined parts need their columns in the same order"
              .formatted(header.number()));
    }
    return true;
  }

  private static List<String> folded(Line line) {
    return line.cells().stream().map(Matching::fold).toList();
  }
}
