package org.neboa.datasets.internal.tables.people;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextRows;

/**
 * The columns of a file that identify people, and those of them that tell whom a row is about.
 * Ignored columns count too, since their people still have several rows.
 */
public final class PersonalColumns {
  /** Longer cells are prose, which the patterns would be slow to refuse. */
  private static final int LONGEST = 120;

  /** A column with this many times fewer people than the best key may be their staff. */
  private static final int STAFF = 10;

  private static final int LEAST_SUBJECTS = 3;
  private static final int MOST_EXAMINED = 300;

  private final Map<TextColumn, Personal> kinds = new LinkedHashMap<>();

  /** Looks among some of a file's columns, which must not hold times. */
  public PersonalColumns(List<TextColumn> candidates, TextRows file) {
    for (TextColumn text : candidates) {
      // A sample of numbers is enough, but words are listed in any case.
      List<String> values = examined(text.raw().hasNumbers() ? text : text.listAll());
      if (!values.isEmpty()) {
        CellShapes shapes = new CellShapes(HeaderWords.of(text.name()), values);
        shapes.kind().ifPresent(kind -> kinds.put(text.listAll(), kind));
      }
    }
    findKeyByTraits(
        candidates.stream().filter(text -> !kinds.containsKey(text)).toList(), file.columns());
  }

  /** Under any name, codes stand for people if each keeps one birthday, age or sex. */
  private void findKeyByTraits(List<TextColumn> candidates, List<TextColumn> all) {
    List<TextColumn> traits =
        all.stream().filter(text -> isTrait(text) && distinct(text) > 1).toList();
    for (TextColumn text : traits.isEmpty() ? List.<TextColumn>of() : candidates) {
      Set<HeaderWords> header = HeaderWords.of(text.name());
      // Years of service decide an age too, so plain numbers must be called an id.
      boolean areCodes =
          Collections.disjoint(header, Set.of(HeaderWords.THING, HeaderWords.TRAIT))
              && text.all(cell -> header.contains(HeaderWords.NUMBER) || !cell.isNumber())
              && text.all(cell -> cell.text.chars().anyMatch(Character::isDigit))
              && distinct(text) >= 2 * CellShapes.LEAST_KEYS;
      if (areCodes && traits.stream().anyMatch(own -> Pairs.of(text, own).keyDecides())) {
        kinds.put(text, Personal.KEY);
      }
    }
  }

  public Optional<Personal> kind(TextColumn text) {
    return Optional.ofNullable(kinds.get(text));
  }

  /** Adds the columns that have one value for each of a personal column, or of a given subject. */
  public void pair(List<TextColumn> candidates, List<TextColumn> subject) {
    Stream<TextColumn> personal = Stream.concat(kinds.keySet().stream(), subject.stream());
    List<TextColumn> keys = personal.filter(PersonalColumns::repeats).toList();
    for (TextColumn text : candidates) {
      boolean isOpen = !kinds.containsKey(text) && !keys.isEmpty() && mayPair(text);
      if (isOpen && keys.stream().anyMatch(key -> Pairs.of(key, text).areOneToOne())) {
        kinds.put(text, Personal.PAIRED);
      }
    }
  }

  /** The best key that repeats, or else one that does not; failing that, the parts of a name. */
  public List<TextColumn> subject() {
    List<TextColumn> parts =
        kinds.keySet().stream().filter(text -> known(text).isPartOfAName()).toList();
    List<TextColumn> keys = new ArrayList<>(kinds.keySet());
    keys.removeIf(text -> parts.contains(text) || distinct(text) < LEAST_SUBJECTS);
    Comparator<TextColumn> byRank = Comparator.comparing(text -> known(text).rank);
    keys.sort(byRank.thenComparing(text -> -distinct(text)).thenComparing(this::known));
    if (keys.isEmpty() || (parts.size() > 1 && known(keys.get(0)).rank > 0)) {
      return parts.stream().anyMatch(text -> distinct(text) >= LEAST_SUBJECTS) ? parts : List.of();
    }
    TextColumn best = keys.get(0);
    Predicate<TextColumn> isPanel =
        text -> repeats(text) && distinct(text) * STAFF > distinct(best);
    return List.of(keys.stream().filter(isPanel).findFirst().orElse(best));
  }

  private Personal known(TextColumn text) {
    return requireNonNull(kinds.get(text));
  }

  /** Some of the different values, from all over the file. None for a column of bits. */
  private static List<String> examined(TextColumn text) {
    List<DistinctCell> cells = text.filled().toList();
    if (cells.stream().allMatch(cell -> cell.text.length() == 1)) {
      return List.of();
    }
    int count = Math.min(MOST_EXAMINED, cells.size());
    return IntStream.range(0, count)
        .mapToObj(i -> cells.get((int) ((long) i * cells.size() / count)).label())
        .map(value -> value.length() > LONGEST ? "" : value)
        .toList();
  }

  /** A salary has one value for each person too, so numbers must look like a counter or code. */
  private static boolean mayPair(TextColumn text) {
    if (distinct(text) < CellShapes.LEAST_KEYS || isTrait(text)) {
      return false;
    }
    if (text.any(cell -> !cell.isNumber() || Cells.isCode(cell.text))) {
      return true;
    }
    if (!text.all(cell -> cell.text.matches("\\d+"))) {
      return false;
    }
    DoubleSummaryStatistics numbers =
        text.listAll().filled().mapToDouble(cell -> cell.number.value()).summaryStatistics();
    return numbers.getMax() - numbers.getMin() < 2.0 * (double) numbers.getCount()
        || numbers.getMin() >= 1e7;
  }

  private static boolean isTrait(TextColumn text) {
    return HeaderWords.of(text.name()).contains(HeaderWords.TRAIT);
  }

  private static boolean repeats(TextColumn text) {
    return text.any(cell -> cell.count() > 1);
  }

  private static long distinct(TextColumn text) {
    return text.filled().count();
  }

  /** The rows that have both of two columns, and their different pairs, keys and values. */
  private record Pairs(int rows, int pairs, int keys, int values) {
    /** Some people share a name, and some change their number. */
    private static final double PAIRS_FOR_A_VALUE = 1.1;

    /** For a key that hardly repeats nothing is counted, since it can decide nothing. */
    static Pairs of(TextColumn key, TextColumn value) {
      if (key.listAll().count() - distinct(key) < CellShapes.LEAST_KEYS) {
        return new Pairs(0, 0, 0, 0);
      }
      value.listAll();
      BitSet keys = new BitSet();
      BitSet values = new BitSet();
      LongStream.Builder both = LongStream.builder();
      for (int row = 0; row < key.size(); row++) {
        DistinctCell own = key.at(row);
        DistinctCell other = value.at(row);
        if (!own.isBlank() && !other.isBlank()) {
          keys.set(own.index);
          values.set(other.index);
          both.add((long) own.index << 32 | other.index);
        }
      }
      long[] sorted = both.build().sorted().toArray();
      IntStream firsts =
          IntStream.range(0, sorted.length).filter(i -> i == 0 || sorted[i] != sorted[i - 1]);
      return new Pairs(
          sorted.length, (int) firsts.count(), keys.cardinality(), values.cardinality());
    }

    /** Whether each key has one value. Keys that hardly repeat do so whatever they are. */
    boolean keyDecides() {
      return rows - pairs >= CellShapes.LEAST_KEYS
          && rows >= 1.5 * pairs
          && pairs <= PAIRS_FOR_A_VALUE * keys;
    }

    boolean areOneToOne() {
      return keyDecides() && pairs <= PAIRS_FOR_A_VALUE * values;
    }
  }
}
