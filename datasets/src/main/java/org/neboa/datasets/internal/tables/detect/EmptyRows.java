package org.neboa.datasets.internal.tables.detect;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Line;

/** Skips a file's empty lines, and counts those that may have been meant as rows of blanks. */
public final class EmptyRows {
  private final List<Line> pending = new ArrayList<>();
  private long count;
  private long firstLine;

  /** False for an empty line, which is kept for {@link #countUpTo}. */
  public boolean isRow(Line line) {
    if (line.width() == 0) {
      pending.add(line);
    }
    return line.width() > 0;
  }

  /**
   * Counts the lines of nothing but separators, up to the row on line {@code last}. In a table of
   * one column any empty line between two rows counts, since a blank cell looks the same.
   */
  public void countUpTo(long last, int width, long firstRowLine, boolean isLast) {
    for (Line line : pending) {
      boolean counts =
          line.number() < last
              ? line.writtenWidth() > 1 || width == 1
              : isLast && line.writtenWidth() > 1;
      if (counts && line.number() > firstRowLine) {
        firstLine = count++ == 0 ? line.number() : firstLine;
      }
    }
    pending.removeIf(line -> line.number() < last);
  }

  public void report(Consumer<String> notes) {
    if (count > 0) {
      notes.accept(
          "Skipped %s, from line %s; a row of blanks needs a ? in it."
              .formatted(Messages.count(count, "empty row"), firstLine));
    }
  }
}
