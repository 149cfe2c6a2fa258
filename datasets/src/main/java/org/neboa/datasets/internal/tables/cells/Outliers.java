package org.neboa.datasets.internal.tables.cells;

import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Among the cells of one form, picks those that could change how their column is read: the least
 * and the greatest, the first with more decimals or fewer, a code such as -999, and the first time
 * with each day and month, year or offset.
 */
final class Outliers {
  private final Form form;
  private final double[] wanted;
  private final boolean picksAll;
  private final boolean isNumber;
  private final char decimal;
  private final int precisions;
  private final BitSet timeParts;

  /** A time whose text is overwritten for each cell, if the form's times need a closer look. */
  private final @Nullable ParsedTime time;

  private double least = Double.POSITIVE_INFINITY;
  private double greatest = Double.NEGATIVE_INFINITY;
  private int leastRow = -1;
  private int greatestRow = -1;
  private int mostPrecision;
  private int leastPrecision;

  /** {@code timeParts} are those that the column has shown, in any form. */
  Outliers(Form form, long firstDigits, double[] wanted, BitSet timeParts) {
    this.form = form;
    this.wanted = wanted;
    this.timeParts = timeParts;
    picksAll = !form.hasDigits() || form.rule == Form.Rule.PARSED;
    isNumber = form.isNumber();
    decimal = form.factor.mark().orElse('.');
    precisions = form.precisions();
    // Text shows its trailing zeros in its form, but a float64 does not.
    leastPrecision = form.rule == Form.Rule.BITS ? precisions : 0;
    time =
        form instanceof TextForm && !picksAll && !isNumber
            ? ParsedTime.of(form.text(firstDigits), false)
                .filter(own -> !own.isPlainIso())
                .orElse(null)
            : null;
  }

  boolean test(int row, long digits) {
    if (picksAll) {
      return true;
    }
    for (double number : wanted) {
      if (form.number(digits, '.') == number || form.number(digits, ',') == number) {
        return true;
      }
    }
    double value = isNumber ? form.number(digits, decimal) : (double) digits;
    // A code matters only if it lies outside the other numbers.
    if ((value < least || value > greatest) && !extendsRange(row, digits, value)) {
      return true;
    }
    int before = mostPrecision - leastPrecision;
    while (mostPrecision < precisions && !form.isWithin(digits, mostPrecision)) {
      mostPrecision++;
    }
    while (leastPrecision > 0 && form.isWithin(digits, leastPrecision - 1)) {
      leastPrecision--;
    }
    boolean isNewTime = time != null && time.overwritten(form, digits).addPartsTo(timeParts);
    return isNewTime || mostPrecision - leastPrecision > before;
  }

  /** The rows of the least and the greatest cell that is no code. */
  IntStream extremeRows() {
    return IntStream.of(leastRow, greatestRow).filter(row -> row >= 0);
  }

  /** False for a code. */
  private boolean extendsRange(int row, long digits, double value) {
    if (Cells.isUsualCode(form.number(digits, '.'))
        || Cells.isUsualCode(form.number(digits, ','))) {
      return false;
    }
    if (value < least) {
      least = value;
      leastRow = row;
    }
    if (value > greatest) {
      greatest = value;
      greatestRow = row;
    }
    return true;
  }
}
