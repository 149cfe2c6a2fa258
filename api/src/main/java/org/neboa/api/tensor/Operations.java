package org.neboa.api.tensor;

import static org.neboa.api.tensor.DType.INT64;

import java.util.Arrays;
import java.util.List;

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
