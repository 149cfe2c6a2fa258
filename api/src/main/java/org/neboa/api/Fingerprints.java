package org.neboa.api;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;

/**
 * What a table knows of its rows besides their cells: whom each is about, and a hash of each cell
 * that was withheld. Each function takes a row, and gives NaN for a blank. None of it is saved.
 *
 * @param subjects equal for the rows of one subject, in any table; empty if rows are not known to
 *     share subjects
 * @param withheld for each {@link Unmodelled} column that was read, by its name
 * @param parts the number of each row's file, if the rows came in several
 * @param texts the cells of the {@link FileLayout#sequence} columns, by name; a blank is empty
 * @param pasts what a {@link Sequential} model carries into each row from the earlier ones
 */
public record Fingerprints(
    Optional<IntToDoubleFunction> subjects,
    Map<String, IntToDoubleFunction> withheld,
    Optional<IntToDoubleFunction> parts,
    Map<String, IntFunction<String>> texts,
    Optional<IntFunction<double[]>> pasts) {
  public static final Fingerprints NONE = new Fingerprints(Optional.empty());

  public Fingerprints {
    withheld = Map.copyOf(withheld);
    texts = Map.copyOf(texts);
  }

  private Fingerprints(Optional<IntToDoubleFunction> subjects) {
    this(subjects, Map.of(), Optional.empty(), Map.of(), Optional.empty());
  }

  /** For rows whose subjects have these numbers, which are 0 or more. */
  public static Fingerprints ofSubjects(IntToDoubleFunction subjects) {
    return new Fingerprints(Optional.of(subjects));
  }

  /** These, for rows whose sequences have such keys, and are their subjects. */
  public Fingerprints withKeys(String column, IntFunction<String> keys) {
    Map<String, IntFunction<String>> all = new HashMap<>(texts);
    all.put(column, keys);
    IntToDoubleFunction hashes =
        row -> keys.apply(row).isEmpty() ? Double.NaN : of(keys.apply(row));
    return new Fingerprints(Optional.of(hashes), withheld, parts, all, Optional.empty());
  }

  /** What a row carries from the earlier ones. The rows must have their {@link #pasts}. */
  public double[] past(int row) {
    return pasts.orElseThrow().apply(row);
  }

  public Fingerprints withPasts(IntFunction<double[]> ofRow) {
    return new Fingerprints(subjects, withheld, parts, texts, Optional.of(ofRow));
  }

  /** These, and the hashes of any of some withheld columns that a table has as ordinary ones. */
  public Fingerprints withCellsOf(Table table, List<Unmodelled> columns) {
    Map<String, IntToDoubleFunction> all = new HashMap<>(withheld);
    for (Unmodelled column : columns) {
      int index = table.schema().names().indexOf(column.name());
      if (index >= 0) {
        Column own = table.schema().columns().get(index);
        DoubleUnaryOperator hash = x -> Double.isNaN(x) ? x : of(own.spell(x));
        all.put(column.name(), row -> hash.applyAsDouble(table.get(row, index)));
      }
    }
    return new Fingerprints(subjects, all, parts, texts, pasts);
  }

  /**
   * A whole number of 52 bits that depends only on a text's letters, in either case, and digits. So
   * a phone number has one however it is spaced, and so has a key that pandas wrote as 17.0.
   */
  public static double of(String text) {
    long hash = 0;
    int end = text.endsWith(".0") ? text.length() - 2 : text.length();
    for (int i = 0; i < end; i++) {
      char c = text.charAt(i);
      if (Character.isLetterOrDigit(c) || Character.isSurrogate(c)) {
        hash = mixed(hash, Character.toLowerCase(c));
      }
    }
    return (double) (hash >>> 12);
  }

  /** The hash of a row's cells. */
  public static long of(double[] cells) {
    long hash = 0;
    for (double cell : cells) {
      hash = mixed(hash, cell);
    }
    return hash;
  }

  /** The hash of a series, from that of its earlier values and the next one. */
  public static long mixed(long hash, double next) {
    // The generator's first draw is a one-to-one mix of its seed's bits.
    return new SplittableRandom(hash ^ Double.doubleToLongBits(next + 0.0)).nextLong();
  }

  /** NaN for a row that has none. */
  public double knownSubject(int row) {
    return subjects.isPresent() ? subjects.get().applyAsDouble(row) : Double.NaN;
  }

  /** A row's subject. A row that has none is its own, under a negative number. */
  public double subject(int row) {
    double known = knownSubject(row);
    return Double.isNaN(known) ? -1.0 - row : known;
  }

  /** Those of other rows, given the place of each among these. */
  public Fingerprints select(IntUnaryOperator place) {
    UnaryOperator<IntToDoubleFunction> moved =
        own -> row -> own.applyAsDouble(place.applyAsInt(row));
    Map<String, IntToDoubleFunction> columns = new HashMap<>(withheld);
    columns.replaceAll((name, own) -> moved.apply(own));
    Map<String, IntFunction<String>> cells = new HashMap<>(texts);
    cells.replaceAll((name, own) -> row -> own.apply(place.applyAsInt(row)));
    return new Fingerprints(
        subjects.map(moved),
        columns,
        parts.map(moved),
        cells,
        pasts.map(own -> row -> own.apply(place.applyAsInt(row))));
  }

  Fingerprints select(int[] indices) {
    if (equals(NONE)) {
      return this;
    }
    int[] kept = indices.clone();
    return select(row -> kept[row]);
  }

  /** The subjects of this many rows, and then those of some more. */
  Fingerprints followedBy(int rows, Fingerprints more) {
    return subjects.isEmpty() && more.subjects.isEmpty()
        ? NONE
        : ofSubjects(row -> row < rows ? knownSubject(row) : more.knownSubject(row - rows));
  }
}
