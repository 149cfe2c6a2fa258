package org.neboa.datasets.internal.tables;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.ArrayHeader;

/** The rows of a NumPy or IDX array, as lines of numbers. Axes after the first are flattened. */
final class ArrayRows {
  private static final Map<Integer, String> IDX_TYPES =
      Map.of(0x08, "|u1", 0x09, "|i1", 0x0b, ">i2", 0x0c, ">i4", 0x0d, ">f4", 0x0e, ">f8");
  private static final List<String> BYTES =
      IntStream.range(0, 256).mapToObj(Integer::toString).toList();

  private ArrayRows() {}

  /**
   * The rows, if the stream starts as one of these files does; if not, it is left where it was.
   *
   * @param held whether the rows will be held all at once, which limits their cells
   */
  static Optional<Iterator<Line>> open(BufferedInputStream in, boolean held) throws IOException {
    in.mark(ArrayHeader.NPY_MAGIC.length());
    byte[] start = in.readNBytes(ArrayHeader.NPY_MAGIC.length());
    in.reset();
    if (new String(start, StandardCharsets.ISO_8859_1).equals(ArrayHeader.NPY_MAGIC)) {
      return Optional.of(rows(ArrayHeader.ofNpy(in), in, held));
    }
    if (start.length > 3
        && start[0] == 0
        && start[1] == 0
        && IDX_TYPES.containsKey((int) start[2])) {
      return Optional.of(rows(idxHeader(new DataInputStream(in)), in, held));
    }
    if (start.length > 3 && start[0] == 'P' && start[1] == 'K' && start[2] == 3 && start[3] == 4) {
      throw new InputException(
          "this is a zip archive, such as .xlsx or .npz; save the table as CSV or .npy");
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

  private static Iterator<Line> rows(ArrayHeader header, InputStream in, boolean held)
      throws IOException {
    List<Long> extents = header.extents();
    if (extents.isEmpty() || header.size() == 0) {
      throw new InputException("the array of shape " + extents + " has no rows");
    }
    long rows = extents.get(0);
    if (header.size() / (double) rows > Line.MAX_COLUMNS) {
      throw new InputException(
          "the array of shape "
              + extents
              + " passes the limit of "
              + Line.MAX_COLUMNS
              + " columns");
    }
    if (held && header.size() > Table.MAX_CELLS) {
      throw new InputException(
          "the array of shape " + extents + " passes the limit of " + Table.MAX_CELLS + " cells");
    }
    int width = (int) Math.round(header.size() / (double) rows);
    // Only an array that is stored by rows can be read a row at a time.
    Optional<ByteBuffer> whole =
        header.columnMajor() ? Optional.of(header.readValues(in)) : Optional.empty();
    return LongStream.range(0, rows)
        .mapToObj(
            row -> {
              ByteBuffer values =
                  whole.orElseGet(() -> nextRow(header, in, width, row == rows - 1));
              int first = whole.isPresent() ? (int) row * width : 0;
              return new Line(
                  row + 1,
                  IntStream.range(first, first + width)
                      .mapToObj(cell -> spelled(header.get(values, cell)))
                      .toList(),
                  width);
            })
        .iterator();
  }

  private static ByteBuffer nextRow(ArrayHeader header, InputStream in, int width, boolean last) {
    try {
      return header.readValues(in, width, last);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static String spelled(double value) {
    return value == (int) value && value >= 0 && value < BYTES.size()
        ? BYTES.get((int) value)
        : Messages.number(value);
  }
}
