package org.neboa.datasets.internal.tables.columns;

import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.ParsedNumber;
import org.neboa.datasets.internal.tables.cells.TextColumn;

/** Numbers or words that a file writes in place of a blank, such as -999. */
public final class BlankCodes {
  /** A code that could also be a value must fill this many rows. */
  public static final int LEAST_ROWS = 3;

  private static final int LEAST_OTHERS = 5;

  /** Amounts have long upper tails, so a code above them must be this many of their ranges away. */
  private static final int RANGES_ABOVE = 5;

  private BlankCodes() {}

  /** Blanks the cells with a code's text or value, unless that depends on the decimal mark. */
  static void apply(TextColumn text, Collection<String> codes) {
    apply(text, codes, cell -> cell.number.isAmbiguous() ? Double.NaN : cell.number.value());
  }

  static void apply(
      TextColumn text, Collection<String> codes, ToDoubleFunction<DistinctCell> value) {
    for (String code : codes) {
      double number = isAmount(code) ? ParsedNumber.of(code).value() : Double.NaN;
      if (!Double.isNaN(number)) {
        text.list(number);
      } else if (code.chars().anyMatch(Character::isDigit)) {
        text.listAll();
      }
      text.takeAsBlanks(cell -> cell.text.equals(code));
      text.takeAsBlanks(cell -> value.applyAsDouble(cell) == number && isAmount(cell.text));
    }
  }

  /** The usual codes that stand far from a column's other numbers. */
  static List<String> farOut(TextColumn text, ToDoubleFunction<DistinctCell> value) {
    Map<Double, Integer> rows = new TreeMap<>();
    DoubleSummaryStatistics others = new DoubleSummaryStatistics();
    long likePrices = 0;
    for (DistinctCell cell : text.filled().toList()) {
      double number = value.applyAsDouble(cell);
      if (Cells.isUsualCode(number)) {
        rows.merge(number, cell.count(), Integer::sum);
      } else {
        others.accept(number);
      }
      likePrices +=
          cell.text.endsWith("9") || !(cell.unit.isEmpty() || cell.unit.equals("%")) ? 1 : 0;
    }
    // Prices such as 9, 19 and 49 may well go on to 999.
    boolean arePrices = 2 * likePrices > others.getCount() + rows.size();
    rows.keySet().removeIf(code -> code > 0 && arePrices);
    rows.entrySet().removeIf(code -> !isFar(code.getKey(), code.getValue(), others));
    return rows.keySet().stream().map(Messages::number).toList();
  }

  private static boolean isFar(double code, int rows, DoubleSummaryStatistics others) {
    double range = others.getMax() - others.getMin();
    if (code <= -99) {
      boolean isOnlyNegative = code < -998 && others.getMin() >= 0 && rows >= LEAST_ROWS;
      return others.getCount() > 1 && (others.getMin() - code > range || isOnlyNegative);
    }
    return rows >= LEAST_ROWS
        && others.getCount() >= LEAST_OTHERS
        && (others.getMin() - code > range || code - others.getMax() > RANGES_ABOVE * range);
  }

  private static boolean isAmount(String text) {
    return Cells.isNumber(text) && !Character.isLetter(text.charAt(0)) && !Cells.isCode(text);
  }
}
