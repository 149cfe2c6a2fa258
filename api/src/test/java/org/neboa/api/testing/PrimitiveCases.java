package org.neboa.api.testing;

import static org.neboa.api.tensor.DType.FLOAT64;
import static org.neboa.api.tensor.DType.INT64;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;

/** Every primitive on seeded operands: scalars, extents of 1, every axis, and some large arrays. */
public final class PrimitiveCases {
  /** A function of the operands {@code x}, {@code y} and {@code z}, as many as there are. */
  public record Case(String name, Named<Array> operands, Function<Named<Tensor>, Tensor> function) {
    public Step step() {
      return (state, inputs) -> Step.Result.of("result", function.apply(inputs));
    }

    public boolean isSmall() {
      return operands.values().stream().allMatch(operand -> operand.shape().size() < 200);
    }

    @Override
    public String toString() {
      return name + " " + operands.values().stream().map(Array::shape).toList();
    }
  }

  private static final int[][] SHAPES = {
    {}, {1}, {5}, {1, 4}, {4, 1}, {3, 4}, {2, 3, 4}, {3, 1, 2}, {2, 3, 1, 2}, {131, 257}
  };
  private static final int[][][] PAIRS = {
    {{}, {}},
    {{3, 4}, {}},
    {{1, 1}, {}},
    {{1}, {3, 4}},
    {{3, 4}, {3, 4}},
    {{3, 4}, {4}},
    {{4, 4}, {4}},
    {{1, 4}, {4}},
    {{3, 4}, {3, 1}},
    {{4, 4}, {4, 1}},
    {{3, 1}, {1, 4}},
    {{4, 1}, {4}},
    {{2, 3, 4}, {3, 4}},
    {{2, 3, 4}, {2, 1, 4}},
    {{3, 3, 3}, {3, 1}},
    {{2, 3, 1}, {2, 1, 4}},
    {{2, 1, 3, 1}, {2, 1, 2}},
    {{131, 257}, {257}},
    {{131, 257}, {131, 257}}
  };

  private final Random random = new Random(1);
  private final List<Case> cases = new ArrayList<>();

  private PrimitiveCases() {}

  public static List<Case> all() {
    PrimitiveCases builder = new PrimitiveCases();
    for (int[] shape : SHAPES) {
      builder.elementwise(shape);
      for (int axis = 0; axis < shape.length; axis++) {
        builder.alongAxis(shape, axis);
      }
    }
    for (int[][] pair : PAIRS) {
      builder.broadcasting(pair[0], pair[1]);
      builder.broadcasting(pair[1], pair[0]);
    }
    builder.products();
    builder.permutations();
    return builder.cases;
  }

  private void elementwise(int[] shape) {
    Array x = normal(shape);
    Array positive = Numbers.map(x, value -> 0.1 + Math.abs(value));
    unary("exp", x, Tensor::exp);
    unary("log", positive, Tensor::log);
    unary("sqrt", positive, Tensor::sqrt);
    unary("tanh", x, Tensor::tanh);
    unary("cos", x, Tensor::cos);
    unary("sigmoid", x, Tensor::sigmoid);
    unary("softplus", x, Tensor::softplus);
    unary("reshape", x, t -> t.reshape(1, t.shape().size()).exp());
    unary("sum of all", positive, Tensor::sum);
    unary("cast", x, t -> t.cast(FLOAT64));
    unary("cast through integers", x, t -> t.times(3).cast(INT64).cast(t.type()));
  }

  private void alongAxis(int[] shape, int axis) {
    Array x = normal(shape);
    int length = shape[axis];
    unary("sum " + axis, x, t -> t.sum(axis));
    unary("max " + axis, x, t -> t.max(axis));
    unary("argmax " + axis, x, t -> t.argmax(axis));
    unary("cumsum " + axis, x, t -> t.cumsum(axis, false));
    unary("cumsum from the end " + axis, x, t -> t.cumsum(axis, true));
    unary("slice " + axis, x, t -> t.slice(axis, length / 2, length));
    unary("slice of one " + axis, x, t -> t.slice(axis, 0, 1));
    binary(
        "concat " + axis,
        x,
        normal(x.shape().with(axis, 2).extents()),
        (a, b) -> Tensor.concat(axis, List.of(a, b, a)));
    if (axis == 0) {
      binary("gather", x, indices(7, length), Tensor::gather);
      binary("gather one", x, indices(1, length), Tensor::gather);
      binary("scatter", x, indices(length, 3), (a, at) -> a.scatterAdd(at, 4));
    }
  }

  private void broadcasting(int[] left, int[] right) {
    Array x = normal(left);
    Array y = normal(right);
    Array bits = Numbers.bits(random, 0.5, left);
    binary("add", x, y, Tensor::plus);
    binary("subtract", x, y, Tensor::minus);
    binary("multiply", x, y, Tensor::times);
    binary("divide", x, Numbers.map(y, value -> value + Math.signum(value)), Tensor::dividedBy);
    binary("maximum", x, y, Tensor::maximum);
    binary("greater", x, y, Tensor::greaterThan);
    binary("equal", x, y, (a, b) -> a.greaterThan(b).equalTo(b.greaterThan(b.scalar(0))));
    binary("select", x, y, (a, b) -> Tensor.constant(bits.cast(a.type())).select(a, b));
    binary("broadcast", x, y, (a, b) -> a.broadcastTo(a.shape().broadcast(b.shape())));
  }

  private void products() {
    for (int[] mkn :
        new int[][] {
          {3, 4, 5}, {1, 4, 5}, {3, 1, 5}, {3, 4, 1}, {1, 1, 1}, {70, 150, 101}, {101, 150, 70}
        }) {
      for (int form = 0; form < 4; form++) {
        boolean first = form % 2 == 1;
        boolean second = form / 2 == 1;
        int[] x = first ? new int[] {mkn[1], mkn[0]} : new int[] {mkn[0], mkn[1]};
        int[] y = second ? new int[] {mkn[2], mkn[1]} : new int[] {mkn[1], mkn[2]};
        BinaryOperator<Tensor> product = (a, b) -> a.matmul(b, first, second);
        binary("matmul " + first + " " + second, normal(x), normal(y), product);
        binary(
            "batched matmul " + first + " " + second,
            normal(3, x[0], x[1]),
            normal(3, y[0], y[1]),
            product);
      }
    }
  }

  private void permutations() {
    for (int[] shape : new int[][] {{3, 4}, {1, 4}, {4, 1}, {131, 257}}) {
      unary("transpose", normal(shape), Tensor::transpose);
    }
    for (int[] axes :
        new int[][] {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}}) {
      unary("permute " + Arrays.toString(axes), normal(2, 3, 4), t -> t.permute(axes));
      unary("permute " + Arrays.toString(axes), normal(3, 1, 2), t -> t.permute(axes));
    }
  }

  private void unary(String name, Array x, UnaryOperator<Tensor> function) {
    cases.add(new Case(name, Named.of("x", x), in -> function.apply(in.get("x"))));
  }

  private void binary(String name, Array x, Array y, BinaryOperator<Tensor> function) {
    cases.add(
        new Case(
            name, Named.of("x", x).with("y", y), in -> function.apply(in.get("x"), in.get("y"))));
  }

  private Array normal(int... extents) {
    return Numbers.normal(random, extents);
  }

  private Array indices(int count, int bound) {
    return Array.indices(random.ints(count, 0, bound).toArray());
  }
}
