package org.neboa.datasets.internal.tables.people;

/** What a column that identifies people holds. */
public enum Personal {
  KEY("identity numbers", 0),
  EMAIL("e-mail addresses", 0),
  FULL_NAME("names", 0),
  PHONE("phone numbers", 1),
  IBAN("bank accounts", 2),
  CARD("card numbers", 2),
  ADDRESS("street addresses", 3),
  IPV4("IP addresses", 4),
  IPV6("IP addresses", 4),
  /** Has one value for each value of another such column. */
  PAIRED("identifiers", 5),
  SURNAME("surnames", 6),
  GIVEN_NAME("given names", 6);

  /**
   * How well it tells people apart, from 0 for the best. One person may have several phones, and a
   * household may share an address.
   */
  final int rank;

  private final String plural;

  Personal(String plural, int rank) {
    this.rank = rank;
    this.plural = plural;
  }

  /** Whether different people often share a value. */
  boolean isPartOfAName() {
    return this == SURNAME || this == GIVEN_NAME;
  }

  @Override
  public String toString() {
    return plural;
  }
}
