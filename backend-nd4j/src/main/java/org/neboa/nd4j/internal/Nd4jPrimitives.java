package org.neboa.nd4j.internal;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarAdd;
import org.nd4j.linalg.api.ops.impl.transforms.floating.Sqrt;
import org.nd4j.linalg.api.ops.impl.transforms.same.Abs;
import org.nd4j.linalg.api.ops.impl.transforms.same.Negative;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Cos;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Exp;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Log;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Sigmoid;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Tanh;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.NDArrayIndex;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Shape;
import org.neboa.nd4j.internal.cpu.loops.Copies;
import org.neboa.nd4j.internal.cpu.loops.StridedView;
import org.neboa.nd4j.internal.cpu.loops.Uniforms;
import org.neboa.nd4j.internal.cpu.matmul.BlasMatmul;
import org.neboa.nd4j.internal.plan.Buffer;
import org.neboa.nd4j.internal.plan.BufferPlan;
import org.neboa.nd4j.internal.plan.Workers;

/**
 * Compiles each primitive to ND4J calls on the planned buffers. Operands are given the simplest
 * shape that will do, since ND4J has special cases for scalars, vectors and extents of 1.
 */
record Nd4jPrimitives(BufferPlan plan, Workers workers, Nd4jCalls calls) {
  /** Fewer elements than this are not worth waking a thread for. */
  private static final int MIN_PER_THREAD = 16_000;

  Nd4jPrimitives(BufferPlan plan, Workers workers) {
    this(plan, workers, new Nd4jCalls());
  }

  Runnable compile(Graph.Apply node) {
    Buffer result = plan.of(node.result());
    List<Buffer> operands = plan.of(node.operands());
    Buffer x = operands.get(0);
    return switch (node.op()) {
      case MATMUL -> BlasMatmul.compile(node, x, operands.get(1), result, workers);
      // ND4J's select takes 200 ns an element, and its generator is not Philox.
      case SELECT -> () -> Copies.select(operands, result);
      case UNIFORM -> () -> Uniforms.draw(x, node.attribute(0), result, workers);
      default ->
          sequence(() -> operands.forEach(Buffer::readNative), result::writeNative, call(node));
    };
  }

  void close() {
    calls.close();
  }

  private Runnable call(Graph.Apply node) {
    return switch (node.op()) {
      case EXP -> transform(node, Exp::new);
      case LOG -> transform(node, Log::new);
      case SQRT -> transform(node, Sqrt::new);
      case TANH -> transform(node, Tanh::new);
      case COS -> transform(node, Cos::new);
      case SIGMOID -> transform(node, Sigmoid::new);
      case SOFTPLUS -> inParts(node, this::softplus);
      case CAST -> assign(aligned(node, 0), whole(node.result()));
      case BROADCAST -> broadcast(node);
      case ADD -> binary("add", node, whole(node.result()));
      case SUBTRACT -> binary("subtract", node, whole(node.result()));
      case MULTIPLY -> binary("multiply", node, whole(node.result()));
      case DIVIDE -> binary("realdiv", node, whole(node.result()));
      case MAXIMUM -> binary("maximum", node, whole(node.result()));
      case GREATER -> compare("greater", node);
      case EQUAL -> compare("equals", node);
      case SUM -> reduce("reduce_sum", node);
      case MAX -> reduce("reduce_max", node);
      case ARGMAX -> reduce("argmax", node);
      case CUMSUM -> cumsum(node);
      case TRANSPOSE -> transpose(node);
      case SLICE -> slice(node);
      case CONCAT -> concat(node);
      case GATHER -> gather(node);
      case SCATTER_ADD -> scatterAdd(node);
      case MATMUL, SELECT, UNIFORM, RESHAPE ->
          throw new IllegalArgumentException(node.op() + " is not an ND4J call");
    };
  }

  /** An elementwise function of one thread's part of the operand. */
  private interface Part {
    Runnable bind(int part, INDArray x, INDArray result);
  }

  private Runnable inParts(Graph.Apply node, Part function) {
    Buffer x = plan.of(node.operands().get(0));
    Buffer result = plan.of(node.result());
    List<Runnable> parts = new ArrayList<>();
    for (Workers.Range range : workers.split(x.size(), 16, MIN_PER_THREAD)) {
      parts.add(function.bind(parts.size(), part(x, range), part(result, range)));
    }
    return () -> workers.run(parts, Runnable::run);
  }

  private INDArray part(Buffer buffer, Workers.Range range) {
    INDArray all = calls.vector(buffer);
    boolean isAll = range.length() == buffer.size();
    return isAll ? all : all.get(NDArrayIndex.interval(range.from(), range.to()));
  }

  private Runnable transform(Graph.Apply node, BiFunction<INDArray, INDArray, Op> op) {
    return inParts(node, (part, x, result) -> legacy(op.apply(x, result)));
  }

  /**
   * ND4J's softplus overflows, and its log1p is a plain {@code log(1 + e)}. With {@code e =
   * exp(-|x|)} and {@code u = 1 + e}, log1p is {@code t = log(u) + (e - (u - 1)) / u}; the result
   * is {@code max(x + t, t)}.
   */
  private Runnable softplus(int part, INDArray x, INDArray t) {
    INDArray u = calls.scratch(2 * part, x.dataType(), x.length());
    INDArray rounded = calls.scratch(2 * part + 1, x.dataType(), x.length());
    return sequence(
        legacy(new Abs(x, t)),
        legacy(new Negative(t, t)),
        legacy(new Exp(t, t)),
        legacy(new ScalarAdd(t, null, u, 1)),
        legacy(new ScalarAdd(u, null, rounded, -1)),
        calls.custom("subtract", t, t, rounded),
        calls.custom("realdiv", t, t, u),
        legacy(new Log(u, u)),
        calls.custom("add", t, t, u),
        calls.custom("add", u, x, t),
        calls.custom("maximum", t, t, u));
  }

  /** ND4J's assignment does not broadcast, but its product does. */
  private Runnable broadcast(Graph.Apply node) {
    INDArray result = whole(node.result());
    return sequence(
        () -> result.assign(1), calls.custom("multiply", result, result, aligned(node, 0)));
  }

  private Runnable binary(String name, Graph.Apply node, INDArray result) {
    return calls.custom(name, result, aligned(node, 0), aligned(node, 1));
  }

  private Runnable compare(String name, Graph.Apply node) {
    INDArray result = whole(node.result());
    INDArray truth = calls.scratch(0, DataType.BOOL, result.shape());
    return sequence(binary(name, node, truth), assign(truth, result));
  }

  private Runnable reduce(String name, Graph.Apply node) {
    Graph.Value x = node.operands().get(0);
    long[] around = around(x.shape(), node.attribute(0));
    Graph.Value result = node.result();
    if (around[2] == 1) {
      return calls.custom(
          name, new long[] {1}, view(result, around[0]), view(x, around[0], around[1]));
    }
    if (around[0] == 1) {
      return calls.custom(
          name, new long[] {0}, view(result, around[2]), view(x, around[1], around[2]));
    }
    return calls.custom(name, new long[] {1}, view(result, around[0], around[2]), view(x, around));
  }

  private Runnable cumsum(Graph.Apply node) {
    long[] around = around(node.result().shape(), node.attribute(0));
    long[] options = {0, node.attribute(1), 1};
    INDArray x = view(node.operands().get(0), around);
    return calls.custom("cumsum", options, view(node.result(), around), x);
  }

  private Runnable transpose(Graph.Apply node) {
    int[] axes = node.attributes().stream().mapToInt(Integer::intValue).toArray();
    INDArray x = whole(node.operands().get(0));
    return assign(axes.length < 2 ? x : x.permute(axes), whole(node.result()));
  }

  private Runnable slice(Graph.Apply node) {
    int axis = node.attribute(0);
    INDArray result = matrix(node.result(), axis);
    long first = node.attribute(1) * around(node.result().shape(), axis)[2];
    long[] startAndSize = {0, first, result.size(0), result.size(1)};
    return calls.custom("slice", startAndSize, result, matrix(node.operands().get(0), axis));
  }

  private Runnable concat(Graph.Apply node) {
    int axis = node.attribute(0);
    INDArray[] parts =
        node.operands().stream().map(part -> matrix(part, axis)).toArray(INDArray[]::new);
    return calls.custom("concat", new long[] {1}, matrix(node.result(), axis), parts);
  }

  private Runnable gather(Graph.Apply node) {
    INDArray x = matrix(node.operands().get(0), 1);
    INDArray indices = whole(node.operands().get(1));
    return calls.custom("gather", new long[] {0}, matrix(node.result(), 1), x, indices);
  }

  private Runnable scatterAdd(Graph.Apply node) {
    INDArray x = matrix(node.operands().get(0), 1);
    INDArray indices = whole(node.operands().get(1));
    INDArray sums = matrix(node.result(), 1);
    return sequence(() -> sums.assign(0), calls.custom("scatter_add", sums, sums, indices, x));
  }

  private static Runnable sequence(Runnable... steps) {
    List<Runnable> all = List.of(steps);
    return () -> all.forEach(Runnable::run);
  }

  private static Runnable assign(INDArray from, INDArray to) {
    return () -> to.assign(from);
  }

  /** ND4J's older kind of operation, which is bound to its arrays. */
  private static Runnable legacy(Op op) {
    return () -> Nd4j.exec(op);
  }

  private INDArray view(Graph.Value value, long... extents) {
    return calls.vector(plan.of(value)).reshape('c', extents);
  }

  /** A value with its own shape, with a scalar as a vector of one. */
  private INDArray whole(Graph.Value value) {
    return padded(value, value.shape().rank());
  }

  /** An operand with leading extents of 1 up to the result's rank. */
  private INDArray aligned(Graph.Apply node, int operand) {
    return padded(node.operands().get(operand), node.result().shape().rank());
  }

  private INDArray padded(Graph.Value value, int rank) {
    long[] extents = new long[Math.max(rank, 1)];
    Arrays.fill(extents, 1);
    int own = value.shape().rank();
    System.arraycopy(value.shape().longExtents(), 0, extents, extents.length - own, own);
    return view(value, extents);
  }

  /** A value with the axes before {@code axis} as its rows, and the rest as its columns. */
  private INDArray matrix(Graph.Value value, int axis) {
    long columns = StridedView.stride(value.shape(), axis - 1);
    return view(value, value.shape().size() / columns, columns);
  }

  /** The number of elements before, along and after an axis. */
  private static long[] around(Shape shape, int axis) {
    long after = StridedView.stride(shape, axis);
    return new long[] {shape.size() / shape.extent(axis) / after, shape.extent(axis), after};
  }
}
