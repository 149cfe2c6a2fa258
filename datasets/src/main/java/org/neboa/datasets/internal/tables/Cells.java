package org.neboa.datasets.internal.tables;

import java.text.Normalizer;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** What the text of one cell means. */
final class Cells {
  private static final Set<String> BLANKS =
      Set.of("", "na", "n/a", "#n/a", "<na>", "nan", "null", "?");
  private static final String FORMULA_STARTS = "=+-@\t\r";
  private static final String MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\.?";
  private static final String TIME =
      "\\d{1,2}:\\d\\d(:\\d\\d([.,]\\d+)?)? ?([ap]m|z|utc|[+-]\\d\\d:?\\d\\d)?";
  private static final Pattern DATE =
      Pattern.compile(
          "(\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?|\\d\\d?[-/.]\\d\\d?[-/.]\\d{2,4}|\\d{4}-\\d\\d|\\d\\d?[ -]%1$s[ -]\\d{2,4}|%1$s \\d\\d?,? \\d{4})([t ]%2$s)?|%2$s"
              .formatted(MONTH, TIME),
          Pattern.CASE_INSENSITIVE);

  /** Digits that a number would not keep: a leading zero, or more of them than a float64 holds. */
  private static final Pattern CODE = Pattern.compile("0\\d++|\\d{17,}+");

  private Cells() {}

  static boolean isNumber(String cell) {
    return Numeral.of(cell).exists();
  }

  static boolean isBlank(String cell) {
    return cell.length() < 5 && BLANKS.contains(cell.toLowerCase(Locale.ROOT));
  }

  /** Neither a number nor a blank. */
  static boolean isWord(String cell) {
    return !isBlank(cell) && !isNumber(cell);
  }

  static boolean isDate(String cell) {
    return DATE.matcher(cell).matches();
  }

  static boolean isCode(String cell) {
    return CODE.matcher(cell).matches();
  }

  /** Text that a spreadsheet will show rather than run. */
  static String defused(String text) {
    return isFormula(text) ? "'" + text : text;
  }

  /**
   * Undoes {@link #defused}, and composes accents that a system wrote apart, so that names which
   * look alike are equal.
   */
  static String restored(String text) {
    return Normalizer.normalize(
        text.startsWith("'") && isFormula(text.substring(1)) ? text.substring(1) : text,
        Normalizer.Form.NFC);
  }

  /** The same for texts that differ only in letter case or Unicode form. */
  static String folded(String text) {
    // By way of capitals, since a letter such as the Greek sigma has two small forms.
    return Normalizer.normalize(text, Normalizer.Form.NFKC)
        .toUpperCase(Locale.ROOT)
        .toLowerCase(Locale.ROOT);
  }

  private static boolean isFormula(String text) {
    return !text.isEmpty() && FORMULA_STARTS.indexOf(text.charAt(0)) >= 0 && !isNumber(text);
  }
}
