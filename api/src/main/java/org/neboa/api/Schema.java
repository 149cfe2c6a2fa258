package org.neboa.api;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.internal.Messages;

/**
 * A table's columns.
 *
 * @param named whether the names came from a header; if not, they are x0, x1...
 * @param layout what is remembered of their file, which is for neboa's own use
 */
public record Schema(List<Column> columns, boolean named, FileLayout layout) {
  public Schema {
    columns = List.copyOf(columns);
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

  public Schema(List<Column> columns, boolean named) {
    this(columns, named, FileLayout.NONE);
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
    return new Schema(others, named, layout);
  }

  public Schema withLayout(FileLayout other) {
    return new Schema(columns, named, other);
  }

  /** This schema, with its cells written in the file's own spelling. */
  public Schema keepingSpelling() {
    return withLayout(layout.withSpellings(layout.spellings(), true));
  }

  /** This schema with some columns, by name or index, as the inputs of a conditional model. */
  public Schema withInputs(List<String> given) {
    List<String> inputs =
        given.stream()
            .mapToInt(this::indexOf)
            .distinct()
            .sorted()
            .mapToObj(i -> columns.get(i).name())
            .toList();
    if (inputs.size() == width()) {
      throw new InputException("every column is an input, so there is nothing to model");
    }
    return withLayout(layout.withInputs(inputs));
  }

  /** The indices of the columns that a conditional model takes as given; none for a joint one. */
  public int[] inputs() {
    Set<String> given = Set.copyOf(layout.inputs());
    return IntStream.range(0, given.isEmpty() ? 0 : width())
        .filter(i -> given.contains(columns.get(i).name()))
        .toArray();
  }

  /** Whether the rows that share a key follow one another. */
  public boolean isSequential() {
    return !layout.sequence().isEmpty();
  }

  /** The names of all the file's columns, with any that were left out. */
  public List<String> fileNames() {
    return layout.columns().isEmpty() ? names() : layout.columns();
  }

  /** This schema with a change applied to each column. */
  public Schema map(UnaryOperator<Column> change) {
    return withColumns(columns.stream().map(change).toList());
  }

  /** This schema without one column, which is remembered, since later files may still have it. */
  public Schema leavingOut(int index) {
    List<Column> rest = new ArrayList<>(columns);
    rest.remove(index);
    return new Schema(
        rest, named, layout.withColumns(fileNames(), layout.unmodelled(), layout.subject()));
  }

  /** This schema with some of its columns taken out of the density. */
  public Schema settingAside(List<Unmodelled> more) {
    Set<String> gone = more.stream().map(Unmodelled::name).collect(Collectors.toSet());
    List<Unmodelled> all = Stream.concat(layout.unmodelled().stream(), more.stream()).toList();
    List<Column> rest = columns.stream().filter(column -> !gone.contains(column.name())).toList();
    return new Schema(rest, named, layout.withColumns(fileNames(), all, layout.subject()));
  }

  /**
   * A cell as {@code sample} writes it: in the file's own spelling if that was kept, and otherwise
   * as {@link Column#spell} does, with {@code ?} for a blank.
   */
  public String spell(int index, double value) {
    return layout.spell(columns.get(index), value);
  }

  /** The index of the column with this name or, failing that, this index in its file, from 0. */
  public int indexOf(String column) {
    List<String> all = fileNames();
    int place = !all.contains(column) && column.matches("\\d{1,9}") ? Integer.parseInt(column) : -1;
    boolean byIndex = place >= 0 && place < all.size();
    int index = names().indexOf(byIndex ? all.get(place) : column);
    if (index < 0) {
      throw new InputException(
          named || byIndex
              ? Messages.unknown("column", column, names())
              : "with no header, a column is named by its index, from 0 to %s, not %s"
                  .formatted(all.size() - 1, Messages.quoted(column)));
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
}
