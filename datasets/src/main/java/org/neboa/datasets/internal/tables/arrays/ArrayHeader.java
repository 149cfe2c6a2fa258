package org.neboa.datasets.internal.tables.arrays;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.neboa.api.InputException;

/** The layout of an array in a file. Its type is in NumPy's notation, such as {@code <f8}. */
record ArrayHeader(String type, boolean columnMajor, List<Long> extents) {
  static final String NPY_MAGIC = "\u0093NUMPY";

  private static final int MAX_BYTES = Integer.MAX_VALUE - 8;
  private static final int MAX_HEADER_LENGTH = 1 << 16;
  private static final Pattern TYPE = Pattern.compile("'descr': *'([<>|](?:f[48]|[iu][1248]|b1))'");
  private static final Pattern ORDER = Pattern.compile("'fortran_order': *(True|False)");
  private static final Pattern SHAPE =
      Pattern.compile("'shape': *\\(((?: *\\d{1,18}L?(?:,|(?=\\)))){0,32}) *\\)");

  /** NumPy's name for each of IDX's type codes. */
  private static final Map<Integer, String> IDX_TYPES =
      Map.of(0x08, "|u1", 0x09, "|i1", 0x0b, ">i2", 0x0c, ">i4", 0x0d, ">f4", 0x0e, ">f8");

  static ArrayHeader ofIdx(DataInputStream in) throws IOException {
    int magic = in.readInt();
    List<Long> extents = new ArrayList<>();
    for (int axis = 0; axis < (magic & 0xff); axis++) {
      extents.add(Integer.toUnsignedLong(in.readInt()));
    }
    return new ArrayHeader(requireNonNull(IDX_TYPES.get(magic >> 8)), false, extents);
  }

  /** Reads the start of a {@code .npy} file of any version. */
  static ArrayHeader ofNpy(InputStream in) throws IOException {
    ByteBuffer start = readFully(in, NPY_MAGIC.length() + 2);
    if (!ISO_8859_1.decode(start).toString().startsWith(NPY_MAGIC)) {
      throw new InputException("it is not a .npy array");
    }
    boolean isShort = start.get(NPY_MAGIC.length()) == 1;
    ByteBuffer field = readFully(in, isShort ? Short.BYTES : Integer.BYTES);
    int length = isShort ? Short.toUnsignedInt(field.getShort()) : field.getInt();
    if (length < 0 || length > MAX_HEADER_LENGTH) {
      throw new InputException("its .npy header is damaged");
    }
    String text = new String(readFully(in, length).array(), ISO_8859_1);
    Matcher type = TYPE.matcher(text);
    Matcher order = ORDER.matcher(text);
    Matcher shape = SHAPE.matcher(text);
    if (!type.find() || !order.find() || !shape.find()) {
      throw new InputException(
          "it is not a plain array of booleans, integers, float32 or float64; save it with astype(float)");
    }
    List<Long> extents =
        Stream.of(StringUtils.split(shape.group(1), " ,L")).map(Long::valueOf).toList();
    return new ArrayHeader(type.group(1), order.group(1).equals("True"), extents);
  }

  /** The number of values; a double, so that no product overflows. */
  double size() {
    return extents.stream().mapToDouble(Long::doubleValue).reduce(1, (a, b) -> a * b);
  }

  /** Reads what follows the header, which must be the values and no more. */
  ByteBuffer readValues(InputStream in) throws IOException {
    return readValues(in, size(), true);
  }

  /** Reads the next values. After the last ones, the stream must end. */
  ByteBuffer readValues(InputStream in, double count, boolean last) throws IOException {
    if (count * elementBytes() > MAX_BYTES) {
      throw new InputException(
          "an array of shape " + extents + " passes the limit of " + MAX_BYTES + " bytes");
    }
    ByteBuffer values = readFully(in, (int) (count * elementBytes()));
    if (last && in.read() >= 0) {
      throw new InputException("it is longer than its shape " + extents + " allows");
    }
    return values.order(type.startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
  }

  /** The value at a row-major index. */
  double get(ByteBuffer values, int index) {
    int at = (columnMajor ? columnMajorIndex(index) : index) * elementBytes();
    if (type.charAt(1) == 'f') {
      return elementBytes() == Float.BYTES ? values.getFloat(at) : values.getDouble(at);
    }
    long signed =
        switch (elementBytes()) {
          case Byte.BYTES -> values.get(at);
          case Short.BYTES -> values.getShort(at);
          case Integer.BYTES -> values.getInt(at);
          default -> values.getLong(at);
        };
    return (double) signed
        + (type.charAt(1) == 'u' && signed < 0 ? Math.scalb(1.0, Byte.SIZE * elementBytes()) : 0);
  }

  private int columnMajorIndex(int index) {
    long rest = index;
    long stored = 0;
    for (int axis = extents.size() - 1; axis >= 0; axis--) {
      stored = stored * extents.get(axis) + rest % extents.get(axis);
      rest /= extents.get(axis);
    }
    return (int) stored;
  }

  private int elementBytes() {
    return type.charAt(2) - '0';
  }

  /** Allocates as the bytes arrive, so a header that claims too many cannot fill the heap. */
  private static ByteBuffer readFully(InputStream in, int length) throws IOException {
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException();
    }
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
