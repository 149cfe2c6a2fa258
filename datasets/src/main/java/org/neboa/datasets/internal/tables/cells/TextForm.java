package org.neboa.datasets.internal.tables.cells;

import java.util.Arrays;

/**
 * The form of cells that came as text. Its mask is their text with 0 for each digit, but 1 for a
 * first digit that is not 0, since 012 is a code and 0.125 cannot be a thousand. Digits before the
 * last {@link #MAX_DIGITS} stay in the mask, and so does a cell of one character.
 */
public final class TextForm extends Form {
  static final int MAX_DIGITS = 18;
  private static final int MAX_DECIMALS = 20;

  private TextForm(Cell mask, int slots, long hash, Rule rule, ParsedNumber factor) {
    super(mask, hash, slots, rule, factor);
  }

  /** {@code slots} of the mask's digits, counted from its end, vary from cell to cell. */
  static TextForm of(Cell mask, int slots, long hash) {
    String text = mask.plain();
    ParsedNumber number = ParsedNumber.of(mask.type(), text);
    if (slots == 0 || !number.isNumber()) {
      return new TextForm(mask, slots, hash, Rule.FIXED, number);
    }
    long digits = text.chars().filter(TextForm::isDigit).count();
    boolean isPlain =
        text.chars().noneMatch(Character::isLetter)
            && text.chars().filter(TextForm::isDigit).limit(digits - slots).allMatch(c -> c == '0')
            && Math.max(decimals(text, '.'), decimals(text, ',')) <= MAX_DECIMALS;
    double point = divisor(number.withPoint(), decimals(text, '.'));
    double comma = divisor(number.withComma(), decimals(text, mask.type().isNumber() ? '.' : ','));
    ParsedNumber divisors = new ParsedNumber(point, comma, number.unit());
    return new TextForm(mask, slots, hash, isPlain ? Rule.SCALED : Rule.PARSED, divisors);
  }

  @Override
  public String text(long digits) {
    if (precisions == 0) {
      return key;
    }
    char[] text = key.toCharArray();
    spell(digits, text);
    return new String(text);
  }

  /** Turns the text of one cell of this form into that of another. */
  void spell(long digits, char[] text) {
    long rest = digits;
    for (int i = text.length - 1, left = precisions; left > 0; i--) {
      if (isDigit(text[i])) {
        text[i] = (char) ('0' + rest % 10);
        rest /= 10;
        left--;
      }
    }
  }

  @Override
  boolean isWithin(long digits, int precision) {
    return digits % TENS[precisions - precision] == 0;
  }

  /** Where the last {@link #MAX_DIGITS} digits before an index start. */
  static int firstSlot(char[] text, int end) {
    int at = end;
    for (int left = MAX_DIGITS; left > 0; left -= isDigit(text[at]) ? 1 : 0) {
      at--;
    }
    return at;
  }

  /** The mask of a range of characters, whose digits vary from the index {@code varying} on. */
  static String mask(char[] text, int from, int to, int varying) {
    char[] mask = Arrays.copyOfRange(text, from, to);
    char most = '1';
    for (int i = varying - from; i < mask.length; i++) {
      if (isDigit(mask[i])) {
        mask[i] = (char) Math.min(mask[i], most);
        most = '0';
      }
    }
    return new String(mask);
  }

  boolean isMaskOf(char[] text, int from, int to, int varying) {
    int most = '1';
    int differences = key.length() ^ (to - from);
    for (int i = from; i < to && differences == 0; i++) {
      boolean isSlot = isDigit(text[i]) && i >= varying;
      differences = key.charAt(i - from) ^ (isSlot ? Math.min(text[i], most) : text[i]);
      most = isSlot ? '0' : most;
    }
    return differences == 0;
  }

  static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  private static long decimals(String text, char mark) {
    int at = text.indexOf(mark);
    return at < 0 ? 0 : text.chars().skip(at).filter(TextForm::isDigit).count();
  }

  private static double divisor(double example, long decimals) {
    double power = Math.pow(10, (double) decimals);
    return Double.isNaN(example) ? example : Math.copySign(power, example);
  }
}
