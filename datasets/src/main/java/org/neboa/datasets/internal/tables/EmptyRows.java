package org.neboa.datasets.internal.tables;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.neboa.api.internal.Messages;

/**
 * Passes over a file's empty lines, and counts those that may have been meant as rows of blanks.
 */
final class EmptyRows {
  private final List<Line> unjudged = new ArrayList<>();
  private long count;
  private long first;

  /** False for an empty line, which is remembered. */
  boolean isRow(Line line) {
    if (line.width() == 0) {
      unjudged.add(line);
    }
    return line.width() > 0;
  }

  /**
   * Judges the lines before the end of a block. Among rows of one cell, an empty line looks the
   * same as a blank.
   */
  void judge(Sheet block, long firstRow, boolean isLast) {
    long last = block.line(block.rows() - 1);
    for (Line line : unjudged) {
      if (line.number() > firstRow
          && (line.number() < last
              ? line.written() > 1 || block.columns().size() == 1
              : isLast && line.written() > 1)) {
        first = count++ == 0 ? line.number() : first;
      }
    }
    unjudged.removeIf(line -> line.number() < last);
  }

  Optional<String> note() {
    return Optional.of(
            "Skipped "
                + Messages.count(count, "empty row")
                + ", from line "
                + first
                + "; a row of blanks needs a ? in it.")
        .filter(note -> count > 0);
  }
}
