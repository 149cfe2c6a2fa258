package org.neboa.datasets.internal.tables.arrays;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.neboa.api.InputException;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Shape;

/** NumPy's array file, version 1.0, for little-endian arrays in row-major order. */
public final class Npy {
  private static final byte[] MAGIC = (ArrayHeader.NPY_MAGIC + "\u0001\u0000").getBytes(ISO_8859_1);
  private static final int PREFIX = MAGIC.length + Short.BYTES;
  private static final int ALIGNMENT = 64;

  private static final Map<String, DType> TYPES =
      Map.of("<f4", DType.FLOAT32, "<f8", DType.FLOAT64, "<i8", DType.INT64);

  private Npy() {}

  public static byte[] encode(Array array) {
    int[] extents = array.shape().extents();
    String shape =
        StringUtils.strip(Arrays.toString(extents), "[]") + (extents.length == 1 ? "," : "");
    String code = (array.type() == DType.INT64 ? "<i" : "<f") + array.type().bytes();
    String header =
        "{'descr': '%s', 'fortran_order': False, 'shape': (%s), }".formatted(code, shape);
    String padded =
        header + " ".repeat(ALIGNMENT - 1 - (PREFIX + header.length()) % ALIGNMENT) + "\n";
    int size = Math.addExact(PREFIX + padded.length(), array.shape().size() * array.type().bytes());
    ByteBuffer bytes = ByteBuffer.allocate(size).order(LITTLE_ENDIAN);
    array.write(
        bytes.put(MAGIC).putShort((short) padded.length()).put(padded.getBytes(ISO_8859_1)));
    return bytes.array();
  }

  public static Array decode(byte[] file) throws IOException {
    ByteArrayInputStream in = new ByteArrayInputStream(file);
    ArrayHeader header = ArrayHeader.ofNpy(in);
    DType type = header.columnMajor() ? null : TYPES.get(header.type());
    if (type == null) {
      throw new InputException("it is not a row-major array of float32, float64 or int64");
    }
    if (header.size() < 1 || header.size() > Shape.MAX_SIZE) {
      throw new InputException("its shape " + header.extents() + " is empty or too large");
    }
    Shape shape = Shape.of(header.extents().stream().mapToInt(Long::intValue).toArray());
    // The values are read where they lie: a stream would copy them first.
    if (in.available() != (long) shape.size() * type.bytes()) {
      throw new InputException("its length does not fit its shape " + header.extents());
    }
    return Array.read(
        type,
        shape,
        ByteBuffer.wrap(file).position(file.length - in.available()).order(LITTLE_ENDIAN));
  }
}
