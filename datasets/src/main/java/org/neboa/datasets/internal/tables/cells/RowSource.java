package org.neboa.datasets.internal.tables.cells;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.api.Schema;

/** The rows of an open table in any format. Each is read when it is asked for. */
public interface RowSource extends Closeable {
  /** A table that has no rows, which is an error unless it is one part of many. */
  final class EmptyException extends InputException {
    private static final long serialVersionUID = 1;

    public EmptyException(String message) {
      super(message);
    }
  }

  /** The data's columns, whose types mean nothing yet. */
  Schema names();

  /** The next row, or null after the last. It has a cell for each column. */
  @Nullable Line next() throws IOException;

  /** False if {@link #next} would have to wait for a pipe. */
  default boolean isReady() throws IOException {
    return true;
  }

  /** How many columns to the left of {@link #names} are not data. */
  default int unnamed() {
    return 0;
  }

  /** How a message refers to the row with this {@link Line#number}. */
  default String place(long number) {
    return "line " + number;
  }

  default char separator() {
    return ',';
  }

  /** Whether the format itself says that numbers have a decimal point. */
  default boolean hasDecimalPoints() {
    return false;
  }

  /** Whether a column of blanks may leave no trace, as in the JSON that Spark writes. */
  default boolean omitsBlanks() {
    return false;
  }

  /** The types that pandas gave the columns, by their names, if it wrote the file. */
  default Map<String, String> dtypes() {
    return Map.of();
  }

  @Override
  default void close() throws IOException {}

  /** Columns under the names that a file gives them. */
  static Schema named(List<String> names) {
    if (names.size() > Line.MAX_COLUMNS) {
      throw new InputException("more than the limit of " + Line.MAX_COLUMNS + " columns");
    }
    return Schema.binary(names.stream().map(name -> Cells.toLabel(name.strip())).toList());
  }
}
