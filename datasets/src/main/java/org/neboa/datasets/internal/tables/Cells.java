package org.neboa.datasets.internal.tables;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What the text of one cell means. */
final class Cells {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d++[.,]?+\\d*+|[.,]\\d++)([eE][+-]?\\d++)?");

  private static final Set<String> BLANKS = Set.of("", "na", "n/a", "nan", "null", "?");
  private static final String FORMULA_STARTS = "=+-@\t\r";

  private Cells() {}

  /** The number, with true as 1 and false as 0, or NaN if the cell is none. */
  static double value(String cell) {
    if (cell.length() == 1) {
      int digit = cell.charAt(0) - '0';
      return digit >= 0 && digit <= 9 ? digit : Double.NaN;
    }
    if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
      return cell.equalsIgnoreCase("true") ? 1 : 0;
    }
    return NUMBER.matcher(cell).matches() ? Double.parseDouble(cell.replace(',', '.')) : Double.NaN;
  }

  static boolean isValue(String cell) {
    return !Double.isNaN(value(cell));
  }

  static boolean isBlank(String cell) {
    return BLANKS.contains(cell.toLowerCase(Locale.ROOT));
  }

  /** Text that a spreadsheet will show rather than run. */
  static String defused(String text) {
    return isFormula(text) ? "'" + text : text;
  }

  /** Undoes {@link #defused}, so that a written table reads back under the same names. */
  static String restored(String text) {
    return text.startsWith("'") && isFormula(text.substring(1)) ? text.substring(1) : text;
  }

  private static boolean isFormula(String text) {
    return !text.isEmpty() && FORMULA_STARTS.indexOf(text.charAt(0)) >= 0 && !isValue(text);
  }
}
