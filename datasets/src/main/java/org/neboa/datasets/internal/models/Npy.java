package org.neboa.datasets.internal.models;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;
import static org.neboa.api.tensor.DType.INT64;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.neboa.api.InputException;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Shape;

/** NumPy's array file, version 1.0, for little-endian arrays in row-major order. */
final class Npy {
  private static final byte[] MAGIC = "\u0093NUMPY\u0001\u0000".getBytes(ISO_8859_1);
  private static final int PREFIX = MAGIC.length + Short.BYTES;
  private static final int ALIGNMENT = 64;
  private static final Pattern HEADER =
      Pattern.compile(
          "\\{'descr': '(<f4|<f8|<i8)', 'fortran_order': False, 'shape': \\(([\\d, ]{0,100})\\), \\}\\s*");

  private Npy() {}

  static byte[] encode(Array array) {
    int[] extents = array.shape().extents();
    String shape =
        Arrays.stream(extents).mapToObj(Integer::toString).collect(Collectors.joining(", "))
            + (extents.length == 1 ? "," : "");
    String header =
        "{'descr': '"
            + code(array.type())
            + "', 'fortran_order': False, 'shape': ("
            + shape
            + "), }";
    String padded =
        header + " ".repeat(ALIGNMENT - 1 - (PREFIX + header.length()) % ALIGNMENT) + "\n";
    ByteBuffer bytes =
        ByteBuffer.allocate(
                Math.addExact(
                    PREFIX + padded.length(), array.shape().size() * array.type().bytes()))
            .order(LITTLE_ENDIAN);
    array.write(
        bytes.put(MAGIC).putShort((short) padded.length()).put(padded.getBytes(ISO_8859_1)));
    return bytes.array();
  }

  static Array decode(byte[] file) {
    ByteBuffer bytes = ByteBuffer.wrap(file).order(LITTLE_ENDIAN);
    if (file.length < PREFIX || !Arrays.equals(file, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
      throw new InputException("it is not a version 1.0 .npy array");
    }
    int length = Math.min(Short.toUnsignedInt(bytes.getShort(MAGIC.length)), file.length - PREFIX);
    Matcher header = HEADER.matcher(new String(file, PREFIX, length, ISO_8859_1));
    if (!header.matches()) {
      throw new InputException("it is not a row-major array of float32, float64 or int64");
    }
    DType type =
        Arrays.stream(DType.values())
            .filter(t -> code(t).equals(header.group(1)))
            .findFirst()
            .orElseThrow();
    Shape shape = shape(header.group(2));
    if (bytes.position(PREFIX + length).remaining() != (long) shape.size() * type.bytes()) {
      throw new InputException("its length does not match its shape " + shape);
    }
    return Array.read(type, shape, bytes);
  }

  private static Shape shape(String extents) {
    try {
      return Shape.of(
          Pattern.compile("\\d+")
              .matcher(extents)
              .results()
              .mapToInt(match -> Integer.parseInt(match.group()))
              .toArray());
    } catch (IllegalArgumentException impossible) {
      throw new InputException("its shape (" + extents + ") is empty or too large", impossible);
    }
  }

  private static String code(DType type) {
    return switch (type) {
      case FLOAT32 -> "<f4";
      case FLOAT64 -> "<f8";
      case INT64 -> "<i8";
    };
  }
}
