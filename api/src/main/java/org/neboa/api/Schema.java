package org.neboa.api;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Matching;

/**
 * A table's columns.
 *
 * @param named whether the names came from a header; if not, they are x0, x1...
 * @param threshold the level from which a number in a file was read as 1, if the file was binarized
 * @param fileColumns every column of the file, if some were left out; else empty
 * @param unmodelled those of the file's columns that samples have although the density does not
 * @param subject the file's columns that together tell whom or what a row is about; empty if each
 *     row is its own subject
 * @param spellings how the file writes numbers and blanks, by the column's name
 * @param keepsSpelling whether cells are written by those spellings, and saved with them. A fit
 *     turns this on. Neither changes what a cell means, so {@code equals} ignores both
 */
public record Schema(
    List<Column> columns,
    boolean named,
    OptionalDouble threshold,
    List<String> fileColumns,
    List<Unmodelled> unmodelled,
    List<String> subject,
    Map<String, Spelling> spellings,
    boolean keepsSpelling) {
  public Schema {
    columns = List.copyOf(columns);
    fileColumns = List.copyOf(fileColumns);
    unmodelled = List.copyOf(unmodelled);
    subject = List.copyOf(subject);
    // Sorted, so that a schema's text is the same in every process and can be a cache's key.
    spellings = Collections.unmodifiableMap(new TreeMap<>(spellings));
    if (columns.isEmpty()) {
      throw new InputException("a table needs at least one column");
    }
    Map<String, Integer> seen = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      Integer first = seen.putIfAbsent(columns.get(i).name(), i);
      if (first != null) {
        throw new InputException(
            "columns %s and %s are both named %s; rename one"
                .formatted(first + 1, i + 1, Messages.quoted(columns.get(i).name())));
      }
    }
  }

  public Schema(
      List<Column> columns, boolean named, OptionalDouble threshold, List<String> fileColumns) {
    this(columns, named, threshold, fileColumns, List.of(), List.of(), Map.of(), false);
  }

  public Schema(List<Column> columns, boolean named) {
    this(columns, named, OptionalDouble.empty(), List.of());
  }

  /** Columns under a header. */
  public static Schema of(Column... columns) {
    return new Schema(List.of(columns), true);
  }

  /** Binary columns with no header. */
  public static Schema binary(int width) {
    return new Schema(
        IntStream.range(0, width).mapToObj(i -> Column.binary("x" + i)).toList(), false);
  }

  /** Binary columns under a header. */
  public static Schema binary(List<String> names) {
    return new Schema(names.stream().map(Column::binary).toList(), true);
  }

  /** Real columns with no header. */
  public static Schema real(int width) {
    return new Schema(
        IntStream.range(0, width).mapToObj(i -> Column.real("x" + i)).toList(), false);
  }

  public Schema withColumns(List<Column> others) {
    return new Schema(
        others, named, threshold, fileColumns, unmodelled, subject, spellings, keepsSpelling);
  }

  /** This schema, with its cells written in the file's own spelling. */
  public Schema keepingSpelling() {
    return new Schema(columns, named, threshold, fileColumns, unmodelled, subject, spellings, true);
  }

  /** A column's spelling, if it is known and kept. */
  public Optional<Spelling> keptSpelling(String column) {
    return keepsSpelling ? Optional.ofNullable(spellings.get(column)) : Optional.empty();
  }

  /** What the training file showed about a column's cells, if that is known. */
  public Optional<Marks> marks(String column) {
    return Optional.ofNullable(spellings.get(column)).flatMap(Spelling::marks);
  }

  /** This schema with a change applied to each column. */
  public Schema map(UnaryOperator<Column> change) {
    return withColumns(columns.stream().map(change).toList());
  }

  /**
   * This schema without one column. The column is remembered, since later files may still have it.
   */
  public Schema leavingOut(int index) {
    List<Column> rest = new ArrayList<>(columns);
    rest.remove(index);
    List<String> all = fileColumns.isEmpty() ? names() : fileColumns;
    return new Schema(rest, named, threshold, all, unmodelled, subject, spellings, keepsSpelling);
  }

  /** This schema with some of its columns taken out of the density. */
  public Schema settingAside(List<Unmodelled> more) {
    Set<String> gone = more.stream().map(Unmodelled::name).collect(Collectors.toSet());
    return new Schema(
        columns.stream().filter(column -> !gone.contains(column.name())).toList(),
        named,
        threshold,
        fileColumns.isEmpty() ? names() : fileColumns,
        Stream.concat(unmodelled.stream(), more.stream()).toList(),
        subject,
        spellings,
        keepsSpelling);
  }

  /**
   * A cell as {@code sample} writes it: in the file's own spelling if that was kept, and otherwise
   * as {@link Column#spell} does, with {@code ?} for a blank.
   */
  public String spell(int index, double value) {
    Column column = columns.get(index);
    Optional<Spelling> spelling = keptSpelling(column.name());
    if (Double.isNaN(value)) {
      return spelling.map(Spelling::blank).orElse("?");
    }
    return spelling.isPresent() && column.isNumeric() && column.notation().equals(Notation.PLAIN)
        ? spelling.get().spell(value)
        : column.spell(value);
  }

  /** The index of the column with this name or, failing that, this index in its file, from 0. */
  public int indexOf(String column) {
    List<String> all = fileColumns.isEmpty() ? names() : fileColumns;
    boolean byIndex =
        !all.contains(column)
            && column.matches("\\d{1,9}")
            && Integer.parseInt(column) < all.size();
    int index = names().indexOf(byIndex ? all.get(Integer.parseInt(column)) : column);
    if (index < 0) {
      throw new InputException(
          named || byIndex
              ? Messages.unknown("column", column, names())
              : "with no header, a column is named by its index, from 0 to "
                  + (all.size() - 1)
                  + ", not "
                  + Messages.quoted(column));
    }
    return index;
  }

  public int width() {
    return columns.size();
  }

  public List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  public boolean allAre(Column.Type type) {
    return columns.stream().allMatch(column -> column.type() == type);
  }

  /**
   * For each of these columns, its index in {@code data}. Columns match by name, in any order and
   * among any others, or by position when either side had no header.
   */
  public int[] locateIn(Schema data) {
    return Matching.locate(this, data);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Schema that && meaning().equals(that.meaning());
  }

  @Override
  public int hashCode() {
    return meaning().hashCode();
  }

  private List<Object> meaning() {
    return List.of(columns, named, threshold, fileColumns, unmodelled, subject);
  }
}
