package org.neboa.datasets.internal.tables.people;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Fingerprints;
import org.neboa.api.InputException;
import org.neboa.api.StandIn;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Philox;
import org.neboa.datasets.internal.tables.cells.Cell;

/**
 * Fills in a template. A cell depends only on the seed, the column and the row, so a sample is the
 * same however it is divided. Unique cells come from a random permutation of all that the template
 * can spell; once those run out, they gain a second surname or more digits.
 */
public final class StandIns implements StandIn.Writer {
  private static final Pattern PART = Pattern.compile("\\{([^{}]+)}|[^{]+|\\{");
  private static final Pattern COMPUTED =
      Pattern.compile("luhn|iban|uuid|UUID|counter:(1[0-5]|\\d)");
  private static final Pattern RANGES = Pattern.compile("([0-9]-[0-9]|[A-Z]-[A-Z]|[a-z]-[a-z])+");
  private static final List<String> STREETS =
      List.of("Street", "Road", "Avenue", "Lane", "Drive", "Way", "Court", "Place");
  private static final int FEISTEL_ROUNDS = 4;

  /** The last slots, while they spell no more than this, are enough to keep cells apart. */
  private static final double MOST_PERMUTED = 0x1p60;

  /** A slot by its name, with its choices if it is chosen at random. Plain text has no name. */
  private record Part(String slot, List<String> choices) {
    static Part of(MatchResult found) {
      String slot = found.group(1);
      return slot == null ? new Part("", List.of(found.group())) : new Part(slot, choicesOf(slot));
    }
  }

  private final StandIn format;
  private final long key;
  private final List<Part> parts;
  private final int firstPermuted;
  private final long permuted;
  private final boolean writesIntegers;

  /** Throws {@link InputException} for a slot that it does not know. */
  public StandIns(StandIn format, String column, long seed) {
    this.format = format;
    this.key = new Philox(seed, format.first()).bits(Integer.toUnsignedLong(column.hashCode()));
    this.parts = PART.matcher(format.template()).results().map(Part::of).toList();
    int first = parts.size();
    long size = 1;
    while (first > 0 && (double) size * parts.get(first - 1).choices.size() <= MOST_PERMUTED) {
      size *= parts.get(--first).choices.size();
    }
    this.firstPermuted = first;
    this.permuted = size;
    boolean isDigits = format.template().matches("\\{counter:\\d+}|\\{[12]-9}(\\{0-9}){0,14}");
    this.writesIntegers = isDigits && Cell.isWhole(spell(format.first()));
  }

  @Override
  public boolean writesIntegers() {
    return writesIntegers;
  }

  @Override
  public double valueAt(long row) {
    boolean isBlank =
        format.blankShare() > 0
            && (double) (new Philox(~key, row).bits(0) >>> 11) * 0x1p-53 < format.blankShare();
    return isBlank ? Double.NaN : (double) (format.first() + row);
  }

  /** The chance that a cell is one given real value. Counters and reserved addresses never are. */
  public double chanceOfEach() {
    return parts.stream().anyMatch(part -> part.choices.size() > 1)
            && !Templates.RESERVED.containsValue(format.template())
        ? parts.stream().mapToDouble(part -> 1.0 / part.choices.size()).reduce(1, (a, b) -> a * b)
        : 0;
  }

  @Override
  public String spell(long value) {
    long row = Math.abs(value - format.first());
    Philox random = new Philox(key, row);
    long index = format.unique() ? permute(row % permuted) : 0;
    long laps = format.unique() ? row / permuted : 0;
    String[] texts = new String[parts.size()];
    for (int i = texts.length - 1; i >= 0; i--) {
      Part part = parts.get(i);
      int size = part.choices.size();
      boolean isPermuted = format.unique() && i >= firstPermuted;
      long choice = isPermuted ? index : size == 1 ? 0 : random.bits(i);
      texts[i] = part.choices.get(Math.floorMod(choice, size));
      index /= size;
      if (laps > 0 && size > 1) {
        texts[i] += extension(part, laps);
        laps = 0;
      }
    }
    for (int i = 0; i < texts.length; i++) {
      texts[i] = texts[i].isEmpty() ? computed(i, texts, value, random) : texts[i];
    }
    return String.join("", texts);
  }

  /** The text of a slot that has no choices. */
  private String computed(int at, String[] texts, long value, Philox random) {
    String slot = parts.get(at).slot;
    String before = String.join("", Arrays.copyOf(texts, at));
    return switch (slot) {
      case "luhn" -> Integer.toString(CheckDigits.luhn(before));
      case "iban" ->
          CheckDigits.iban(before, String.join("", Arrays.copyOfRange(texts, at, texts.length)));
      case "uuid" -> uuid(random);
      case "UUID" -> uuid(random).toUpperCase(Locale.ROOT);
      default ->
          StringUtils.leftPad(
              Long.toString(value), Integer.parseInt(slot.substring("counter:".length())), '0');
    };
  }

  private static String uuid(Philox random) {
    long high = (random.bits(0) & ~0xf000L) | 0x4000L;
    return new UUID(high, (random.bits(1) >>> 2) | Long.MIN_VALUE).toString();
  }

  /** Spells a positive number in the slot's own choices, so that no two numbers give one text. */
  private static String extension(Part part, long laps) {
    StringBuilder more = new StringBuilder();
    for (long rest = laps; rest > 0; rest = (rest - 1) / part.choices.size()) {
      String next = part.choices.get((int) ((rest - 1) % part.choices.size()));
      more.append(next.length() > 1 ? "-" : "").append(next);
    }
    return more.toString();
  }

  /** A Feistel network, applied until the result is in range (Black and Rogaway 2002). */
  private long permute(long index) {
    int half = (Long.SIZE - Long.numberOfLeadingZeros(permuted - 1) + 1) / 2;
    long mask = (1L << half) - 1;
    long walked = index;
    do {
      for (int round = 0; round < FEISTEL_ROUNDS; round++) {
        long right = walked & mask;
        long scrambled = Fingerprints.mixed(key + round, (double) right) & mask;
        walked = right << half | ((walked >>> half) ^ scrambled);
      }
    } while (walked >= permuted);
    return walked;
  }

  private static List<String> choicesOf(String slot) {
    return switch (slot.toLowerCase(Locale.ROOT)) {
      case "(" -> List.of("{");
      case "given" -> inCaseOf(slot, PersonNames.English.GIVEN);
      case "surname" -> inCaseOf(slot, PersonNames.English.SURNAMES);
      case "street" -> STREETS;
      case "octet" -> IntStream.range(1, 255).mapToObj(Integer::toString).toList();
      default -> COMPUTED.matcher(slot).matches() ? List.of("") : characters(slot);
    };
  }

  private static List<String> characters(String slot) {
    List<String> all = new ArrayList<>();
    for (int i = 0; i < slot.length() && RANGES.matcher(slot).matches(); i += 3) {
      for (char c = slot.charAt(i); c <= slot.charAt(i + 2); c++) {
        all.add(String.valueOf(c));
      }
    }
    if (all.isEmpty()) {
      throw new InputException(
          "unknown slot " + Messages.quoted(slot) + " in a stand-in; upgrade neboa");
    }
    return all;
  }

  private static List<String> inCaseOf(String slot, List<String> names) {
    if (Character.isLowerCase(slot.charAt(0))) {
      return names.stream().map(StringUtils::toRootLowerCase).toList();
    }
    boolean isUpper = !Character.isLowerCase(slot.charAt(1));
    return isUpper ? names.stream().map(StringUtils::toRootUpperCase).toList() : names;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StandIns that && format.equals(that.format) && key == that.key;
  }

  @Override
  public int hashCode() {
    return Objects.hash(format, key);
  }
}
