package org.neboa.api.tensor;

import static org.neboa.api.tensor.DType.INT64;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Checks the operands of a primitive, and makes the tensor that records it. */
final class Operations {
  private Operations() {}

  /** A primitive whose operands and result are floats of one type. */
  static Tensor floats(Op op, Shape shape, List<Tensor> operands, int... attributes) {
    Tensor first = operands.get(0);
    for (Tensor operand : operands) {
      boolean fits = operand.type().isFloat() && operand.type() == first.type();
      require(fits, op + " takes floats of one type", first, operand);
    }
    return primitive(op, first.type(), shape, operands, attributes);
  }

  static Tensor primitive(
      Op op, DType type, Shape shape, List<Tensor> operands, int... attributes) {
    List<Integer> fixed = Arrays.stream(attributes).boxed().toList();
    Origin origin = new Origin.Primitive(op, List.copyOf(operands), fixed);
    return Inspection.located(new Tensor(type, shape, origin));
  }

  /** The product of a and b, where a flip of 1 transposes the last two axes and 0 does not. */
  static Tensor matmul(Tensor a, int flipA, Tensor b, int flipB) {
    int rank = a.shape().rank();
    boolean fit =
        rank == b.shape().rank() && (rank == 2 || (rank == 3 && a.extent(0) == b.extent(0)));
    require(fit, "matmul takes two matrices or two stacks of them", a, b);
    require(a.extent(-1 - flipA) == b.extent(-2 + flipB), "inner extents differ", a, b);
    int[] product = a.shape().extents();
    product[rank - 2] = a.extent(-2 + flipA);
    product[rank - 1] = b.extent(-1 - flipB);
    return floats(Op.MATMUL, Shape.of(product), List.of(a, b), flipA, flipB);
  }

  static Tensor concat(int axis, List<Tensor> parts) {
    Tensor first = parts.get(0);
    Shape across = first.shape().without(axis);
    for (Tensor part : parts) {
      require(part.shape().without(axis).equals(across), "cannot concatenate", first, part);
    }
    int length = parts.stream().mapToInt(part -> part.extent(axis)).sum();
    return parts.size() == 1
        ? first
        : floats(Op.CONCAT, first.shape().with(axis, length), parts, axis);
  }

  static Tensor permute(Tensor x, int[] given) {
    int[] axes = Arrays.stream(given).map(x.shape()::axis).toArray();
    int[] all = IntStream.range(0, x.shape().rank()).toArray();
    boolean permutes = Arrays.equals(Arrays.stream(axes).sorted().toArray(), all);
    require(permutes, Arrays.toString(given) + " does not permute the axes", x);
    Shape shape = Shape.of(Arrays.stream(axes).map(x::extent).toArray());
    return floats(Op.TRANSPOSE, shape, List.of(x), axes);
  }

  static void requireIndexing(Tensor x, Tensor indices) {
    boolean fit = x.type().isFloat() && indices.type() == INT64 && indices.shape().rank() == 1;
    require(fit, "floats are indexed by a vector of integers", x, indices);
  }

  static void require(boolean condition, String problem, Tensor... culprits) {
    if (!condition) {
      throw new IllegalArgumentException(problem + ": " + Arrays.toString(culprits));
    }
  }
}
