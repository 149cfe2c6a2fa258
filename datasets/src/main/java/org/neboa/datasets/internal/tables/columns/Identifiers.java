package org.neboa.datasets.internal.tables.columns;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.neboa.api.IdFormat;
import org.neboa.api.tensor.Philox;
import org.neboa.datasets.internal.tables.cells.TextColumn;

/** Finds a format for fresh identifiers that look like a column's own, but are none of them. */
final class Identifiers {
  private static final Pattern UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  /** Longer cells are not searched for a counter, and no fresh identifier is as long. */
  private static final int MAX_LENGTH = 200;

  /** The text around an identifier's last run of digits. */
  private record Shape(String prefix, String suffix) {}

  /** For identifiers that share no shape, such as names and hashes. */
  private static final Shape OTHER = new Shape("id-", "");

  private Identifiers() {}

  static IdFormat of(TextColumn text) {
    List<String> ids = text.filled().map(cell -> cell.label()).toList();
    if (2 * ids.stream().filter(UUID.asMatchPredicate()).count() > ids.size()) {
      // Seeded by the real ones, so that a fit to samples does not repeat those samples' UUIDs.
      long seed = ids.stream().mapToLong(String::hashCode).reduce(0, (a, b) -> 1_000_003 * a + b);
      boolean small = ids.stream().anyMatch(id -> id.chars().anyMatch(Character::isLowerCase));
      IdFormat.Style style = small ? IdFormat.Style.UUID : IdFormat.Style.UPPER_CASE_UUID;
      return new IdFormat(style, "", 0, "", new Philox(seed, 0).bits(0) >>> 12);
    }
    Map<Shape, List<String>> counters = new LinkedHashMap<>();
    for (String id : ids) {
      int end = id.length();
      while (end > 0 && !isDigit(id.charAt(end - 1))) {
        end--;
      }
      int start = end;
      while (start > 0 && isDigit(id.charAt(start - 1))) {
        start--;
      }
      if (start < end && id.length() <= MAX_LENGTH) {
        Shape shape = new Shape(id.substring(0, start), id.substring(end));
        counters.computeIfAbsent(shape, key -> new ArrayList<>()).add(id.substring(start, end));
      }
    }
    // The text of a rare shape would give away most of a real identifier.
    Shape shape =
        counters.entrySet().stream()
            .filter(entry -> entry.getValue().size() >= Math.max(2, ids.size() / 10))
            .max(Comparator.comparingInt(entry -> entry.getValue().size()))
            .map(Map.Entry::getKey)
            .orElse(OTHER);
    return past(counters.getOrDefault(shape, List.of()), shape);
  }

  /**
   * Starts at a round number past twice the largest, such as 3000 after 1234. So the model holds no
   * real identifier, and stays clear of the next real ones too.
   */
  private static IdFormat past(List<String> counters, Shape shape) {
    BigInteger largest =
        counters.stream().map(BigInteger::new).reduce(BigInteger.ZERO, BigInteger::max);
    String twice = largest.shiftLeft(1).toString();
    int width = counters.stream().mapToInt(String::length).min().orElse(0);
    String round = (twice.charAt(0) - '0' + 1) + "0".repeat(twice.length() - 1);
    String first = "0".repeat(Math.max(0, width - round.length())) + round;
    int fixed = Math.max(0, first.length() - IdFormat.MAX_DIGITS);
    return new IdFormat(
        IdFormat.Style.COUNTER,
        shape.prefix + first.substring(0, fixed),
        first.length() - fixed,
        shape.suffix,
        Long.parseLong(first.substring(fixed)));
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }
}
