package org.neboa.datasets.internal.tables.columns;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.neboa.datasets.internal.tables.cells.TextRows;

/** Recognises a spreadsheet's last row of sums, which a model would fit as an extreme outlier. */
public final class TotalsRow {
  /** With fewer rows, one may be the sum of the others by chance. */
  private static final int MIN_ROWS = 6;

  /** Sums are often shown rounded. */
  private static final double TOLERANCE = 1e-3;

  private TotalsRow() {}

  public static void report(TextRows rows, List<ParsedColumn> columns, Consumer<String> notes) {
    int last = rows.size() - 1;
    List<ParsedColumn> amounts =
        columns.stream()
            .filter(parsed -> !parsed.column.hasStates() && parsed.timeWriter.isEmpty())
            .filter(parsed -> !Double.isNaN(parsed.at(last)))
            .toList();
    if (rows.size() >= MIN_ROWS
        && !amounts.isEmpty()
        && amounts.stream().allMatch(parsed -> isSum(parsed, last))) {
      notes.accept(
          StringUtils.capitalize(rows.place(last))
              + " holds the sums of the lines above it; if it is a row of totals, remove it.");
    }
  }

  private static boolean isSum(ParsedColumn column, int row) {
    double sum = IntStream.range(0, row).mapToDouble(column::at).filter(Double::isFinite).sum();
    return Math.abs(sum - column.at(row)) < TOLERANCE * Math.abs(column.at(row));
  }
}
