package org.neboa.datasets.internal.tables.people;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.neboa.datasets.internal.tables.cells.Cells;

/** Tells whether a column identifies people, from its name and some of its different values. */
record CellShapes(Set<HeaderWords> header, List<String> values) {
  /** With fewer different values, digits under a suggestive name are a count or a class. */
  static final int LEAST_KEYS = 10;

  private static final Pattern EMAIL =
      Pattern.compile("(.*[ <:])?[^\\s@]+@[^\\s@]+\\.\\p{L}{2,}>?");
  private static final Pattern IPV4 =
      Pattern.compile("((25[0-5]|2[0-4]\\d|1?\\d?\\d)(\\.(?=\\d)|(:\\d+|/\\d+)?$)){4}");
  private static final Pattern VERSION = Pattern.compile("[12]?\\d(\\.[12]?\\d){3}");
  private static final Pattern IPV6 =
      Pattern.compile("(\\p{XDigit}{1,4}:){7}\\p{XDigit}{1,4}|[\\p{XDigit}:]+::[\\p{XDigit}:]+");
  private static final Pattern IBAN = Pattern.compile("[A-Z]{2}\\d{2}( ?[A-Z\\d]){11,30}");
  private static final Pattern CARD = Pattern.compile("[2-6](\\d[ -]?){12,18}");
  private static final Pattern GROUPED_CARD = Pattern.compile("([\\d*xX]{4}[ -]){3}\\d{4}");

  /** Personal numbers of the US, Brazil, Spain, Britain, Italy, Sweden and China; MAC addresses. */
  private static final Pattern NATIONAL_ID =
      Pattern.compile(
          "\\d{3}-\\d{2}-\\d{4}|\\d{3}\\.\\d{3}\\.\\d{3}-\\d{2}|[\\dXYZ]\\d{7}-?[A-Z]"
              + "|[A-Z]{2}( ?\\d\\d){3} ?[A-D]|[A-Z]{6}\\d\\d[A-Z]\\d\\d[A-Z]\\d{3}[A-Z]"
              + "|(\\d\\d)?\\d\\d[01]\\d[0-3]\\d-\\d{4}|\\d{6}(19|20)\\d{9}[\\dX]|(\\p{XDigit}{2}[:-]){5}\\p{XDigit}{2}");

  /** With a country code, an area code in brackets, a leading 0, or three groups or more. */
  private static final Pattern PHONE =
      Pattern.compile(
          "(?=(\\D*\\d){9})(?![+-]?\\d+\\.\\d+$)(\\+\\d[\\d ()./-]{7,19}|\\d? ?\\(\\d{2,5}\\)[\\d .-]{6,14}|0[1-9]\\d{8,9}|0\\d{1,4}[ /-][\\d -]{5,12}|(1[ .-])?\\d{2,4}([ .-]\\d{2,4}){2,4})( ?(x|ext\\.?) ?\\d+)?");

  private static final Pattern HANDLE = Pattern.compile("@?(\\p{L}{3,}+)([ #-]?\\d+|[._]\\S+)");
  private static final Pattern THOUSANDS = Pattern.compile("[1-9]\\d{0,2}([. ]\\d{3})+");
  private static final Pattern DIALLED =
      Pattern.compile("(?=(\\D*\\d){7})(?!\\d+\\.\\d*[1-9]\\d*$)[\\d +()./x-]+");
  private static final Pattern CODE = Pattern.compile("(?!-|\\d*[.,]\\d{0,2}[1-9]$)\\S*\\d.{0,40}");
  private static final Pattern STREET_ADDRESS =
      Pattern.compile(
          "(?s)(?=.*\\d)(?!.*&)(\\d+\\p{L}?,? (\\S+ ){0,4})?(\\S+ ){0,2}(%s|\\p{L}*%s)\\b.*"
              .formatted(HeaderWords.anyOf("street"), HeaderWords.anyOf("street-ending")));
  private static final Pattern NUMBER_AND_NAME =
      Pattern.compile("(?s)\\d{1,5}( \\p{Lu}\\p{Ll}+){2}.*");

  Optional<Personal> kind() {
    return byShape().or(this::byHeader).or(() -> new NameShapes(values).kind(header));
  }

  private Optional<Personal> byShape() {
    if (most(EMAIL)) {
      return Optional.of(Personal.EMAIL);
    }
    if (header.contains(HeaderWords.THING)
        || values.stream().allMatch(value -> value.length() < 7)) {
      return Optional.empty();
    }
    Map<Personal, BooleanSupplier> tests = new LinkedHashMap<>();
    tests.put(Personal.IPV4, () -> most(IPV4) && !most(VERSION));
    tests.put(Personal.IPV6, () -> most(IPV6));
    tests.put(Personal.IBAN, () -> most(IBAN));
    tests.put(
        Personal.CARD,
        () -> most(GROUPED_CARD) || (values.size() > 2 && share(CellShapes::isCard) > 0.9));
    tests.put(Personal.KEY, () -> most(NATIONAL_ID) || areHandles());
    tests.put(Personal.PHONE, this::arePhones);
    tests.put(Personal.ADDRESS, this::areAddresses);
    return tests.entrySet().stream()
        .filter(test -> test.getValue().getAsBoolean())
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private Optional<Personal> byHeader() {
    boolean many = values.size() >= LEAST_KEYS;
    boolean words = share(value -> !Cells.isNumber(value)) > 0.5;
    if (header.contains(HeaderWords.PHONE) && most(DIALLED)) {
      return Optional.of(Personal.PHONE);
    }
    if (header.contains(HeaderWords.ADDRESS) && many && words) {
      return Optional.of(Personal.ADDRESS);
    }
    // A few long codes can be nothing else, but a few small numbers may count passengers.
    boolean keys =
        most(CODE) && (many || (values.size() > 2 && share(value -> value.length() > 3) > 0.9));
    boolean isOwned = header.contains(HeaderWords.PERSON) || header.contains(HeaderWords.ACCOUNT);
    boolean isKey = (keys && isOwned) || (header.contains(HeaderWords.LOGIN) && many && words);
    return Optional.of(Personal.KEY).filter(kind -> isKey);
  }

  /** Amounts with marks between their thousands differ in length, and phone numbers do not. */
  private boolean arePhones() {
    Predicate<String> isGrouped = value -> value.matches("\\d{3} \\d{3} \\d{3}");
    return share(PHONE.asMatchPredicate().or(EMAIL.asMatchPredicate())) > 0.7
        && (!most(THOUSANDS) || (values.size() >= LEAST_KEYS && share(isGrouped) == 1));
  }

  /** Codes that start with a role or a given name, such as CUST-017 and olga_84. */
  private boolean areHandles() {
    Stream<Matcher> handles = values.stream().map(HANDLE::matcher).filter(Matcher::matches);
    List<String> words = handles.map(handle -> PersonNames.plain(handle.group(1))).toList();
    return values.size() >= LEAST_KEYS
        && 2 * words.size() > values.size()
        && (NameShapes.share(words, word -> HeaderWords.of(word).contains(HeaderWords.PERSON)) > 0.8
            || (words.stream().distinct().count() >= LEAST_KEYS
                && NameShapes.share(words, PersonNames.Known.GIVEN::contains) > 0.6));
  }

  private boolean areAddresses() {
    Predicate<String> isStreet =
        value -> value.contains(" ") && STREET_ADDRESS.matcher(PersonNames.plain(value)).matches();
    return share(isStreet) > 0.5 || (values.size() >= LEAST_KEYS && most(NUMBER_AND_NAME));
  }

  private static boolean isCard(String value) {
    int last = value.length() - 1;
    return CARD.matcher(value).matches()
        && CheckDigits.luhn(value.substring(0, last)) == value.charAt(last) - '0';
  }

  private boolean most(Pattern shape) {
    return share(shape.asMatchPredicate()) > 0.5;
  }

  private double share(Predicate<String> test) {
    return NameShapes.share(values, test);
  }
}
