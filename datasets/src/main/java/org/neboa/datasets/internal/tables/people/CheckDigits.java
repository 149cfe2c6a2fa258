package org.neboa.datasets.internal.tables.people;

import java.util.stream.IntStream;

/** The digits by which a card or account number shows that it was copied correctly. */
final class CheckDigits {
  private CheckDigits() {}

  /** The digit that follows a card number's others. Separators do not count. */
  static int luhn(CharSequence before) {
    int[] digits = before.chars().map(c -> Character.digit(c, 10)).filter(d -> d >= 0).toArray();
    int sum = 0;
    for (int i = 0; i < digits.length; i++) {
      int weighted = digits[i] * ((digits.length - i) % 2 + 1);
      sum += weighted / 10 + weighted % 10;
    }
    return (10 - sum % 10) % 10;
  }

  /** The two digits between an IBAN's country and its account, by ISO 7064. */
  static String iban(String country, String account) {
    IntStream values = (account + country + "00").chars().map(c -> Character.digit(c, 36));
    int remainder =
        values.filter(n -> n >= 0).reduce(0, (rest, n) -> (rest * (n < 10 ? 10 : 100) + n) % 97);
    return Integer.toString(198 - remainder).substring(1);
  }
}
