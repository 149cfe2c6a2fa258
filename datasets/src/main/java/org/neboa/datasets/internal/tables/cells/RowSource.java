package org.neboa.datasets.internal.tables.cells;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.api.Schema;

/** A table whose format gives one row at a time. */
public interface RowSource extends BatchSource {
  /** The data's columns, whose types mean nothing yet. */
  Schema names();

  /** The next row, or null after the last. */
  @Nullable Line next() throws IOException;

  /** How a message refers to the row with this {@link Line#number}. */
  default String place(long number) {
    return "line " + number;
  }

  @Override
  default SourceLayout layout() {
    return new SourceLayout(names(), 0, this::place, ',', false, false, Map.of());
  }

  @Override
  default boolean read(TextRows into, int most) throws IOException {
    int count = 0;
    do {
      Line line = next();
      if (line == null) {
        break;
      }
      into.add(line);
    } while (++count < most && isReady());
    return count > 0;
  }

  /** Columns under the names that a file gives them. */
  static Schema named(List<String> names) {
    if (names.size() > Line.MAX_COLUMNS) {
      throw new InputException("more than the limit of " + Line.MAX_COLUMNS + " columns");
    }
    return Schema.binary(names.stream().map(name -> Cells.toLabel(name.strip())).toList());
  }
}
