package org.neboa.nd4j.internal;

import static org.neboa.nd4j.internal.NativeCalls.inTurn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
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
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Shape;
import org.neboa.nd4j.internal.kernels.Workers;

/**
 * Each primitive as ND4J calls on planned buffers. Operands are viewed under the plainest shape
 * that will do, since ND4J treats scalars, vectors and extents of 1 each in a way of its own.
 */
final class Primitives {
  /** Fewer elements than this are not worth waking a thread for. */
  private static final int LEAST_PER_THREAD = 16_000;

  private final BufferPlan plan;
  private final NativeCalls calls;

  private final Workers workers;

  Primitives(BufferPlan plan, NativeCalls calls, Workers workers) {
    this.workers = workers;
    this.plan = plan;
    this.calls = calls;
  }

  Runnable bind(Graph.Apply node) {
    Buffer result = plan.of(node.result());
    List<Buffer> operands = node.operands().stream().map(plan::of).toList();
    return switch (node.op()) {
      case RESHAPE -> () -> {};
      case EXP -> natively(node, transform(node, Exp::new));
      case LOG -> natively(node, transform(node, Log::new));
      case SQRT -> natively(node, transform(node, Sqrt::new));
      case TANH -> natively(node, transform(node, Tanh::new));
      case COS -> natively(node, transform(node, Cos::new));
      case SIGMOID -> natively(node, transform(node, Sigmoid::new));
      case SOFTPLUS -> natively(node, inParts(node, this::softplus));
      case CAST -> natively(node, assign(aligned(node, 0), whole(node.result())));
      case BROADCAST -> natively(node, broadcast(node));
      case ADD -> natively(node, binary("add", node, whole(node.result())));
      case SUBTRACT -> natively(node, binary("subtract", node, whole(node.result())));
      case MULTIPLY -> natively(node, binary("multiply", node, whole(node.result())));
      case DIVIDE -> natively(node, binary("realdiv", node, whole(node.result())));
      case MAXIMUM -> natively(node, binary("maximum", node, whole(node.result())));
      case GREATER -> natively(node, compare("greater", node));
      case EQUAL -> natively(node, compare("equals", node));
      case MATMUL ->
          natively(
              node, MatrixProduct.bind(node, operands.get(0), operands.get(1), result, workers));
      case SUM -> natively(node, reduce("reduce_sum", node));
      case MAX -> natively(node, reduce("reduce_max", node));
      case ARGMAX -> natively(node, reduce("argmax", node));
      case CUMSUM -> natively(node, cumsum(node));
      case TRANSPOSE -> natively(node, transpose(node));
      case SLICE -> natively(node, slice(node));
      case CONCAT -> natively(node, concat(node));
      case GATHER -> natively(node, gather(node));
      case SCATTER_ADD -> natively(node, scatterAdd(node));
      case SELECT ->
          () -> HeapPrimitives.select(operands.get(0), operands.get(1), operands.get(2), result);
      case UNIFORM ->
          () -> HeapPrimitives.uniform(operands.get(0), node.attribute(0), result, workers);
    };
  }

  private Runnable natively(Graph.Apply node, Runnable call) {
    List<Buffer> operands = node.operands().stream().map(plan::of).toList();
    Buffer result = plan.of(node.result());
    return () -> {
      operands.forEach(Buffer::readNative);
      result.writeNative();
      call.run();
    };
  }

  /** An elementwise function of one stretch of the operand. */
  private interface Part {
    Runnable bind(int part, INDArray x, INDArray result);
  }

  private Runnable inParts(Graph.Apply node, Part function) {
    Buffer x = plan.of(node.operands().get(0));
    Buffer result = plan.of(node.result());
    List<Runnable> parts = new ArrayList<>();
    for (Workers.Range range : workers.split(x.size(), 16, LEAST_PER_THREAD)) {
      parts.add(
          function.bind(
              parts.size(),
              x.range(range.from(), range.to()),
              result.range(range.from(), range.to())));
    }
    return () -> workers.run(parts, Runnable::run);
  }

  private Runnable transform(
      Graph.Apply node, BiFunction<INDArray, INDArray, org.nd4j.linalg.api.ops.Op> op) {
    return inParts(node, (part, x, result) -> legacy(op.apply(x, result)));
  }

  /**
   * ND4J's own overflows, and its log1p is a plain {@code log(1 + e)}. With {@code e = exp(-|x|)}
   * and {@code u = 1 + e}, log1p is {@code t = log(u) + (e - (u - 1)) / u}; the result is {@code
   * max(x + t, t)}.
   */
  private Runnable softplus(int part, INDArray x, INDArray t) {
    INDArray u = calls.scratch(2 * part, x.dataType(), x.length());
    INDArray rounded = calls.scratch(2 * part + 1, x.dataType(), x.length());
    return inTurn(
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
    return inTurn(
        () -> result.assign(1), calls.custom("multiply", result, result, aligned(node, 0)));
  }

  private Runnable binary(String name, Graph.Apply node, INDArray result) {
    return calls.custom(name, result, aligned(node, 0), aligned(node, 1));
  }

  private Runnable compare(String name, Graph.Apply node) {
    INDArray result = whole(node.result());
    INDArray truth = calls.scratch(0, DataType.BOOL, result.shape());
    return inTurn(binary(name, node, truth), assign(truth, result));
  }

  private Runnable reduce(String name, Graph.Apply node) {
    Graph.Value x = node.operands().get(0);
    long[] around = around(x.shape(), node.attribute(0));
    Buffer result = plan.of(node.result());
    if (around[2] == 1) {
      return calls.custom(
          name, new long[] {1}, result.view(around[0]), plan.of(x).view(around[0], around[1]));
    }
    if (around[0] == 1) {
      return calls.custom(
          name, new long[] {0}, result.view(around[2]), plan.of(x).view(around[1], around[2]));
    }
    return calls.custom(
        name, new long[] {1}, result.view(around[0], around[2]), plan.of(x).view(around));
  }

  private Runnable cumsum(Graph.Apply node) {
    long[] around = around(node.result().shape(), node.attribute(0));
    return calls.custom(
        "cumsum",
        new long[] {0, node.attribute(1), 1},
        plan.of(node.result()).view(around),
        plan.of(node.operands().get(0)).view(around));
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
    return calls.custom(
        "slice",
        new long[] {0, first, result.size(0), result.size(1)},
        result,
        matrix(node.operands().get(0), axis));
  }

  private Runnable concat(Graph.Apply node) {
    int axis = node.attribute(0);
    INDArray[] parts =
        node.operands().stream().map(part -> matrix(part, axis)).toArray(INDArray[]::new);
    return calls.custom("concat", new long[] {1}, matrix(node.result(), axis), parts);
  }

  private Runnable gather(Graph.Apply node) {
    return calls.custom(
        "gather",
        new long[] {0},
        matrix(node.result(), 1),
        matrix(node.operands().get(0), 1),
        whole(node.operands().get(1)));
  }

  private Runnable scatterAdd(Graph.Apply node) {
    INDArray result = matrix(node.result(), 1);
    return inTurn(
        () -> result.assign(0),
        calls.custom(
            "scatter_add",
            result,
            result,
            whole(node.operands().get(1)),
            matrix(node.operands().get(0), 1)));
  }

  private Runnable assign(INDArray from, INDArray to) {
    return () -> to.assign(from);
  }

  private static Runnable legacy(org.nd4j.linalg.api.ops.Op op) {
    return () -> Nd4j.exec(op);
  }

  /** A value under its own shape, with a scalar as a vector of one. */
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
    return plan.of(value).view(extents);
  }

  /** A value with the axes before {@code axis} as its rows, and the rest as its columns. */
  private INDArray matrix(Graph.Value value, int axis) {
    long rows = product(value.shape(), 0, axis);
    return plan.of(value).view(rows, value.shape().size() / rows);
  }

  /** The number of elements before, along and after an axis. */
  private static long[] around(Shape shape, int axis) {
    return new long[] {
      product(shape, 0, axis), shape.extent(axis), product(shape, axis + 1, shape.rank())
    };
  }

  private static long product(Shape shape, int from, int to) {
    return Arrays.stream(shape.longExtents(), from, to).reduce(1, (a, b) -> a * b);
  }
}
