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

    void add(double value, long times) {
      if (Double.isFinite(value) && times > 0) {
        sum += value * (double) times;
        terms += value == 0 ? 0 : times;
        count += times;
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
      byMark[0].add(number.withPoint(), 1);
      byMark[1].add(number.withComma(), 1);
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

  /** The rows of bits that are not yet in the tallies, and each column's ones among them. */
  private int bitRows;

  private final int[] ones;

  ColumnSums(int width) {
    ones = new int[width];
    columns = new Column[width];
    numbers = new ParsedNumber[width];
    Arrays.setAll(columns, i -> new Column());
  }

  /**
   * Counts a row as data if it has only bits and is not among the first, which keeps benchmarks
   * quick to read.
   */
  boolean addIfBits(Line row) {
    for (int i = 0; i < ones.length; i++) {
      String cell = row.cell(i);
      if (rows <= FIRST_ROWS || cell.length() != 1 || (cell.charAt(0) | 1) != '1') {
        return false;
      }
    }
    for (int i = 0; i < ones.length; i++) {
      ones[i] += row.cell(i).charAt(0) & 1;
    }
    bitRows++;
    rows++;
    return true;
  }

  private void tallyBits() {
    for (int i = 0; i < ones.length && bitRows > 0; i++) {
      for (Tally tally : columns[i].byMark) {
        tally.add(0, bitRows - ones[i]);
        tally.add(1, ones[i]);
      }
      ones[i] = 0;
    }
    bitRows = 0;
  }

  Match compare(Line row) {
    tallyBits();
    line = row;
    hasNewCell = false;
    for (int i = 0; i < columns.length; i++) {
      numbers[i] = columns[i].parse(row.cell(i));
    }
    long most = 0;
    double size = 0;
    // A row of cells that its columns have all shown before is data.
    boolean isAllSummary = hasNewCell;
    for (int i = 0; i < columns.length && hasNewCell; i++) {
      boolean isSummary = !numbers[i].isNumber();
      for (int mark = 0; mark < 2 && numbers[i].isNumber(); mark++) {
        Tally tally = columns[i].byMark[mark];
        double value = mark == 0 ? numbers[i].withPoint() : numbers[i].withComma();
        // Once the row is no summary, only a number past all earlier ones can matter.
        long terms =
            isAllSummary || value > tally.greatest || value < tally.least
                ? tally.termsOf(value)
                : -1;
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
