package org.neboa.api.tensor;

import java.util.List;

/** How a tensor came to be. Differentiation and compilation read it; models have no need to. */
public sealed interface Origin {
  /** The tensors that this one is computed from, with a kernel standing for its definition. */
  default List<Tensor> operands() {
    return List.of();
  }

  /** State or input of a step. */
  record Placeholder() implements Origin {}

  /** A value fixed in the compiled program. */
  record Constant(Array value) implements Origin {}

  /** The result of a primitive. */
  record Primitive(Op op, List<Tensor> operands, List<Integer> attributes) implements Origin {}

  /** Another tensor's value under a new identity. */
  record Alias(Tensor operand, boolean passesGradient) implements Origin {
    @Override
    public List<Tensor> operands() {
      return List.of(operand);
    }
  }

  /** One result of a kernel; {@code definition} holds all of them, written in primitives. */
  record Fused(Kernel kernel, List<Tensor> arguments, List<Tensor> definition, int result)
      implements Origin {
    @Override
    public List<Tensor> operands() {
      return List.of(definition.get(result));
    }
  }
}
