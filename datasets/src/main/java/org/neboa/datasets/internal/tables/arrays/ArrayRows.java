package org.neboa.datasets.internal.tables.arrays;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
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
  /** NumPy's name for each of IDX's type codes. */
  private static final Map<Integer, String> IDX_TYPES =
      Map.of(0x08, "|u1", 0x09, "|i1", 0x0b, ">i2", 0x0c, ">i4", 0x0d, ">f4", 0x0e, ">f8");

  private static final Cell BLANK = new Cell(StoredType.NONE, "NaN");
  private static final int BATCH_CELLS = 1 << 17;

  private final ArrayHeader header;
  private final InputStream in;
  private final long rows;
  private final SourceLayout layout;

  /** All the values of an array that is stored by columns, and so cannot be read by rows. */
  private final Optional<ByteBuffer> all;

  private long given;

  /**
   * The rows, if the stream holds an array. If it does not, nothing is consumed.
   *
   * @param whole whether all rows will be in memory at once, so that the limit on cells applies
   */
  public static Optional<BatchSource> open(BufferedInputStream in, boolean whole)
      throws IOException {
    in.mark(ArrayHeader.NPY_MAGIC.length());
    String start = new String(in.readNBytes(ArrayHeader.NPY_MAGIC.length()), ISO_8859_1);
    in.reset();
    if (start.equals(ArrayHeader.NPY_MAGIC)) {
      return Optional.of(new ArrayRows(ArrayHeader.ofNpy(in), in, whole));
    }
    if (start.length() > 3
        && start.startsWith("\0\0")
        && IDX_TYPES.containsKey((int) start.charAt(2))) {
      return Optional.of(new ArrayRows(idxHeader(new DataInputStream(in)), in, whole));
    }

    return Optional.empty();
  }

  private static ArrayHeader idxHeader(DataInputStream in) throws IOException {
    int magic = in.readInt();
    List<Long> extents = new ArrayList<>();
    for (int axis = 0; axis < (magic & 0xff); axis++) {
      extents.add(Integer.toUnsignedLong(in.readInt()));
    }
    return new ArrayHeader(requireNonNull(IDX_TYPES.get(magic >> 8)), false, extents);
  }

  private ArrayRows(ArrayHeader header, InputStream in, boolean whole) throws IOException {
    String array = "the array of shape " + header.extents();
    if (header.extents().isEmpty() || header.size() == 0) {
      throw new InputException(array + " has no rows");
    }
    this.header = header;
    this.in = in;
    rows = header.extents().get(0);
    if (header.size() / (double) rows > Line.MAX_COLUMNS) {
      throw new InputException(array + " passes the limit of " + Line.MAX_COLUMNS + " columns");
    }
    if (whole && header.size() > Table.MAX_CELLS) {
      throw new InputException(array + " passes the limit of " + Table.MAX_CELLS + " cells");
    }
    int width = (int) Math.round(header.size() / (double) rows);

    layout =
        new SourceLayout(Schema.binary(width), 0, row -> "line " + row, ',', true, false, Map.of());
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
