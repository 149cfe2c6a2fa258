package org.neboa.datasets.internal.tables.cells;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Among the cells of one form, picks those that could change how their column is read: the least
 * and the greatest, the first with more decimals or fewer, a code such as -999, and the first time
 * with each day and month, year or offset.
 */
final class Outliers {
  private final Form form;
  private final double[] wanted;
  private final BitSet timeParts;

  /** A time whose text is overwritten for each cell, if the form's times need a closer look. */
  private final @Nullable ParsedTime time;

  // These are ranks: digits in an order in which the values only rise, or only fall.
  private long least = Long.MAX_VALUE;
  private long greatest = Long.MIN_VALUE;
  private int leastRow;
  private int greatestRow;
  private int mostPrecision;
  private int leastPrecision;

  /** {@code timeParts} are those that the column has shown, in any form. */
  Outliers(Form form, long firstDigits, double[] wanted, BitSet timeParts) {
    this.form = form;
    this.wanted = wanted;
    this.timeParts = timeParts;
    // Text shows its trailing zeros in its form, but a float64 does not.
    leastPrecision = form.rule == Form.Rule.BITS ? form.precisions : 0;
    boolean isWord = form instanceof TextForm && form.hasDigits() && !form.isNumber();
    ParsedTime parsed = isWord ? ParsedTime.of(form.text(firstDigits), false).orElse(null) : null;
    time = parsed == null || parsed.isPlainIso() ? null : parsed;
  }

  boolean test(int row, long digits) {
    if (form.rule == Form.Rule.PARSED) {
      return true;
    }
    for (double number : wanted) {
      if (form.number(digits, '.') == number || form.number(digits, ',') == number) {
        return true;
      }
    }
    long rank = form.rule == Form.Rule.BITS ? digits ^ ((digits >> 63) >>> 1) : digits;
    // A code matters only if it lies outside the other numbers.
    if ((rank < least || rank > greatest) && !extendsRange(row, digits, rank)) {
      return true;
    }
    int before = mostPrecision - leastPrecision;
    while (mostPrecision < form.precisions && !form.isWithin(digits, mostPrecision)) {
      mostPrecision++;
    }
    while (leastPrecision > 0 && form.isWithin(digits, leastPrecision - 1)) {
      leastPrecision--;
    }
    boolean isNewTime = time != null && time.overwritten(form, digits).addPartsTo(timeParts);
    return isNewTime || mostPrecision - leastPrecision > before;
  }

  /** The rows of the least and the greatest cell that is no code, once one has not been picked. */
  int[] extremeRows() {
    return new int[] {leastRow, greatestRow};
  }

  /** False for a code. */
  private boolean extendsRange(int row, long digits, long rank) {
    if (Cells.isUsualCode(form.number(digits, '.'))
        || Cells.isUsualCode(form.number(digits, ','))) {
      return false;
    }
    if (rank <= least) {
      least = rank;
      leastRow = row;
    }
    if (rank >= greatest) {
      greatest = rank;
      greatestRow = row;
    }
    return true;
  }
}
