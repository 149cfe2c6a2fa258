package org.neboa.nd4j.internal.cpu.loops;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Op;
import org.neboa.api.tensor.Shape;

/** Where each element of a broadcast, a slice or a transpose lies in its operand. */
public final class StridedView {
  public final int offset;

  /** The axes from last to first. Adjacent axes are merged when one stride covers both. */
  private final int[] extents;

  private final int[] strides;

  private StridedView(int offset, Shape shape, IntUnaryOperator strideOfAxis) {
    int[] merged = new int[shape.rank() + 1];
    int[] steps = new int[shape.rank() + 1];
    int count = 0;
    for (int axis = shape.rank() - 1; axis >= 0; axis--) {
      int stride = strideOfAxis.applyAsInt(axis);
      if (count > 0
          && (shape.extent(axis) == 1 || stride == steps[count - 1] * merged[count - 1])) {
        merged[count - 1] *= shape.extent(axis);
      } else if (shape.extent(axis) > 1) {
        merged[count] = shape.extent(axis);
        steps[count++] = stride;
      }
    }
    this.offset = offset;
    this.extents = count == 0 ? new int[] {1} : Arrays.copyOf(merged, count);
    this.strides = count == 0 ? new int[] {0} : Arrays.copyOf(steps, count);
  }

  /** How a node reads an operand of this shape. */
  public static StridedView of(Graph.Apply node, Shape operand) {
    Shape result = node.result().shape();
    int added = result.rank() - operand.rank();
    int offset = node.op() == Op.SLICE ? node.attribute(1) * stride(operand, node.attribute(0)) : 0;
    IntUnaryOperator ownAxis = node.op() == Op.TRANSPOSE ? node::attribute : axis -> axis - added;
    // An axis that the operand lacks, or has once, is broadcast.
    IntUnaryOperator stride = own -> own < 0 || operand.extent(own) == 1 ? 0 : stride(operand, own);
    return new StridedView(offset, result, ownAxis.andThen(stride));
  }

  /** The product of the extents after an axis. */
  public static int stride(Shape shape, int axis) {
    return IntStream.range(axis + 1, shape.rank()).map(shape::extent).reduce(1, (a, b) -> a * b);
  }

  public boolean isContiguous() {
    return extents.length == 1 && strides[0] == 1;
  }

  public boolean isScalar() {
    return extents.length == 1 && strides[0] == 0;
  }

  /** Copies {@code length} elements of the view, starting at {@code first}. */
  public <A> void copy(PrimitiveLoops<A> loops, A source, int first, int length, A target, int at) {
    int inner = first % extents[0];
    int line = first / extents[0];
    int start = start(line);
    int second = extents.length > 1 ? line % extents[1] : 0;
    for (int done = 0; done < length; ) {
      int run = Math.min(extents[0] - inner, length - done);
      loops.copy(source, start + inner * strides[0], strides[0], target, at + done, run);
      done += run;
      inner = 0;
      line++;
      if (extents.length > 1 && ++second < extents[1]) {
        start += strides[1];
      } else {
        second = 0;
        start = start(line);
      }
    }
  }

  private int start(int line) {
    int start = offset;
    for (int axis = 1, rest = line; axis < extents.length; rest /= extents[axis++]) {
      start += rest % extents[axis] * strides[axis];
    }
    return start;
  }
}
