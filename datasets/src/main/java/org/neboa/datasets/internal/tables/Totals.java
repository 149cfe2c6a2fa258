package org.neboa.datasets.internal.tables;

import java.util.List;
import java.util.stream.IntStream;

/** Recognises a spreadsheet's last row of sums, which would be fitted as a wild outlier. */
final class Totals {
  /** With fewer rows, one may be the sum of the others by chance. */
  private static final int LEAST_ROWS = 6;

  /** Sums are often shown rounded. */
  private static final double TOLERANCE = 1e-3;

  private Totals() {}

  static boolean endIn(Sheet sheet, List<ParsedColumn> columns) {
    int last = sheet.rows() - 1;
    List<ParsedColumn> amounts =
        columns.stream()
            .filter(
                own ->
                    own.column.isNumeric()
                        && !own.column.hasStates()
                        && !Double.isNaN(own.at(last)))
            .toList();
    return sheet.rows() >= LEAST_ROWS
        && !amounts.isEmpty()
        && amounts.stream()
            .allMatch(
                own ->
                    Math.abs(
                            IntStream.range(0, last)
                                    .mapToDouble(own::at)
                                    .filter(x -> !Double.isNaN(x))
                                    .sum()
                                - own.at(last))
                        < TOLERANCE * Math.abs(own.at(last)));
  }
}
