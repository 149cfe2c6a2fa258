package org.neboa.datasets.internal.tables.cells;

import com.fasterxml.jackson.core.io.NumberInput;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * A cell's value with a decimal point and with a decimal comma, each NaN if it is no number with
 * that mark. The unit is a currency or percent sign beside the number, or the empty string.
 */
public record ParsedNumber(double withPoint, double withComma, String unit) {
  private static final ParsedNumber NONE = new ParsedNumber(Double.NaN, Double.NaN, "");
  private static final int MAX_LENGTH = 400;
  private static final Pattern WITH_POINT = pattern('.', ',');
  private static final Pattern WITH_COMMA = pattern(',', '.');
  private static final Pattern WITH_UNIT =
      Pattern.compile("([+-]?)(\\p{Sc}?) ?(.*?) ?([%\\p{Sc}]?)");
  private static final Pattern INFINITY =
      Pattern.compile("[+-]?(inf|infinity|\u221e)", Pattern.CASE_INSENSITIVE);

  /** True and false count as 1 and 0. */
  public static ParsedNumber of(String cell) {
    if (cell.isEmpty() || cell.length() > MAX_LENGTH) {
      return NONE;
    }
    int decimals = plainDecimals(cell);
    if (decimals >= 0) {
      double value = NumberInput.parseDouble(cell, true);
      // In 1.234 the point may separate thousands, so that case needs the patterns.
      if (decimals != 3 || Math.abs(value) < 1 || Math.abs(value) >= 1000) {
        return new ParsedNumber(value, decimals == 0 ? value : Double.NaN, "");
      }
    }
    // Most times and identifiers end here, before the slow patterns.
    if (cell.indexOf(':') >= 0 || cell.indexOf('/') >= 0 || isWord(cell)) {
      return NONE;
    }
    if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
      return withEitherMark(cell.equalsIgnoreCase("true") ? 1 : 0);
    }
    String text = cell.replace('\u2212', '-').replace('\u202f', ' ');
    ParsedNumber plain = parse(text, "");
    if (plain.isNumber()) {
      return plain;
    }
    if (INFINITY.matcher(text).matches()) {
      return withEitherMark(Double.POSITIVE_INFINITY);
    }
    Matcher parts = WITH_UNIT.matcher(text);
    boolean hasUnit = parts.matches() && parts.group(2).length() + parts.group(4).length() == 1;
    return hasUnit ? parse(parts.group(1) + parts.group(3), parts.group(2) + parts.group(4)) : NONE;
  }

  /** A cell to which its file may have given a type. */
  static ParsedNumber of(StoredType type, String cell) {
    boolean isStored = type.isNumber() && !Cells.isBlank(cell);
    return isStored ? withEitherMark(new Cell(type, cell).number()) : of(cell);
  }

  public boolean isNumber() {
    return !Double.isNaN(withPoint) || !Double.isNaN(withComma);
  }

  /** True for a cell such as 1,234, which is about one or about a thousand. */
  public boolean isAmbiguous() {
    return !Double.isNaN(withPoint) && !Double.isNaN(withComma) && withPoint != withComma;
  }

  /** The decimal mark, if the cell is a number with only one of the two. */
  public Optional<Character> mark() {
    boolean isOpen = Double.isNaN(withPoint) == Double.isNaN(withComma);
    return isOpen ? Optional.empty() : Optional.of(Double.isNaN(withPoint) ? ',' : '.');
  }

  public double value(char decimal) {
    return decimal == '.' ? withPoint : withComma;
  }

  /** The value with the cell's own decimal mark, or with a point if either would do. */
  public double value() {
    return value(mark().orElse('.'));
  }

  /** The count of digits after the point, in a plain number such as 7 or -0.25; else -1. */
  private static int plainDecimals(String cell) {
    int first = cell.charAt(0) == '-' ? 1 : 0;
    int point = cell.indexOf('.');
    for (int i = first; i < cell.length(); i++) {
      if (i != point && (cell.charAt(i) < '0' || cell.charAt(i) > '9')) {
        return -1;
      }
    }
    boolean lacksDigits = first == cell.length() || point == cell.length() - 1;
    return lacksDigits ? -1 : point < 0 ? 0 : cell.length() - 1 - point;
  }

  /** Whether a letter rules out a number, and also true, false and infinity. */
  private static boolean isWord(String cell) {
    boolean maySpell = cell.length() <= "+infinity".length();
    for (int i = 0; i < cell.length(); i++) {
      char c = cell.charAt(i);
      if (Character.isLetter(c) && (maySpell ? "truefalsiny" : "e").indexOf(c | 0x20) < 0) {
        return true;
      }
    }
    return false;
  }

  static ParsedNumber withEitherMark(double value) {
    return new ParsedNumber(value, value, "");
  }

  private static ParsedNumber parse(String text, String unit) {
    return new ParsedNumber(parse(text, WITH_POINT, '.'), parse(text, WITH_COMMA, ','), unit);
  }

  private static double parse(String text, Pattern pattern, char decimal) {
    if (!pattern.matcher(text).matches()) {
      return Double.NaN;
    }
    String bare = StringUtils.replaceChars(text, decimal == '.' ? ",' " : ".' ", "");
    return Double.parseDouble(bare.replace(',', '.'));
  }

  private static Pattern pattern(char decimal, char thousands) {
    return Pattern.compile(
        "[+-]?((\\d++|[1-9]\\d{0,2}([%2$s' ]\\d{3})++(?![eE]))([%1$s]\\d*+)?|[%1$s]\\d++)([eE][+-]?\\d++)?"
            .formatted(decimal, thousands));
  }
}
