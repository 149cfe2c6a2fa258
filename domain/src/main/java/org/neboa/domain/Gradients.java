package org.neboa.domain;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Op;
import org.neboa.api.tensor.Origin;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.autodiff.Adjoints;
import org.neboa.domain.internal.autodiff.GradientSum;

/**
 * Reverse-mode differentiation. It records more forward primitives, so backends know nothing of it.
 */
public final class Gradients {
  private final Set<Tensor> active = new HashSet<>();
  private final Map<Tensor, GradientSum> sums = new HashMap<>();

  private Gradients() {}

  /**
   * The gradient of a scalar with respect to each variable; zeros where it does not depend on one.
   */
  public static Named<Tensor> of(Tensor scalar, Named<Tensor> variables) {
    if (scalar.shape().rank() != 0) {
      throw new IllegalArgumentException("only a scalar has a gradient, not " + scalar);
    }
    List<Tensor> ordered = variables.values();
    List<Tensor> gradients = pullBack(scalar, scalar.scalar(1), ordered);
    return variables.map(variable -> gradients.get(ordered.indexOf(variable)));
  }

  private static List<Tensor> pullBack(Tensor result, Tensor gradient, List<Tensor> variables) {
    Gradients pass = new Gradients();
    pass.active.addAll(variables);
    List<Tensor> steps = new ArrayList<>();
    Function<Tensor, List<Tensor>> edges =
        next -> variables.contains(next) ? List.of() : differentiableOperands(next);
    for (Tensor tensor : Tensor.ancestry(List.of(result), edges)) {
      if (differentiableOperands(tensor).stream().anyMatch(pass.active::contains)
          && pass.active.add(tensor)) {
        steps.add(tensor);
      }
    }
    pass.sum(result).add(gradient);
    for (Tensor tensor : Lists.reverse(steps)) {
      if (pass.sums.containsKey(tensor)) {
        pass.propagate(tensor, pass.sum(tensor).total());
      }
    }
    return variables.stream().map(variable -> pass.sum(variable).total()).toList();
  }

  private static List<Tensor> differentiableOperands(Tensor tensor) {
    Origin origin = tensor.origin();
    boolean isStopped = origin instanceof Origin.Alias alias && !alias.passesGradient();
    boolean isStep = origin instanceof Origin.Primitive own && Adjoints.isStepFunction(own.op());
    return !tensor.type().isFloat() || isStopped || isStep ? List.of() : origin.operands();
  }

  private void propagate(Tensor tensor, Tensor gradient) {
    Origin origin = tensor.origin();
    List<Tensor> operands = origin.operands();
    if (origin instanceof Origin.Primitive slice && slice.op() == Op.SLICE) {
      sum(operands.get(0)).addSlice(slice.attributes().get(0), slice.attributes().get(1), gradient);
    } else if (origin instanceof Origin.Primitive primitive) {
      for (int i = 0; i < operands.size(); i++) {
        if (active.contains(operands.get(i))) {
          sum(operands.get(i)).add(Adjoints.of(primitive, tensor, i, gradient));
        }
      }
    } else if (origin instanceof Origin.Fused fused && fused.kernel().adjoint().isPresent()) {
      propagateByAdjointKernel(fused, gradient);
    } else {
      sum(operands.get(0)).add(gradient);
    }
  }

  /** An adjoint kernel is defined as the derivative of its kernel's definition. */
  private void propagateByAdjointKernel(Origin.Fused fused, Tensor gradient) {
    Tensor definition = fused.definition().get(fused.result());
    List<Tensor> arguments = fused.arguments();
    int first = fused.kernel().firstAdjointOperand();
    List<Tensor> covered = arguments.subList(first, arguments.size());
    List<Tensor> operands = Stream.concat(arguments.stream(), Stream.of(gradient)).toList();
    Kernel adjoint = fused.kernel().adjoint().orElseThrow();
    addAll(covered, Tensor.fused(adjoint, operands, in -> pullBack(definition, gradient, covered)));
    List<Tensor> others = arguments.subList(0, first).stream().filter(active::contains).toList();
    if (!others.isEmpty()) {
      addAll(others, pullBack(definition, gradient, others));
    }
  }

  private void addAll(List<Tensor> tensors, List<Tensor> gradients) {
    for (int i = 0; i < tensors.size(); i++) {
      sum(tensors.get(i)).add(gradients.get(i));
    }
  }

  private GradientSum sum(Tensor tensor) {
    return sums.computeIfAbsent(tensor, GradientSum::new);
  }
}
