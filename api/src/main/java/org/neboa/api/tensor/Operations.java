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
      require(
          operand.type().isFloat() && operand.type() == first.type(),
          op + " takes floats of one type",
          first,
          operand);
    }
    return primitive(op, first.type(), shape, operands, attributes);
  }

  static Tensor primitive(
      Op op, DType type, Shape shape, List<Tensor> operands, int... attributes) {
    return Inspection.located(
        new Tensor(
            type,
            shape,
            new Origin.Primitive(
                op, List.copyOf(operands), Arrays.stream(attributes).boxed().toList())));
  }

  /** The product of a and b, where a flip of 1 transposes the last two axes and 0 does not. */
  static Tensor matmul(Tensor a, int flipA, Tensor b, int flipB) {
    int rank = a.shape().rank();
    require(
        rank == b.shape().rank() && (rank == 2 || (rank == 3 && a.extent(0) == b.extent(0))),
        "matmul takes two matrices or two stacks of them",
        a,
        b);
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
    require(
        Arrays.equals(
            Arrays.stream(axes).sorted().toArray(), IntStream.range(0, x.shape().rank()).toArray()),
        Arrays.toString(given) + " does not permute the axes",
        x);
    return floats(
        Op.TRANSPOSE, Shape.of(Arrays.stream(axes).map(x::extent).toArray()), List.of(x), axes);
  }

  static void requireIndexing(Tensor x, Tensor indices) {
    require(
        x.type().isFloat() && indices.type() == INT64 && indices.shape().rank() == 1,
        "floats are indexed by a vector of integers",
        x,
        indices);
  }

  static void require(boolean condition, String problem, Tensor... culprits) {
    if (!condition) {
      throw new IllegalArgumentException(problem + ": " + Arrays.toString(culprits));
    }
  }
}
