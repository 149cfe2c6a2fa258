package org.neboa.nd4j.internal.heap;

import java.util.Arrays;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Shape;

/** The primitives that only move values. */
final class Copies {
  private Copies() {}

  static HeapCode.Call concat(Graph.Apply node) {
    int axis = node.attribute(0);
    Shape shape = node.result().shape();
    int width = shape.extent(axis) * View.stride(shape, axis);
    int rows = shape.size() / width;
    int[] widths = node.operands().stream().mapToInt(part -> part.shape().size() / rows).toArray();
    return (operands, results) -> {
      for (int part = 0, at = 0; part < widths.length; at += widths[part++]) {
        for (int row = 0; row < rows; row++) {
          System.arraycopy(
              operands[part], row * widths[part], results[0], row * width + at, widths[part]);
        }
      }
    };
  }

  static HeapCode.Call gather(Graph.Apply node) {
    int width = View.stride(node.result().shape(), 0);
    return (operands, results) -> {
      long[] indices = (long[]) operands[1];
      if (width == 1 && operands[0] instanceof double[] table) {
        Arrays.setAll((double[]) results[0], i -> table[(int) indices[i]]);
      } else {
        for (int i = 0; i < indices.length; i++) {
          System.arraycopy(operands[0], (int) indices[i] * width, results[0], i * width, width);
        }
      }
    };
  }

  /** Between two different types. */
  static void cast(Object from, Object to) {
    if (to instanceof double[] doubles) {
      if (from instanceof float[] floats) {
        for (int i = 0; i < doubles.length; i++) {
          doubles[i] = floats[i];
        }
      } else {
        Arrays.setAll(doubles, i -> (double) ((long[]) from)[i]);
      }
    } else if (to instanceof float[] floats) {
      for (int i = 0; i < floats.length; i++) {
        floats[i] =
            from instanceof double[] doubles ? (float) doubles[i] : (float) ((long[]) from)[i];
      }
    } else {
      long[] longs = (long[]) to;
      for (int i = 0; i < longs.length; i++) {
        longs[i] =
            from instanceof double[] doubles ? (long) doubles[i] : (long) ((float[]) from)[i];
      }
    }
  }
}
