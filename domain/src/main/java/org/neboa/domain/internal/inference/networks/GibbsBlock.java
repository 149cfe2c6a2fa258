package org.neboa.domain.internal.inference.networks;

import static org.neboa.api.tensor.DType.FLOAT64;
import static org.neboa.api.tensor.DType.INT64;

import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.internal.inference.elimination.Potential;
import org.neboa.domain.internal.math.Vectors;

/**
 * U variables that are independent given the rest, and so can be drawn at once. The states of V
 * variables in C chains are {@code x[V,C]}.
 */
final class GibbsBlock {
  /** The logit of a state that a variable does not have. */
  static final double NO_STATE = -1e300;

  private final Array variables;
  private final Array states;
  private final FactorTensors.Lookups others;
  private final Array owners;
  private final Array strides;

  GibbsBlock(FactorTensors tensors, int[] members) {
    this.variables = Array.indices(members);
    this.states = Vectors.column(members.length, u -> tensors.network.states(members[u]));
    List<Potential> views = new ArrayList<>(List.of(Potential.ONE));
    IntStream.Builder owner = IntStream.builder().add(0);
    DoubleStream.Builder stride = DoubleStream.builder().add(0);
    for (int u = 0; u < members.length; u++) {
      for (int f : tensors.factorsOf.get(members[u])) {
        views.add(tensors.factors.get(f).without(members[u]));
        owner.add(u);
        stride.add(tensors.factors.get(f).stride(members[u]));
      }
    }
    this.others = FactorTensors.Lookups.of(views);
    this.owners = Array.indices(owner.build().toArray());
    this.strides = Array.of(Shape.of(views.size(), 1), stride.build().toArray());
  }

  /** This block's rows of a matrix that has a row for each variable. */
  private Tensor of(Tensor all) {
    return all.gather(Tensor.constant(variables));
  }

  /** The unnormalised log-probability of each state, as {@code [S,U,C]}. */
  Tensor logits(Tensor tables, Tensor x) {
    Tensor indices = others.indices(x);
    int U = variables.shape().size();
    double[] sizes = states.toDoubles();
    int most = (int) Doubles.max(sizes);
    List<Tensor> each = new ArrayList<>();
    for (int s = 0; s < most; s++) {
      int state = s;
      IntToDoubleFunction step =
          i -> state < sizes[(int) owners.get(i)] ? state * strides.get(i) : 0;
      Tensor steps = Tensor.constant(Vectors.column(indices.extent(0), step));
      Tensor absent = Tensor.constant(Vectors.column(U, u -> state < sizes[u] ? 0 : NO_STATE));
      Tensor sums = sums(tables, s == 0 ? indices : indices.plus(steps));
      each.add(s < Doubles.min(sizes) ? sums : sums.plus(absent));
    }
    return Tensor.concat(0, each).reshape(most, U, x.extent(1));
  }

  /** A draw by logits, as {@code [U,C]}. */
  static Tensor draw(Tensor logits, Draws draws) {
    if (logits.extent(0) != 2) {
      return draws.categorical(logits, 0).cast(FLOAT64);
    }
    // Two states need one uniform and no logarithms.
    Tensor logOdds = logits.slice(0, 1, 2).minus(logits.slice(0, 0, 1));
    return draws.bits(logOdds).reshape(logits.shape().without(0));
  }

  /** For variables with so many states, as a column, any state with equal chance. */
  static Tensor anyStates(Array states, Shape shape, Draws draws) {
    return draws.uniform(FLOAT64, shape).times(Tensor.constant(states)).cast(INT64).cast(FLOAT64);
  }

  /** Proposes any state with equal chance, and accepts it by the ratio of the two potentials. */
  Tensor metropolis(Tensor tables, Tensor x, Draws draws) {
    Tensor now = of(x);
    Tensor proposed = anyStates(states, now.shape(), draws);
    Tensor indices = others.indices(x);
    UnaryOperator<Tensor> steps =
        own -> own.gather(Tensor.constant(owners)).times(Tensor.constant(strides));
    Tensor after = sums(tables, indices.plus(steps.apply(proposed)));
    Tensor before = sums(tables, indices.plus(steps.apply(now)));
    return now.plus(proposed.minus(now).times(draws.accepts(after.minus(before))));
  }

  /**
   * The states x, with this block's variables set to {@code own} wherever {@code free[V,C]} is 1.
   */
  Tensor put(Tensor x, Tensor own, Tensor free) {
    return x.plus(
        own.minus(of(x)).times(of(free)).scatterAdd(Tensor.constant(variables), x.extent(0)));
  }

  private Tensor sums(Tensor tables, Tensor indices) {
    return FactorTensors.at(tables, indices)
        .scatterAdd(Tensor.constant(owners), variables.shape().size());
  }
}
