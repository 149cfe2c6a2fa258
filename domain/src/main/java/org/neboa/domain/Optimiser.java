package org.neboa.domain;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;

/** An update rule over immutable state. Decay is decoupled, and spares vectors (the biases). */
public enum Optimiser {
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
  ADAMW,
  /** {@code p = (1 - rate decay) p - rate g}. */
  SGD;

  private static final double BETA1 = 0.9;
  private static final double BETA2 = 0.999;
  private static final double EPSILON = 1e-8;

  /** The parameters and the optimiser's own state after an update. */
  public record Update(Named<Tensor> parameters, Named<Tensor> state) {}

  public Named<Array> init(Named<Array> parameters) {
    if (this == SGD) {
      return Named.none();
    }
    Named<Array> zeros = parameters.map(p -> Array.zeros(p.type(), p.shape()));
    return zeros.prefixed("m/").with(zeros.prefixed("s/"));
  }

  /** The numbers that update t, counted from 1, takes as inputs; they are worked out in float64. */
  public Named<Array> inputs(long t, double rate, double decay) {
    Named<Double> shrinks = Named.of("matrix", 1 - rate * decay).with("vector", 1.0);
    if (this == SGD) {
      return Named.of("rate", rate).with(shrinks).map(x -> Array.scalar(FLOAT64, x));
    }
    double root = Math.sqrt(1 - StrictMath.pow(BETA2, (double) t));
    double step = rate * root / (1 - StrictMath.pow(BETA1, (double) t));
    return shrinks.map(shrink -> Array.vector(1 - BETA1, 1 - BETA2, step, EPSILON * root, shrink));
  }

  public Update update(Named<Tensor> p, Named<Tensor> g, Named<Tensor> state, Named<Tensor> in) {
    Named<Tensor> inputs = p.map(own -> in.get(own.shape().rank() > 1 ? "matrix" : "vector"));
    if (this == SGD) {
      BiFunction<String, Tensor, Tensor> descent =
          (name, own) -> own.times(inputs.get(name)).minus(g.get(name).times(in.get("rate")));
      return new Update(p.mapNamed(descent), state);
    }
    List<Named<Tensor>> all = List.of(p, state.under("m/"), state.under("s/"), g, inputs);
    Named<List<Tensor>> next =
        p.mapNamed((name, own) -> all.stream().map(each -> each.get(name)).toList())
            .map(operands -> Tensor.fused(Kernel.ADAM, operands, Optimiser::adam));
    Named<Tensor> m = next.map(pms -> pms.get(1)).prefixed("m/");
    Named<Tensor> s = next.map(pms -> pms.get(2)).prefixed("s/");
    return new Update(next.map(pms -> pms.get(0)), m.with(s));
  }

  /** The next p, m and s, from p, m, s, g and the update's {@link #inputs}. */
  private static List<Tensor> adam(List<Tensor> operands) {
    IntFunction<Tensor> k = i -> operands.get(4).slice(0, i, i + 1).reshape();
    Tensor g = operands.get(3);
    Tensor m = operands.get(1).plus(g.minus(operands.get(1)).times(k.apply(0)));
    Tensor s = operands.get(2).plus(g.times(g).minus(operands.get(2)).times(k.apply(1)));
    Tensor step = m.times(k.apply(2)).dividedBy(s.sqrt().plus(k.apply(3)));
    return List.of(operands.get(0).times(k.apply(4)).minus(step), m, s);
  }
}
