package org.neboa.datasets.internal.tables.cells;

import java.text.Normalizer;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.neboa.api.internal.Messages;

/** What the text of one cell means. */
public final class Cells {
  public static final String MISDECODED =
      "this is not text in the expected encoding; save it as UTF-8 CSV, or give --encoding (such as windows-1252)";
  private static final Set<String> BLANKS =
      Set.of("", "na", "n/a", "#n/a", "<na>", "nan", "null", "?");
  private static final String FORMULA_STARTS = "=+-@\t\r";

  /** Digits that a float64 would lose: a leading zero, or a number past this one. */
  private static final String LAST_EXACT = Long.toString(1L << 53);

  private static final Pattern CODE = Pattern.compile("0\\d++|\\d{16,}+");

  /** Signs alone, such as - or +/-, give a spreadsheet nothing to run. */
  private static final Pattern SIGNS = Pattern.compile("[-+=@/]++");

  private static final Pattern USUAL_CODE =
      Pattern.compile("-1|-9|-?(9+[789]{2}|99|8{3,}|7{3,})(\\.99*)?|-3276[78]");

  private Cells() {}

  /** Whether files are known to write this number in place of a blank. */
  public static boolean isUsualCode(double value) {
    long whole = (long) Math.abs(value);
    return (value == -1 || value == -9 || (whole >= 99 && whole % 10 >= 7 && whole % 100 >= 67))
        && Math.abs(value * 1000 - Math.rint(value * 1000)) < 1e-3
        && USUAL_CODE.matcher(Messages.number(value)).matches();
  }

  /** Whether the cell has characters that come from decoding with the wrong encoding. */
  public static boolean isMisdecoded(String cell) {
    return cell.indexOf('\ufffd') >= 0 || cell.indexOf(0) >= 0;
  }

  public static boolean isNumber(String cell) {
    return ParsedNumber.of(cell).isNumber();
  }

  public static boolean isBlank(String cell) {
    return cell.length() < 5 && BLANKS.contains(cell.toLowerCase(Locale.ROOT));
  }

  /** Neither a number nor a blank. */
  public static boolean isWord(String cell) {
    return !isBlank(cell) && !isNumber(cell);
  }

  /** Whether it has three words or more, as free text does and a label seldom. */
  public static boolean isPhrase(String cell) {
    return hasWords(cell, 3);
  }

  public static boolean hasWords(String cell, int least) {
    return cell.split(" ", least).length == least;
  }

  public static boolean isTime(String cell) {
    return !isNumber(cell) && ParsedTime.of(cell, false).isPresent();
  }

  public static boolean isCode(String cell) {
    return (cell.startsWith("0")
            || cell.length() > LAST_EXACT.length()
            || (cell.length() == LAST_EXACT.length() && cell.compareTo(LAST_EXACT) > 0))
        && cell.indexOf('.') < 0
        && CODE.matcher(cell).matches();
  }

  /** Puts a quote before text that a spreadsheet would run as a formula. */
  public static String escapeFormula(String text) {
    return isFormula(text) && !SIGNS.matcher(text).matches() ? "'" + text : text;
  }

  /** A cell as a name or label: without the quote of {@link #escapeFormula}, in Unicode's NFC. */
  public static String toLabel(String text) {
    boolean isEscaped = text.startsWith("'") && isFormula(text.substring(1));
    return Normalizer.normalize(isEscaped ? text.substring(1) : text, Normalizer.Form.NFC);
  }

  private static boolean isFormula(String text) {
    return !text.isEmpty() && FORMULA_STARTS.indexOf(text.charAt(0)) >= 0 && !isNumber(text);
  }
}
