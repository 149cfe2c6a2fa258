package org.neboa.datasets.internal.tables.workbook;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Line;

/**
 * Recognises a sheet's rows of totals and subtotals, which a model would fit as extreme outliers.
 */
final class SummaryRows {
  /** A function of a range in one column, or of a column of a named table. */
  private static final Pattern SUMMARY =
      Pattern.compile(
          "(?:SUM|AVERAGE|MEDIAN|MIN|MAX|COUNTA?|SUBTOTAL)\\((?:\\d+,)?(?:([A-Z]+)(\\d{1,7}):\\1(\\d{1,7})|\\w*\\[[^\\[\\]@]+])\\)");

  private static final Pattern LABEL = Pattern.compile("(?i)((grand |sub-?)?totals?|sum):?");

  /** Sums are often typed in rounded. */
  private static final double TOLERANCE = 1e-3;

  private final Map<Integer, Double> sums = new HashMap<>();
  private int rows;

  /**
   * Whether a formula sums up other cells of its own column, given that column's letters and its
   * row.
   */
  static boolean summarisesColumn(String formula, String column, long row) {
    Matcher summary = SUMMARY.matcher(formula.replace("$", "").replace(" ", ""));
    if (!summary.matches()) {
      return false;
    }
    return summary.group(1) == null
        ? formula.startsWith("SUBTOTAL")
        : summary.group(1).equals(column)
            && (row < Long.parseLong(summary.group(2)) || row > Long.parseLong(summary.group(3)));
  }

  /**
   * Whether a row is labelled as a total, and has the sum of a column so far. If not, it is added.
   */
  boolean isTypedTotal(Line line) {
    Map<Integer, Double> numbers = new HashMap<>();
    boolean labelled = false;
    for (int i = 0; i < line.width(); i++) {
      String cell = line.cell(i);
      if (line.type(i).isNumber() && !cell.isEmpty()) {
        numbers.put(i, new Cell(line.type(i), cell).number());
      } else {
        labelled = labelled || LABEL.matcher(cell).matches();
      }
    }
    if (labelled && rows > 1 && numbers.entrySet().stream().anyMatch(this::isSum)) {
      return true;
    }
    rows += numbers.isEmpty() ? 0 : 1;
    numbers.forEach((column, number) -> sums.merge(column, number, Double::sum));
    return false;
  }

  private boolean isSum(Map.Entry<Integer, Double> cell) {
    return Math.abs(sums.getOrDefault(cell.getKey(), 0.0) - cell.getValue())
        < TOLERANCE * Math.abs(cell.getValue());
  }
}
