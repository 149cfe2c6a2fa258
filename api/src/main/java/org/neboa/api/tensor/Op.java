package org.neboa.api.tensor;

/**
 * The primitives that every backend implements, forward only. Operands are floats of one type
 * unless a primitive says otherwise; attributes are the integers fixed when a step is traced.
 */
public enum Op {
  EXP,
  LOG,
  SQRT,
  TANH,
  COS,
  /** {@code 1 / (1 + exp(-x))}. */
  SIGMOID,
  /** {@code log(1 + exp(x))}, finite for every finite x. */
  SOFTPLUS,
  /** To the result's type; floats become integers by truncation. */
  CAST,

  /** Like the next six, broadcasts its two operands. */
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  MAXIMUM,
  /** 1 where the first operand is greater, else 0, in the operands' type. */
  GREATER,
  /** 1 where the operands are equal, else 0, in the operands' type. */
  EQUAL,
  /** The second operand where the first is not 0, else the third. All have one shape. */
  SELECT,

  /** Two matrices, or two equally long stacks of them. Attributes: 1 for each to transpose. */
  MATMUL,
  /** Removes the axis in its attribute, like the next two. */
  SUM,
  MAX,
  /** The first index of the maximum, as an integer. */
  ARGMAX,
  /** Inclusive running sum. Attributes: the axis, and 1 to run from the end. */
  CUMSUM,

  /** To the result's shape. Takes integers too. */
  RESHAPE,
  /** Attributes: for each axis of the result, the operand's axis. */
  TRANSPOSE,
  /** To the result's shape. */
  BROADCAST,
  /** Attributes: the axis and the first index; the result's shape gives the length. */
  SLICE,
  /** Any number of operands. Attribute: the axis. */
  CONCAT,
  /** The first operand's entries along axis 0, at a vector of integer indices. */
  GATHER,
  /** The adjoint of {@link #GATHER}: adds entries into zeros of the result's shape. */
  SCATTER_ADD,

  /**
   * {@link Philox#uniforms} for the integer seed {@code (s0 + stream, s1)}, where the operand is
   * {@code (s0, s1)} and the attribute is the stream.
   */
  UNIFORM
}
