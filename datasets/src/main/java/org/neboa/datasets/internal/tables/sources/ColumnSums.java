package org.neboa.datasets.internal.tables.sources;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ArrayUtils;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.ParsedNumber;

/** What a table's columns have added up to so far, and how a further row compares with that. */
final class ColumnSums {
  /**
   * How a row's numbers compare with the rows above.
   *
   * @param terms the most numbers other than 0 of which one of them is the sum
   * @param size the most times that such a sum holds the largest number of its column
   * @param isAllSummary whether each is its column's sum, count, mean, least or greatest
   * @param hasNewCell false only if its columns have shown every one of its cells
   */
  record Match(long terms, double size, boolean isAllSummary, boolean hasNewCell) {}

  /** Sums are often shown rounded. */
  private static final double TOLERANCE = 1e-3;

  private static final ParsedNumber NO_NUMBER = ParsedNumber.of("");
  private static final int FIRST_ROWS = 1000;
  private static final int MAX_KNOWN = 100;
  private static final int MAX_GROUPS = 256;

  /** The numbers of a column, as they read with one decimal mark. */
  private static final class Tally {
    double sum;
    long terms;
    long count;
    double least = Double.POSITIVE_INFINITY;
    double greatest = Double.NEGATIVE_INFINITY;

    /** The sum and the terms at each subtotal, the latest first. */
    double[][] starts = {};

    void add(double value) {
      if (Double.isFinite(value)) {
        sum += value;
        terms += value == 0 ? 0 : 1;
        count++;
        least = value < least ? value : least;
        greatest = value > greatest ? value : greatest;
      }
    }

    /** Of how many terms a value is the sum, or -1. */
    long termsOf(double value) {
      if (isNear(value, sum)) {
        return value == 0 ? 0 : terms;
      }
      for (double[] start : starts) {
        if (isNear(value, sum - start[0])) {
          return value == 0 ? 0 : terms - (long) start[1];
        }
      }
      return -1;
    }

    boolean isStatistic(double value) {
      // A mean is often shown with a decimal or two.
      return value == least
          || value == greatest
          || value == (double) count
          || Math.abs(value - sum / (double) count) <= 5 * TOLERANCE * (greatest - least);
    }
  }

  private final class Column {
    final Tally[] byMark = {new Tally(), new Tally()};

    /** Its first distinct cells, which are also not parsed again. */
    final Map<String, ParsedNumber> known = new HashMap<>();

    /** Whether the first rows had words and no number, so that it need not be read further. */
    boolean isText;

    ParsedNumber parse(String cell) {
      ParsedNumber number = isText ? NO_NUMBER : known.get(cell);
      hasNewCell |= isText || number == null;
      return number == null ? ParsedNumber.of(cell) : number;
    }

    void add(String cell, ParsedNumber number) {
      byMark[0].add(number.value('.'));
      byMark[1].add(number.value(','));
      if (hasNewCell && known.size() < MAX_KNOWN) {
        known.putIfAbsent(cell, number);
      }
      if (rows == FIRST_ROWS) {
        isText =
            byMark[0].count + byMark[1].count == 0
                && known.keySet().stream().anyMatch(Cells::isWord);
      }
    }
  }

  private final Column[] columns;
  private final ParsedNumber[] numbers;
  private Line line = new Line(0, List.of(), 0);
  private long rows;
  private boolean hasNewCell;

  ColumnSums(int width) {
    columns = new Column[width];
    numbers = new ParsedNumber[width];
    Arrays.setAll(columns, i -> new Column());
  }

  Match compare(Line row) {
    line = row;
    hasNewCell = false;
    long most = 0;
    double size = 0;
    boolean isAllSummary = true;
    for (int i = 0; i < columns.length; i++) {
      numbers[i] = columns[i].parse(row.cell(i));
      boolean isSummary = !numbers[i].isNumber();
      for (int mark = 0; mark < 2 && numbers[i].isNumber(); mark++) {
        Tally tally = columns[i].byMark[mark];
        double value = numbers[i].value(".,".charAt(mark));
        long terms = tally.termsOf(value);
        if (terms > 0) {
          most = Math.max(most, terms);
          size = Math.max(size, Math.abs(value) / Math.max(tally.greatest, -tally.least));
        }
        isSummary |= terms >= 0 || (isAllSummary && tally.isStatistic(value));
      }
      isAllSummary &= isSummary;
    }
    return new Match(most, size, isAllSummary, hasNewCell);
  }

  /** Counts the row that was last compared as data. */
  void add() {
    rows++;
    for (int i = 0; i < columns.length; i++) {
      if (!columns[i].isText) {
        columns[i].add(line.cell(i), numbers[i]);
      }
    }
  }

  /** Lets a later sum also start from here. */
  void endGroup() {
    for (Column column : columns) {
      for (Tally tally : column.byMark) {
        tally.starts =
            ArrayUtils.insert(
                0,
                ArrayUtils.subarray(tally.starts, 0, MAX_GROUPS),
                new double[] {tally.sum, (double) tally.terms});
      }
    }
  }

  long rows() {
    return rows;
  }

  /** Whether a cell has text that the rows of data have not shown in its column. */
  boolean isNewText(Line row, int column) {
    return !columns[column].known.containsKey(row.cell(column)) && Cells.isWord(row.cell(column));
  }

  private static boolean isNear(double value, double sum) {
    return Math.abs(sum - value) <= TOLERANCE * Math.abs(value) && Double.isFinite(value);
  }
}
