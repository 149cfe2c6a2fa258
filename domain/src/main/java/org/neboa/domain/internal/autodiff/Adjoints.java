package org.neboa.domain.internal.autodiff;

import java.util.List;
import java.util.function.UnaryOperator;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Op;
import org.neboa.api.tensor.Origin;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.math.Vectors;

/** Each primitive's rule: from the gradient g of its result y to that of one operand x. */
public final class Adjoints {
  private Adjoints() {}

  public static boolean isStepFunction(Op op) {
    return op == Op.GREATER || op == Op.EQUAL;
  }

  public static Tensor of(Origin.Primitive node, Tensor y, int operand, Tensor g) {
    List<Tensor> operands = node.operands();
    List<Integer> attributes = node.attributes();
    Tensor x = operands.get(operand);
    Tensor a = operands.get(0);
    Tensor b = operands.get(operands.size() - 1);
    boolean first = operand == 0;
    int axis = attributes.isEmpty() ? 0 : attributes.get(0);
    Tensor gradient =
        switch (node.op()) {
          case EXP -> g.times(y);
          case LOG -> g.dividedBy(x);
          case SQRT -> g.dividedBy(y.times(2));
          case TANH -> g.times(y.times(y).complement());
          case COS -> g.times(x.plus(Math.PI / 2).cos());
          case SIGMOID -> throughSigmoid(y, g);
          case SOFTPLUS -> g.times(x.sigmoid());
          case CAST -> g.cast(x.type());
          case ADD, BROADCAST -> g;
          case SUBTRACT -> first ? g : g.negate();
          case MULTIPLY -> g.times(first ? b : a);
          case DIVIDE -> first ? g.dividedBy(b) : g.times(y).dividedBy(b).negate();
          case MAXIMUM -> g.times(first ? a.greaterThan(b) : a.greaterThan(b).complement());
          case SELECT -> a.select(operand == 1 ? g : g.scalar(0), operand == 2 ? g : g.scalar(0));
          case MATMUL ->
              throughProduct(a, attributes.get(0) == 1, b, attributes.get(1) == 1, first, g);
          case SUM -> g.reshape(x.shape().with(axis, 1)).broadcastTo(x.shape());
          case MAX -> sharedAmongMaxima(x, y, axis, g);
          case CUMSUM -> g.cumsum(axis, attributes.get(1) == 0);
          case RESHAPE -> g.reshape(x.shape());
          case TRANSPOSE -> g.permute(Vectors.ints(attributes.size(), attributes::indexOf));
          case CONCAT -> {
            int from = operands.stream().limit(operand).mapToInt(part -> part.extent(axis)).sum();
            yield g.slice(axis, from, from + x.extent(axis));
          }
          case GATHER -> g.scatterAdd(b, x.extent(0));
          case SCATTER_ADD -> g.gather(b);
          case SLICE, GREATER, EQUAL, ARGMAX, UNIFORM ->
              throw new IllegalStateException(node.op() + " is handled before the rules");
        };
    return unbroadcast(gradient, x.shape());
  }

  private static Tensor throughSigmoid(Tensor y, Tensor g) {
    UnaryOperator<List<Tensor>> rule =
        in -> List.of(in.get(1).times(in.get(0)).times(in.get(0).complement()));
    return Tensor.fused(Kernel.SIGMOID_ADJOINT, List.of(y, g), rule).get(0);
  }

  private static Tensor throughProduct(
      Tensor a, boolean flipA, Tensor b, boolean flipB, boolean toA, Tensor g) {
    if (toA) {
      return flipA ? b.matmul(g, flipB, true) : g.matmul(b, false, !flipB);
    }
    return flipB ? g.matmul(a, true, flipA) : a.matmul(g, !flipA, false);
  }

  private static Tensor sharedAmongMaxima(Tensor x, Tensor y, int axis, Tensor g) {
    Shape kept = x.shape().with(axis, 1);
    Tensor isMaximum = x.equalTo(y.reshape(kept));
    return isMaximum.times(g.dividedBy(isMaximum.sum(axis)).reshape(kept));
  }

  /** Sums over every axis along which an operand of this shape was stretched. */
  private static Tensor unbroadcast(Tensor gradient, Shape shape) {
    Tensor summed = gradient;
    int added = gradient.shape().rank() - shape.rank();
    for (int axis = gradient.shape().rank() - 1; axis >= 0; axis--) {
      if (gradient.extent(axis) > 1 && (axis < added || shape.extent(axis - added) == 1)) {
        summed = summed.sum(axis);
      }
    }
    return summed.reshape(shape);
  }
}
