package org.neboa.api.internal;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** How names, numbers and users' text are written in messages and files. */
public final class Messages {
  private static final int LONGEST_SHOWN = 40;

  private Messages() {}

  /** For example: {@code unknown setting 'hiden'; did you mean 'hidden'? Known: hidden, order}. */
  public static String unknown(String what, String name, Collection<String> known) {
    String typed = shortened(name).toLowerCase(Locale.ROOT);
    String suggestion =
        known.stream()
            .min(Comparator.comparingInt(candidate -> distanceTo(typed, candidate)))
            .filter(nearest -> distanceTo(typed, nearest) <= Math.max(2, nearest.length() / 3))
            .map(nearest -> "; did you mean '" + nearest + "'?")
            .orElse(".");
    return "unknown " + what + " " + quoted(name) + suggestion + " Known: " + listed(known);
  }

  /** A user's text inside a message: quoted, on one line and not too long. */
  public static String quoted(String text) {
    return "'" + shortened(text).replaceAll("\\p{Cc}", "?") + "'";
  }

  /** The names with commas between them, or the first few of a long list. */
  public static String listed(Collection<String> names) {
    int most = 24;
    String shown = names.stream().limit(most).collect(Collectors.joining(", "));
    return names.isEmpty() ? "none" : names.size() > most ? shown + ", ..." : shown;
  }

  /** A number with enough digits to read back exactly, and no point if it is whole. */
  public static String number(double value) {
    if (Double.isInfinite(value)) {
      return value < 0 ? "-inf" : "inf";
    }
    boolean isWhole = value == Math.rint(value) && Math.abs(value) <= 0x1p53;
    return isWhole ? Long.toString((long) value) : Double.toString(value);
  }

  /** A number for reading: four significant digits, or all those before the point. */
  public static String significant(double value) {
    if (!Double.isFinite(value) || Math.abs(value) >= 1000) {
      return number(Math.rint(value));
    }
    BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(4)).stripTrailingZeros();
    return rounded.scale() < 0 ? rounded.toPlainString() : rounded.toString().replace('E', 'e');
  }

  /** For example, {@code 1 row} or {@code 2 rows}. */
  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** Text as a shell needs it, for a command that the user can paste. */
  public static String argument(String text) {
    boolean isPlain = text.matches("[\\p{L}\\d_.:=,/-]+");
    return isPlain ? text : "'" + text.replaceAll("\\p{Cc}", "?").replace("'", "'\\\\''") + "'";
  }

  private static String shortened(String text) {
    return text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text;
  }

  /** The edit distance, ignoring case. It is at most 2 if one name contains the other. */
  private static int distanceTo(String typed, String known) {
    String candidate = known.toLowerCase(Locale.ROOT);
    int[] row = IntStream.rangeClosed(0, candidate.length()).toArray();
    for (int i = 1; i <= typed.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= candidate.length(); j++) {
        int replaced = diagonal + (typed.charAt(i - 1) == candidate.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    int distance = row[candidate.length()];
    boolean nested = typed.length() > 2 && (candidate.contains(typed) || typed.contains(candidate));
    return nested ? Math.min(distance, 2) : distance;
  }
}
