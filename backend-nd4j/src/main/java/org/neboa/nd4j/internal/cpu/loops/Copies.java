package org.neboa.nd4j.internal.cpu.loops;

import java.util.Arrays;
import java.util.List;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Op;
import org.neboa.api.tensor.Shape;
import org.neboa.nd4j.internal.plan.Buffer;

/** The primitives that only move values. */
public final class Copies {
  private Copies() {}

  public static Runnable concat(Graph.Apply node, List<Buffer> operands, Buffer result) {
    int axis = node.attribute(0);
    Shape shape = node.result().shape();
    int width = shape.extent(axis) * StridedView.stride(shape, axis);
    int rows = shape.size() / width;
    return () -> {
      Object target = result.writeHeap();
      int at = 0;
      for (Buffer operand : operands) {
        Object source = operand.readHeap();
        int length = operand.size() / rows;
        for (int row = 0; row < rows; row++) {
          System.arraycopy(source, row * length, target, row * width + at, length);
        }
        at += length;
      }
    };
  }

  public static Runnable gather(Graph.Apply node, List<Buffer> operands, Buffer result) {
    int width = StridedView.stride(node.result().shape(), 0);
    return () -> {
      Object source = operands.get(0).readHeap();
      long[] indices = (long[]) operands.get(1).readHeap();
      Object target = result.writeHeap();
      if (width == 1 && source instanceof double[] table) {
        Arrays.setAll((double[]) target, i -> table[(int) indices[i]]);
      } else {
        for (int i = 0; i < indices.length; i++) {
          System.arraycopy(source, (int) indices[i] * width, target, i * width, width);
        }
      }
    };
  }

  /** {@link Op#SELECT} without the Vector API. */
  public static void select(List<Buffer> operands, Buffer target) {
    Object condition = operands.get(0).readHeap();
    Object then = operands.get(1).readHeap();
    Object otherwise = operands.get(2).readHeap();
    Object result = target.writeHeap();
    if (result instanceof float[] chosen) {
      for (int i = 0; i < chosen.length; i++) {
        chosen[i] = ((float[]) (((float[]) condition)[i] != 0 ? then : otherwise))[i];
      }
    } else {
      Arrays.setAll(
          (double[]) result,
          i -> ((double[]) (((double[]) condition)[i] != 0 ? then : otherwise))[i]);
    }
  }

  /** Converts between arrays of two different types. */
  public static void cast(Object from, Object to) {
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
