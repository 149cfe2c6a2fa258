package org.neboa.api.tensor;

import java.util.List;
import java.util.Map;

/**
 * A traced step, as a backend receives it: nodes in an order that can be run, none of them dead.
 * Every node reads the state from before the run; the updates take effect together at its end.
 *
 * @param mayFuse whether the backend's kernels are on, and with them any other code of its own that
 *     stands in for its library's primitives
 */
public record Graph(
    Named<Value> state,
    Named<Value> inputs,
    Map<Value, Array> constants,
    List<Node> nodes,
    Named<Value> updates,
    Named<Value> outputs,
    boolean mayFuse) {
  /** One tensor of a graph; {@code id} is unique within it. */
  public record Value(int id, DType type, Shape shape) {}

  /** One computation. */
  public sealed interface Node {
    List<Value> operands();

    List<Value> results();

    /** The shape of an operand. */
    default Shape shape(int operand) {
      return operands().get(operand).shape();
    }
  }

  /** A primitive, with the attributes that its {@link Op} describes. */
  public record Apply(Op op, List<Value> operands, List<Integer> attributes, Value result)
      implements Node {
    @Override
    public List<Value> results() {
      return List.of(result);
    }

    public int attribute(int index) {
      return attributes.get(index);
    }
  }

  /** A kernel that the backend offered. */
  public record Call(Kernel kernel, List<Value> operands, List<Value> results) implements Node {}
}
