package org.neboa.datasets.internal.tables;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A cell that spells a number, read under each decimal mark; NaN where that mark gives no number.
 *
 * @param unit a currency or percent sign beside it, or nothing
 */
record Numeral(double withPoint, double withComma, String unit) {
  private static final Numeral NONE = new Numeral(Double.NaN, Double.NaN, "");
  private static final int LONGEST = 400;
  private static final Pattern WITH_POINT = under('.', ',');
  private static final Pattern WITH_COMMA = under(',', '.');
  private static final Pattern WITH_UNIT =
      Pattern.compile("([+-]?)(\\p{Sc}?) ?(.*?) ?([%\\p{Sc}]?)");
  private static final Pattern INFINITY =
      Pattern.compile("[+-]?(inf|infinity|\u221e)", Pattern.CASE_INSENSITIVE);

  /** True and false count as 1 and 0. */
  static Numeral of(String cell) {
    if (cell.isEmpty() || cell.length() > LONGEST) {
      return NONE;
    }
    int decimals = plainDecimals(cell);
    // Three decimals might be thousands.
    if (decimals >= 0 && decimals != 3) {
      double value = Double.parseDouble(cell);
      return new Numeral(value, decimals == 0 ? value : Double.NaN, "");
    }
    if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
      return either(cell.equalsIgnoreCase("true") ? 1 : 0);
    }
    String text = cell.replace('\u2212', '-').replace('\u202f', ' ');
    Numeral bare = bare(text, "");
    if (bare.exists()) {
      return bare;
    }
    if (INFINITY.matcher(text).matches()) {
      return either(Double.POSITIVE_INFINITY);
    }
    Matcher parts = WITH_UNIT.matcher(text);
    return parts.matches() && parts.group(2).length() + parts.group(4).length() == 1
        ? bare(parts.group(1) + parts.group(3), parts.group(2) + parts.group(4))
        : NONE;
  }

  boolean exists() {
    return !Double.isNaN(withPoint) || !Double.isNaN(withComma);
  }

  /** Such as 1,234, which is about one or about a thousand. */
  boolean isAmbiguous() {
    return !Double.isNaN(withPoint) && !Double.isNaN(withComma) && withPoint != withComma;
  }

  /** The decimal mark that this number shows, if only one of them reads it. */
  Optional<Character> mark() {
    return Double.isNaN(withPoint) == Double.isNaN(withComma)
        ? Optional.empty()
        : Optional.of(Double.isNaN(withPoint) ? ',' : '.');
  }

  double value(char decimal) {
    return decimal == '.' ? withPoint : withComma;
  }

  /** The number under whichever mark reads it, and a point if both do. */
  double value() {
    return value(mark().orElse('.'));
  }

  /** The digits after the point of a number such as 7 or -0.25, which needs no pattern; else -1. */
  private static int plainDecimals(String cell) {
    int first = cell.charAt(0) == '-' ? 1 : 0;
    int point = cell.indexOf('.');
    for (int i = first; i < cell.length(); i++) {
      if (i != point && (cell.charAt(i) < '0' || cell.charAt(i) > '9')) {
        return -1;
      }
    }
    return first == cell.length() || point == cell.length() - 1
        ? -1
        : point < 0 ? 0 : cell.length() - 1 - point;
  }

  private static Numeral either(double value) {
    return new Numeral(value, value, "");
  }

  private static Numeral bare(String text, String unit) {
    return new Numeral(read(text, WITH_POINT, '.'), read(text, WITH_COMMA, ','), unit);
  }

  private static double read(String text, Pattern form, char decimal) {
    if (!form.matcher(text).matches()) {
      return Double.NaN;
    }
    StringBuilder plain = new StringBuilder();
    text.chars()
        .filter(c -> c == decimal || ".,' ".indexOf(c) < 0)
        .forEach(c -> plain.append(c == decimal ? '.' : (char) c));
    return Double.parseDouble(plain.toString());
  }

  private static Pattern under(char decimal, char thousands) {
    return Pattern.compile(
        "[+-]?((\\d++|[1-9]\\d{0,2}([%2$s' ]\\d{3})++(?![eE]))([%1$s]\\d*+)?|[%1$s]\\d++)([eE][+-]?\\d++)?"
            .formatted(decimal, thousands));
  }
}
