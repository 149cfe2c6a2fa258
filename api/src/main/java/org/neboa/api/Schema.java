package org.neboa.api;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.IntStream;
import org.neboa.api.internal.Spelling;

/**
 * A table's columns.
 *
 * @param named whether the names came from a header; if not, they are x0, x1...
 * @param threshold the grey level from which a number in a file was read as 1, if the bits came so
 */
public record Schema(List<Column> columns, boolean named, OptionalDouble threshold) {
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
                .formatted(first + 1, i + 1, Spelling.quoted(columns.get(i).name())));
      }
    }
  }

  public Schema(List<Column> columns, boolean named) {
    this(columns, named, OptionalDouble.empty());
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

  public Schema withColumns(List<Column> others) {
    return new Schema(others, named, threshold);
  }

  /** The index of the column with this name or, failing that, this index counted from 0. */
  public int indexOf(String column) {
    int index = names().indexOf(column);
    if (index < 0 && column.matches("\\d{1,9}") && Integer.parseInt(column) < width()) {
      return Integer.parseInt(column);
    }
    if (index < 0) {
      throw new InputException(
          named
              ? Spelling.unknown("column", column, names())
              : "with no header, a column is named by its index, from 0 to "
                  + (width() - 1)
                  + ", not "
                  + Spelling.quoted(column));
    }
    return index;
  }

  public int width() {
    return columns.size();
  }

  public List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  /**
   * For each of these columns, its index in {@code data}. Columns match by name, in any order, or
   * by position when either side had no header.
   */
  public int[] locateIn(Schema data) {
    Map<String, Integer> indices = new HashMap<>();
    data.columns.forEach(column -> indices.put(column.name(), indices.size()));
    List<String> missing = names().stream().filter(name -> !indices.containsKey(name)).toList();
    if (named && data.named && !missing.isEmpty()) {
      throw new InputException(
          "the model needs the column %s, but the header has %s"
              .formatted(Spelling.quoted(missing.get(0)), Spelling.listed(data.names())));
    }
    if (data.width() != width()) {
      throw new InputException(
          "the data has %s columns, but the model has %s%s"
              .formatted(
                  data.width(),
                  width(),
                  named && data.named ? "; remove " + Spelling.listed(extraIn(data)) : ""));
    }
    return data.named && missing.isEmpty()
        ? names().stream().mapToInt(indices::get).toArray()
        : IntStream.range(0, width()).toArray();
  }

  private List<String> extraIn(Schema data) {
    Set<String> known = Set.copyOf(names());
    return data.names().stream().filter(name -> !known.contains(name)).toList();
  }
}
