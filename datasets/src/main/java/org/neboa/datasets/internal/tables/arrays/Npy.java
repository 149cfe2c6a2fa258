package org.neboa.datasets.internal.tables.arrays;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;
import static org.neboa.api.tensor.DType.INT64;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.neboa.api.InputException;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Shape;

/** NumPy's array file, version 1.0, for little-endian arrays in row-major order. */
public final class Npy {
  private static final byte[] MAGIC = (ArrayHeader.NPY_MAGIC + "\u0001\u0000").getBytes(ISO_8859_1);
  private static final int PREFIX = MAGIC.length + Short.BYTES;
  private static final int ALIGNMENT = 64;

  private Npy() {}

  public static byte[] encode(Array array) {
    int[] extents = array.shape().extents();
    String shape =
        Arrays.stream(extents).mapToObj(Integer::toString).collect(Collectors.joining(", "))
            + (extents.length == 1 ? "," : "");
    String header =
        "{'descr': '%s', 'fortran_order': False, 'shape': (%s), }"
            .formatted(code(array.type()), shape);
    String padded =
        header + " ".repeat(ALIGNMENT - 1 - (PREFIX + header.length()) % ALIGNMENT) + "\n";
    int size = Math.addExact(PREFIX + padded.length(), array.shape().size() * array.type().bytes());
    ByteBuffer bytes = ByteBuffer.allocate(size).order(LITTLE_ENDIAN);
    array.write(
        bytes.put(MAGIC).putShort((short) padded.length()).put(padded.getBytes(ISO_8859_1)));
    return bytes.array();
  }

  public static Array decode(byte[] file) throws IOException {
    InputStream in = new ByteArrayInputStream(file);
    ArrayHeader header = ArrayHeader.ofNpy(in);
    DType type =
        Arrays.stream(DType.values())
            .filter(known -> code(known).equals(header.type()) && !header.columnMajor())
            .findFirst()
            .orElseThrow(
                () ->
                    new InputException("it is not a row-major array of float32, float64 or int64"));
    if (header.size() < 1 || header.size() > Shape.MAX_SIZE) {
      throw new InputException("its shape " + header.extents() + " is empty or too large");
    }
    Shape shape = Shape.of(header.extents().stream().mapToInt(Long::intValue).toArray());
    return Array.read(type, shape, header.readValues(in));
  }

  private static String code(DType type) {
    return switch (type) {
      case FLOAT32 -> "<f4";
      case FLOAT64 -> "<f8";
      case INT64 -> "<i8";
    };
  }
}
