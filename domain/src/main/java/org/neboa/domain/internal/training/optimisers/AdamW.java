package org.neboa.domain.internal.training.optimisers;

import java.util.List;
import java.util.function.IntFunction;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;

/**
 * Adam with decoupled weight decay (Loshchilov and Hutter 2019):
 *
 * <pre>
 * m = beta1 m + (1 - beta1) g
 * s = beta2 s + (1 - beta2) g^2
 * p = (1 - rate decay) p - rate m' / (sqrt(s') + epsilon)
 * </pre>
 *
 * <p>Here {@code m' = m / (1 - beta1^t)} and {@code s' = s / (1 - beta2^t)}; both corrections are
 * folded into the step and epsilon.
 */
record AdamW(double decay) implements Optimiser {
  private static final double BETA1 = 0.9;
  private static final double BETA2 = 0.999;
  private static final double EPSILON = 1e-8;

  @Override
  public Named<Array> init(Named<Array> parameters) {
    Named<Array> zeros = parameters.map(p -> Array.zeros(p.type(), p.shape()));
    return zeros.prefixed("m/").with(zeros.prefixed("s/"));
  }

  @Override
  public Named<Array> inputs(long t, double rate) {
    double root = Math.sqrt(1 - StrictMath.pow(BETA2, (double) t));
    double step = rate * root / (1 - StrictMath.pow(BETA1, (double) t));
    return Named.of("matrix", 1 - rate * decay)
        .with("vector", 1.0)
        .map(shrink -> Array.vector(1 - BETA1, 1 - BETA2, step, EPSILON * root, shrink));
  }

  @Override
  public Update update(
      Named<Tensor> parameters,
      Named<Tensor> gradients,
      Named<Tensor> state,
      Named<Tensor> inputs) {
    Named<List<Tensor>> next =
        parameters.mapNamed(
            (name, p) -> {
              Tensor m = state.get("m/" + name);
              Tensor s = state.get("s/" + name);
              List<Tensor> operands =
                  List.of(p, m, s, gradients.get(name), Optimiser.inputFor(p, inputs));
              return Tensor.fused(Kernel.ADAM, operands, AdamW::definition);
            });
    return new Update(
        next.map(pms -> pms.get(0)),
        next.map(pms -> pms.get(1))
            .prefixed("m/")
            .with(next.map(pms -> pms.get(2)).prefixed("s/")));
  }

  private static List<Tensor> definition(List<Tensor> operands) {
    IntFunction<Tensor> k = i -> operands.get(4).slice(0, i, i + 1).reshape();
    Tensor g = operands.get(3);
    Tensor m = operands.get(1).plus(g.minus(operands.get(1)).times(k.apply(0)));
    Tensor s = operands.get(2).plus(g.times(g).minus(operands.get(2)).times(k.apply(1)));
    Tensor p =
        operands
            .get(0)
            .times(k.apply(4))
            .minus(m.times(k.apply(2)).dividedBy(s.sqrt().plus(k.apply(3))));
    return List.of(p, m, s);
  }
}
