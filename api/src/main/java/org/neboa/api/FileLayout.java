package org.neboa.api;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered of the file that a table came from, so that later files are read alike and
 * samples are written alike.
 *
 * @param threshold the level from which a number was read as 1, if the file was binarized
 * @param columns every column of the file, if some were left out; else empty
 * @param unmodelled those of its columns that samples have although the density does not
 * @param subject its columns that together tell whom or what a row is about; empty if each row is
 *     its own subject
 * @param inputs its columns that a conditional model takes as given, and has no distribution of
 * @param sequence if rows follow one another, the column of their sequence's key, and then the
 *     other unmodelled columns that have one value in a sequence
 * @param spellings how it writes numbers and blanks, by the column's name
 * @param keepsSpelling whether cells are written by those spellings, and saved with them. A fit
 *     turns this on. Neither changes what a cell means, so {@code equals} ignores both
 */
public record FileLayout(
    OptionalDouble threshold,
    List<String> columns,
    List<Unmodelled> unmodelled,
    List<String> subject,
    List<String> inputs,
    List<String> sequence,
    Map<String, Spelling> spellings,
    boolean keepsSpelling) {
  /** For rows that came from no file. */
  public static final FileLayout NONE =
      new FileLayout(
          OptionalDouble.empty(),
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          Map.of(),
          false);

  public FileLayout {
    columns = List.copyOf(columns);
    unmodelled = List.copyOf(unmodelled);
    subject = List.copyOf(subject);
    inputs = List.copyOf(inputs);
    sequence = List.copyOf(sequence);
    // Sorted, so that a schema's text is the same in every process and can be a cache's key.
    spellings = Collections.unmodifiableMap(new TreeMap<>(spellings));
  }

  public FileLayout withColumns(List<String> all, List<Unmodelled> leftOut, List<String> subjects) {
    return new FileLayout(
        threshold, all, leftOut, subjects, inputs, sequence, spellings, keepsSpelling);
  }

  public FileLayout withInputs(List<String> given) {
    return new FileLayout(
        threshold, columns, unmodelled, subject, given, sequence, spellings, keepsSpelling);
  }

  public FileLayout withSequence(List<String> keys) {
    return new FileLayout(
        threshold, columns, unmodelled, subject, inputs, keys, spellings, keepsSpelling);
  }

  public FileLayout withSpellings(Map<String, Spelling> others, boolean areKept) {
    return new FileLayout(
        threshold, columns, unmodelled, subject, inputs, sequence, others, areKept);
  }

  /** A column's spelling, if it is known and kept. */
  public Optional<Spelling> keptSpelling(String column) {
    return keepsSpelling ? Optional.ofNullable(spellings.get(column)) : Optional.empty();
  }

  /** What the file showed about a column's cells, if that is known. */
  public Optional<Spelling.Marks> marks(String column) {
    return Optional.ofNullable(spellings.get(column)).flatMap(Spelling::marks);
  }

  /** A cell in its kept spelling, or else as {@link Column#spell} has it, with ? for a blank. */
  public String spell(Column column, double value) {
    Optional<Spelling> spelling = keptSpelling(column.name());
    if (Double.isNaN(value)) {
      return spelling.map(Spelling::blank).orElse("?");
    }
    boolean isPlain = column.isNumeric() && column.notation().equals(Notation.PLAIN);
    return spelling.isPresent() && isPlain ? spelling.get().spell(value) : column.spell(value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FileLayout that && compared().equals(that.compared());
  }

  @Override
  public int hashCode() {
    return compared().hashCode();
  }

  private List<Object> compared() {
    return List.of(threshold, columns, unmodelled, subject, inputs, sequence);
  }
}
