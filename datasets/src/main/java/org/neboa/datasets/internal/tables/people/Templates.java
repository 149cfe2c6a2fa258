package org.neboa.datasets.internal.tables.people;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.neboa.api.StandIn;
import org.neboa.api.tensor.Philox;
import org.neboa.datasets.internal.tables.cells.Cells;

/** Finds a template for stand-ins that look like a column's own cells, but tell nothing of any. */
public final class Templates {
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern LAST_DIGITS = Pattern.compile("(?s)(.*?)(\\d++)(\\D*+)");

  /** The domain and both ranges are reserved, so none of these is anybody's address. */
  static final Map<Personal, String> RESERVED =
      Map.of(
          Personal.EMAIL, "{given}.{surname}{0-9}{0-9}@example.com",
          Personal.IPV4, "24{0-9}.{octet}.{octet}.{octet}",
          Personal.IPV6, "2001:db8" + ":{1-9a-f}{0-9a-f}{0-9a-f}{0-9a-f}".repeat(6));

  private static final String STREET = "{1-9}{0-9}{0-9} {Surname} {Street}";

  /** Longer cells give no template. */
  private static final int MAX_LENGTH = 200;

  /** Text is copied into a template only if this many different cells have it. */
  private static final int LEAST_SHARING = 3;

  /** Numbers that fill less than one in this many of their range are codes, and no counter. */
  private static final int SPARSE = 20;

  private Templates() {}

  /** For a column's different values. */
  public static StandIn of(
      Optional<Personal> kind, List<String> values, boolean unique, double blankShare) {
    // pandas writes a column of keys as floats if it has a blank.
    boolean floats = values.stream().allMatch(value -> value.endsWith(".0"));
    Stream<String> usable = values.stream().filter(id -> id.length() <= MAX_LENGTH);
    List<String> ids = usable.map(id -> floats ? id.substring(0, id.length() - 2) : id).toList();
    double blanks = Math.rint(blankShare * 1000) / 1000;
    // Too short a hash to confirm a guess at the values.
    long seed =
        ids.size() < CellShapes.LEAST_KEYS ? 0 : new Philox(ids.hashCode(), 0).bits(0) >>> 48;
    String template = ids.isEmpty() ? null : kind.map(known -> ofKind(known, ids)).orElse(null);
    if (template != null) {
      return new StandIn(template, seed, unique, blanks);
    }
    if (NameShapes.share(ids, UUID.asMatchPredicate()) > 0.5) {
      return new StandIn(inCapitals(ids) ? "{UUID}" : "{uuid}", seed, true, blanks);
    }
    return (ids.isEmpty() ? Optional.of(StandIn.counter("id-", 0, "", 1)) : counter(ids))
        .map(counter -> new StandIn(counter.template(), counter.first(), true, blanks))
        .orElseGet(() -> new StandIn(String.join("", shape(ids, 0)), seed, unique, blanks));
  }

  /**
   * Stand-ins that tell no more of a column than whether it holds addresses of some kind, names or
   * UUIDs.
   */
  public static StandIn ofKindAlone(StandIn own) {
    Stream<String> names =
        Stream.of(
            "{Given} {Surname}", "{Surname}, {Given}", "{Given}", "{Surname}", STREET, "{uuid}");
    return Stream.concat(RESERVED.values().stream(), names)
        .filter(own.template()::equalsIgnoreCase)
        .findAny()
        .map(template -> new StandIn(template, 0, false, 0))
        .orElse(StandIn.counter("", 0, "", 1));
  }

  /** Null for keys, which may look like anything. */
  private static @Nullable String ofKind(Personal kind, List<String> ids) {
    String given = inCapitals(ids) ? "{GIVEN}" : "{Given}";
    String surname = inCapitals(ids) ? "{SURNAME}" : "{Surname}";
    Predicate<String> most = pattern -> NameShapes.share(ids, id -> id.matches(pattern)) > 0.5;
    return switch (kind) {
      case KEY, PAIRED -> null;
      case EMAIL, IPV4, IPV6 -> RESERVED.get(kind);
      case FULL_NAME -> most.test("(?s).*,.*") ? surname + ", " + given : given + " " + surname;
      case GIVEN_NAME -> given;
      case SURNAME -> surname;
      case ADDRESS -> STREET;
      case PHONE -> String.join("", shape(ids, most.test("[+0].*") ? 2 : 0));
      case CARD -> {
        List<String> slots = shape(ids, 1);
        yield String.join("", slots.subList(0, slots.size() - 1)) + "{luhn}";
      }
      case IBAN -> {
        List<String> own = commonest(ids, id -> StringUtils.left(id, 2));
        String account = shape(own, 0).stream().skip(4).collect(Collectors.joining());
        yield StandIn.literal(own.get(0).substring(0, 2)) + "{iban}" + account;
      }
    };
  }

  /**
   * Starts at a round number past twice the largest, such as 3000 after 1234. So the model holds no
   * real identifier, and stays clear of the next real ones too. Codes of one width, such as zips,
   * have no counter if it would outgrow them.
   */
  private static Optional<StandIn> counter(List<String> ids) {
    List<Matcher> numbered =
        ids.stream().map(LAST_DIGITS::matcher).filter(Matcher::matches).toList();
    List<Matcher> alike = commonest(numbered, id -> List.of(id.group(1), id.group(3)));
    // The text of a rare shape would give away most of a real identifier.
    if (alike.size() < Math.max(LEAST_SHARING, ids.size() / 10)) {
      return Optional.empty();
    }
    List<String> digits = alike.stream().map(id -> id.group(2)).toList();
    List<BigInteger> numbers = digits.stream().map(BigInteger::new).toList();
    BigInteger largest = Collections.max(numbers);
    String twice = largest.shiftLeft(1).toString();
    int width = digits.stream().mapToInt(String::length).min().orElse(0);
    String round = (twice.charAt(0) - '0' + 1) + "0".repeat(twice.length() - 1);
    boolean areCodes =
        largest.subtract(Collections.min(numbers)).doubleValue() > (double) SPARSE * numbers.size()
            || digits.stream().anyMatch(Cells::isCode);
    boolean haveOneWidth = digits.stream().allMatch(own -> own.length() == width);
    if (areCodes && haveOneWidth && round.length() > width) {
      return Optional.empty();
    }
    String first = StringUtils.leftPad(round, width, '0');
    String counted = StringUtils.right(first, StandIn.MAX_DIGITS);
    String prefix = alike.get(0).group(1) + first.substring(0, first.length() - counted.length());
    return Optional.of(
        StandIn.counter(prefix, counted.length(), alike.get(0).group(3), Long.parseLong(counted)));
  }

  /**
   * A slot or a character for each place of the commonest layout. A letter stays if every cell has
   * it, and so do the first digits, up to a number: a country's code, or a card's network.
   */
  private static List<String> shape(List<String> ids, int keptDigits) {
    List<String> usual = commonest(ids, id -> id.replaceAll("[\\p{L}\\p{M}\\p{N}]", "a"));
    List<int[]> alike = usual.stream().map(id -> id.codePoints().toArray()).toList();
    List<String> slots = new ArrayList<>();
    int digits = 0;
    for (int place = 0; place < alike.get(0).length; place++) {
      int at = place;
      int[] points = alike.stream().mapToInt(id -> id[at]).distinct().sorted().toArray();
      String seen = new String(points, 0, points.length);
      boolean isDigit = seen.matches("\\d+");
      boolean isShared =
          seen.length() == 1 && alike.size() >= LEAST_SHARING && (!isDigit || digits < keptDigits);
      boolean startsRun = at == 0 || !Character.isLetterOrDigit(alike.get(0)[at - 1]);
      digits += isDigit ? 1 : 0;
      if (isShared || !seen.matches("[\\p{L}\\p{M}\\p{N}]+")) {
        slots.add(StandIn.literal(seen));
      } else if (isDigit && startsRun && seen.charAt(0) > '0') {
        slots.add(seen.charAt(0) > '1' ? "{2-9}" : "{1-9}");
      } else {
        slots.add(slot(seen));
      }
    }
    return slots;
  }

  private static String slot(String seen) {
    boolean hasDigits = seen.matches(".*\\d.*");
    char last = hasDigits && seen.matches("\\p{XDigit}+") ? 'f' : 'z';
    String upper = seen.matches(".*\\p{Lu}.*") ? "A-" + Character.toUpperCase(last) : "";
    String lower = seen.matches(".*[^\\d\\p{Lu}].*") ? "a-" + last : "";
    return "{" + (hasDigits ? "0-9" : "") + upper + lower + "}";
  }

  /** The largest group that has one layout; the first, if several are as large. */
  private static <T> List<T> commonest(List<T> ids, Function<T, Object> layout) {
    Map<Object, List<T>> groups = new LinkedHashMap<>();
    ids.forEach(id -> groups.computeIfAbsent(layout.apply(id), key -> new ArrayList<>()).add(id));
    return groups.values().stream().max(Comparator.comparingInt(List::size)).orElse(List.of());
  }

  private static boolean inCapitals(List<String> ids) {
    return ids.stream().noneMatch(id -> id.chars().anyMatch(Character::isLowerCase))
        && ids.stream().anyMatch(id -> id.chars().anyMatch(Character::isUpperCase));
  }
}
