package org.neboa.api.testing;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Op;
import org.neboa.api.tensor.Philox;
import org.neboa.api.tensor.Shape;

/** Each primitive as a formula for the result's element at an index. */
final class ReferencePrimitives {
  private ReferencePrimitives() {}

  static Array apply(Graph.Apply node, List<Array> operands) {
    Shape shape = node.result().shape();
    if (node.op() == Op.RESHAPE) {
      return operands.get(0).reshape(shape);
    }
    ToDoubleFunction<int[]> formula = formula(node, operands);
    double[] values = new double[shape.size()];
    int[] index = new int[shape.rank()];
    for (int i = 0; i < values.length; i++) {
      values[i] = formula.applyAsDouble(index);
      for (int axis = index.length - 1; axis >= 0 && ++index[axis] == shape.extent(axis); axis--) {
        index[axis] = 0;
      }
    }
    return Array.of(shape, values).cast(node.result().type());
  }

  private static ToDoubleFunction<int[]> formula(Graph.Apply node, List<Array> operands) {
    Array x = operands.get(0);
    Array y = operands.get(operands.size() > 1 ? 1 : 0);
    int axis = node.attributes().isEmpty() ? 0 : node.attribute(0);
    return switch (node.op()) {
      case EXP -> i -> Math.exp(at(x, i));
      case LOG -> i -> Math.log(at(x, i));
      case SQRT -> i -> Math.sqrt(at(x, i));
      case TANH -> i -> Math.tanh(at(x, i));
      case COS -> i -> Math.cos(at(x, i));
      case SIGMOID -> i -> 1 / (1 + Math.exp(-at(x, i)));
      case SOFTPLUS -> i -> Math.max(at(x, i), 0) + Math.log1p(Math.exp(-Math.abs(at(x, i))));
      case CAST, BROADCAST -> i -> at(x, i);
      case ADD -> i -> at(x, i) + at(y, i);
      case SUBTRACT -> i -> at(x, i) - at(y, i);
      case MULTIPLY -> i -> at(x, i) * at(y, i);
      case DIVIDE -> i -> at(x, i) / at(y, i);
      case MAXIMUM -> i -> Math.max(at(x, i), at(y, i));
      case GREATER -> i -> at(x, i) > at(y, i) ? 1 : 0;
      case EQUAL -> i -> at(x, i) == at(y, i) ? 1 : 0;
      case SELECT -> i -> at(x, i) != 0 ? at(y, i) : at(operands.get(2), i);
      case MATMUL -> i -> product(x, node.attribute(0) == 1, y, node.attribute(1) == 1, i);
      case SUM -> i -> Arrays.stream(along(x, axis, i)).sum();
      case MAX -> i -> Arrays.stream(along(x, axis, i)).max().orElseThrow();
      case ARGMAX -> i -> argmax(along(x, axis, i));
      case CUMSUM ->
          i ->
              (node.attribute(1) == 1
                      ? IntStream.range(i[axis], x.shape().extent(axis))
                      : IntStream.rangeClosed(0, i[axis]))
                  .mapToDouble(k -> at(x, with(i, axis, k)))
                  .sum();
      case TRANSPOSE ->
          i ->
              at(
                  x,
                  IntStream.range(0, i.length).map(k -> i[node.attributes().indexOf(k)]).toArray());
      case SLICE -> i -> at(x, with(i, axis, i[axis] + node.attribute(1)));
      case CONCAT -> i -> concatenated(operands, axis, i);
      case GATHER -> i -> at(x, with(i, 0, (int) y.get(i[0])));
      case SCATTER_ADD ->
          i ->
              IntStream.range(0, y.shape().size())
                  .filter(k -> y.get(k) == i[0])
                  .mapToDouble(k -> at(x, with(i, 0, k)))
                  .sum();
      case UNIFORM -> uniforms(x.toLongs(), node.attribute(0), node.result().shape());
      case RESHAPE -> throw new AssertionError("a reshape moves no element");
    };
  }

  /** The element at an index of the result, with the operand broadcast to it. */
  private static double at(Array array, int[] index) {
    Shape shape = array.shape();
    int flat = 0;
    for (int axis = 0; axis < shape.rank(); axis++) {
      int extent = shape.extent(axis);
      flat = flat * extent + (extent == 1 ? 0 : index[index.length - shape.rank() + axis]);
    }
    return array.get(flat);
  }

  private static int[] with(int[] index, int axis, int value) {
    int[] changed = index.clone();
    changed[axis] = value;
    return changed;
  }

  /** The elements along a reduced axis, at an index that lacks it. */
  private static double[] along(Array array, int axis, int[] reduced) {
    int[] index = new int[reduced.length + 1];
    Arrays.setAll(index, k -> k == axis ? 0 : reduced[k < axis ? k : k - 1]);
    double[] line = new double[array.shape().extent(axis)];
    Arrays.setAll(line, k -> at(array, with(index, axis, k)));
    return line;
  }

  private static double product(
      Array x, boolean transposeX, Array y, boolean transposeY, int[] index) {
    int row = index.length - 2;
    int column = index.length - 1;
    int innerOfX = transposeX ? row : column;
    int innerOfY = transposeY ? column : row;
    int[] inX = with(index, transposeX ? column : row, index[row]);
    int[] inY = with(index, transposeY ? row : column, index[column]);
    double sum = 0;
    for (int k = 0; k < x.shape().extent(innerOfX); k++) {
      inX[innerOfX] = k;
      inY[innerOfY] = k;
      sum += at(x, inX) * at(y, inY);
    }
    return sum;
  }

  private static int argmax(double[] line) {
    return IntStream.range(0, line.length)
        .reduce((best, k) -> line[k] > line[best] ? k : best)
        .orElseThrow();
  }

  private static double concatenated(List<Array> parts, int axis, int[] index) {
    int offset = index[axis];
    int part = 0;
    while (offset >= parts.get(part).shape().extent(axis)) {
      offset -= parts.get(part++).shape().extent(axis);
    }
    return at(parts.get(part), with(index, axis, offset));
  }

  private static ToDoubleFunction<int[]> uniforms(long[] seed, int stream, Shape shape) {
    float[] values = new float[shape.size()];
    new Philox(seed[0] + stream, seed[1]).uniforms(values, 0, values.length);
    Array drawn = Array.of(shape, values);
    return i -> at(drawn, i);
  }
}
