package org.neboa.datasets.internal.tables.arrays;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.datasets.internal.tables.cells.BatchSource;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.RawColumn;
import org.neboa.datasets.internal.tables.cells.SourceLayout;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextRows;

/** The rows of a NumPy or IDX array, as numbers. Axes after the first are flattened. */
public final class ArrayRows implements BatchSource {
  private static final Cell BLANK = new Cell(StoredType.NONE, "NaN");
  private static final int BATCH_CELLS = 1 << 17;

  private final ArrayHeader header;
  private final InputStream in;
  private final long rows;
  private final SourceLayout layout;

  /** All the values of an array that is stored by columns, and so cannot be read by rows. */
  private final Optional<ByteBuffer> all;

  private long given;

  /** If all rows will be in one {@code whole} table, the limit on cells applies. */
  public ArrayRows(InputStream in, boolean isIdx, boolean whole) throws IOException {
    this.in = in;
    header = isIdx ? ArrayHeader.ofIdx(new DataInputStream(in)) : ArrayHeader.ofNpy(in);
    String array = "the array of shape " + header.extents();
    if (header.extents().isEmpty() || header.size() == 0) {
      throw new InputException(array + " has no rows");
    }
    rows = header.extents().get(0);
    double columns = header.size() / (double) rows;
    if (columns > Line.MAX_COLUMNS) {
      throw new InputException(array + " passes the limit of " + Line.MAX_COLUMNS + " columns");
    }
    if (whole && header.size() > Table.MAX_CELLS) {
      throw new InputException(array + " passes the limit of " + Table.MAX_CELLS + " cells");
    }
    Schema names = Schema.binary((int) Math.round(columns));
    layout = new SourceLayout(names, 0, row -> "line " + row, ',', true, false, Map.of());
    all = header.columnMajor() ? Optional.of(header.readValues(in)) : Optional.empty();
  }

  @Override
  public SourceLayout layout() {
    return layout;
  }

  @Override
  public boolean read(TextRows into, int most) throws IOException {
    int width = layout.width();
    int count = (int) Math.min(Math.min(most, 1 + BATCH_CELLS / width), rows - given);
    if (count == 0) {
      return false;
    }
    ByteBuffer values =
        all.isPresent() ? all.get() : header.readValues(in, count * width, given + count == rows);
    int start = all.isPresent() ? (int) given * width : 0;
    int first = into.extend(count, row -> given + row + 1);
    TextRows.indices(width, count)
        .forEach(
            column -> {
              RawColumn cells = into.raw(column);
              for (int row = 0; row < count; row++) {
                cells.set(first + row, header.get(values, start + row * width + column), BLANK);
              }
            });
    given += count;
    return true;
  }
}
