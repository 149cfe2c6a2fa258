package org.neboa.datasets.internal.tables.arrays;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Line;

/** The rows of a NumPy or IDX array, as lines of numbers. Axes after the first are flattened. */
public final class ArrayRows {
  /** NumPy's name for each of IDX's type codes. */
  private static final Map<Integer, String> IDX_TYPES =
      Map.of(0x08, "|u1", 0x09, "|i1", 0x0b, ">i2", 0x0c, ">i4", 0x0d, ">f4", 0x0e, ">f8");

  private static final List<String> BYTE_TEXTS =
      IntStream.range(0, 256).mapToObj(Integer::toString).toList();

  private ArrayRows() {}

  /**
   * The rows, if the stream holds an array. If it does not, nothing is consumed.
   *
   * @param whole whether all rows will be in memory at once, so that the limit on cells applies
   */
  public static Optional<Stream<Line>> open(BufferedInputStream in, boolean whole)
      throws IOException {
    in.mark(ArrayHeader.NPY_MAGIC.length());
    String start = new String(in.readNBytes(ArrayHeader.NPY_MAGIC.length()), ISO_8859_1);
    in.reset();
    if (start.equals(ArrayHeader.NPY_MAGIC)) {
      return Optional.of(rows(ArrayHeader.ofNpy(in), in, whole));
    }
    if (start.length() > 3
        && start.startsWith("\0\0")
        && IDX_TYPES.containsKey((int) start.charAt(2))) {
      return Optional.of(rows(idxHeader(new DataInputStream(in)), in, whole));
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

  private static Stream<Line> rows(ArrayHeader header, InputStream in, boolean whole)
      throws IOException {
    String array = "the array of shape " + header.extents();
    if (header.extents().isEmpty() || header.size() == 0) {
      throw new InputException(array + " has no rows");
    }
    long rows = header.extents().get(0);
    if (header.size() / (double) rows > Line.MAX_COLUMNS) {
      throw new InputException(array + " passes the limit of " + Line.MAX_COLUMNS + " columns");
    }
    if (whole && header.size() > Table.MAX_CELLS) {
      throw new InputException(array + " passes the limit of " + Table.MAX_CELLS + " cells");
    }
    int width = (int) Math.round(header.size() / (double) rows);
    // Only an array that is stored by rows can be read a row at a time.
    Optional<ByteBuffer> all =
        header.columnMajor() ? Optional.of(header.readValues(in)) : Optional.empty();
    return LongStream.range(0, rows)
        .mapToObj(
            row -> {
              ByteBuffer values = all.orElseGet(() -> nextRow(header, in, width, row == rows - 1));
              int first = all.isPresent() ? (int) row * width : 0;
              IntStream cells = IntStream.range(first, first + width);
              return new Line(
                  row + 1, cells.mapToObj(i -> text(header.get(values, i))).toList(), width);
            });
  }

  private static ByteBuffer nextRow(ArrayHeader header, InputStream in, int width, boolean last) {
    try {
      return header.readValues(in, width, last);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static String text(double value) {
    return value == (int) value && value >= 0 && value < BYTE_TEXTS.size()
        ? BYTE_TEXTS.get((int) value)
        : Messages.number(value);
  }
}
