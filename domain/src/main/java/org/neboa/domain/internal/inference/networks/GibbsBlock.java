package org.neboa.domain.internal.inference.networks;

import static org.neboa.api.tensor.DType.FLOAT64;
import static org.neboa.api.tensor.DType.INT64;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;

/**
 * U variables that are independent given the rest, and so can be drawn at once. The states of V
 * variables in C chains are {@code x[V,C]}.
 */
final class GibbsBlock {
  /** The logit of a state that a variable does not have. */
  static final double NO_STATE = -1e300;

  private final Array variables;
  private final Array states;
  private final int most;
  private final FactorLookups others;
  private final Array owners;
  private final Array strides;

  GibbsBlock(FactorTensors tensors, int[] members) {
    this.variables = Array.indices(members);
    this.states =
        Array.of(
            Shape.of(members.length, 1),
            Arrays.stream(members).mapToDouble(tensors.network::states).toArray());
    this.most = Arrays.stream(members).map(tensors.network::states).max().orElseThrow();
    List<FactorLookups.Lookup> lookups = new ArrayList<>(List.of(FactorTensors.padding()));
    IntStream.Builder owner = IntStream.builder().add(0);
    DoubleStream.Builder stride = DoubleStream.builder().add(0);
    for (int u = 0; u < members.length; u++) {
      for (int factor : tensors.factorsOf(members[u])) {
        lookups.add(tensors.lookup(factor, members[u]));
        owner.add(u);
        stride.add(tensors.stride(factor, members[u]));
      }
    }
    this.others = new FactorLookups(lookups);
    this.owners = Array.indices(owner.build().toArray());
    this.strides = Array.of(Shape.of(lookups.size(), 1), stride.build().toArray());
  }

  /** This block's rows of a matrix that has a row for each variable. */
  private Tensor of(Tensor all) {
    return all.gather(Tensor.constant(variables));
  }

  /** The unnormalised log-probability of each state, as {@code [S,U,C]}. */
  Tensor logits(Tensor tables, Tensor x) {
    Tensor indices = others.indices(x);
    int U = variables.shape().size();
    List<Tensor> each = new ArrayList<>();
    for (int s = 0; s < most; s++) {
      int state = s;
      double[] steps =
          IntStream.range(0, owners.shape().size())
              .mapToDouble(
                  i -> state < states.get((int) owners.get(i)) ? state * strides.get(i) : 0)
              .toArray();
      double[] absent =
          IntStream.range(0, U).mapToDouble(u -> state < states.get(u) ? 0 : NO_STATE).toArray();
      Tensor sums =
          sums(
              tables,
              s == 0 ? indices : indices.plus(Tensor.constant(Array.of(strides.shape(), steps))));
      each.add(
          Arrays.stream(absent).anyMatch(logit -> logit < 0)
              ? sums.plus(Tensor.constant(Array.of(states.shape(), absent)))
              : sums);
    }
    return Tensor.concat(0, each).reshape(most, U, x.extent(1));
  }

  /** A draw by logits, as {@code [U,C]}. */
  static Tensor draw(Tensor logits, Draws draws) {
    if (logits.extent(0) != 2) {
      return draws.categorical(logits, 0).cast(FLOAT64);
    }
    // Two states need one uniform and no logarithms.
    return draws
        .bits(logits.slice(0, 1, 2).minus(logits.slice(0, 0, 1)))
        .reshape(logits.shape().without(0));
  }

  /** Proposes any state with equal chance, and accepts it by the ratio of the two potentials. */
  Tensor metropolis(Tensor tables, Tensor x, Draws draws) {
    Tensor now = of(x);
    Tensor proposed =
        draws
            .uniform(FLOAT64, now.shape())
            .times(Tensor.constant(states))
            .cast(INT64)
            .cast(FLOAT64);
    Tensor indices = others.indices(x);
    UnaryOperator<Tensor> logPotential =
        own ->
            sums(
                tables,
                indices.plus(own.gather(Tensor.constant(owners)).times(Tensor.constant(strides))));
    return now.plus(
        proposed
            .minus(now)
            .times(draws.accepts(logPotential.apply(proposed).minus(logPotential.apply(now)))));
  }

  /**
   * The states x, with this block's variables set to {@code own} wherever {@code free[V,C]} is 1.
   */
  Tensor put(Tensor x, Tensor own, Tensor free) {
    return x.plus(
        own.minus(of(x)).times(of(free)).scatterAdd(Tensor.constant(variables), x.extent(0)));
  }

  private Tensor sums(Tensor tables, Tensor indices) {
    return FactorLookups.at(tables, indices)
        .scatterAdd(Tensor.constant(owners), variables.shape().size());
  }
}
