package org.neboa.domain.testing;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Table;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.api.network.NetworkBuilder;

/** Seeded networks that can be enumerated, and the answers that enumeration gives. */
public final class SmallNetworks {
  private SmallNetworks() {}

  /** P(A=1) = 0.3, P(B=1|A=0) = 0.2, P(B=1|A=1) = 0.4. */
  public static Network twoNodes() {
    return Network.builder()
        .variable("A", "0", "1")
        .variable("B", "0", "1")
        .table("A", List.of(), 0.7, 0.3)
        .table("B", List.of("A"), 0.8, 0.2, 0.6, 0.4)
        .build();
  }

  /**
   * Seven variables of 1 to 3 states, under factors of 0 to 3 of them whose logarithms lie within
   * {@code spread} of 0.
   */
  public static Network markov(long seed, double spread, double shareOfZeros) {
    Random random = new Random(seed);
    NetworkBuilder builder = variables(random);
    for (int f = 0; f < 9; f++) {
      List<String> scope =
          random
              .ints(0, 7)
              .distinct()
              .limit(f == 0 ? 0 : 1 + random.nextInt(3))
              .mapToObj(i -> "v" + i)
              .toList();
      int size = builder.sizeOver(scope);
      builder.potential(
          scope,
          random
              .doubles(size, -spread, spread)
              .map(log -> random.nextDouble() < shareOfZeros && size > 1 ? 0 : Math.exp(log))
              .toArray());
    }
    return builder.build();
  }

  /** The same variables, each with up to two later ones as its parents. */
  public static Network bayesian(long seed) {
    Random random = new Random(seed);
    NetworkBuilder builder = variables(random);
    for (int i = 0; i < 7; i++) {
      List<String> parents =
          i == 6
              ? List.of()
              : random.ints(2, i + 1, 7).distinct().mapToObj(other -> "v" + other).toList();
      int states = builder.declared("v" + i).states();
      double[] table = random.doubles((long) states * builder.sizeOver(parents), 0.1, 1).toArray();
      builder.table(
          "v" + i,
          parents,
          IntStream.range(0, table.length)
              .mapToDouble(
                  at ->
                      table[at]
                          / Arrays.stream(table, at - at % states, at - at % states + states).sum())
              .toArray());
    }
    return builder.build();
  }

  /** The log of the product of the factors at a state. */
  public static double logPotential(Network network, double[] state) {
    double sum = 0;
    for (Factor factor : network.factors()) {
      sum +=
          factor.logValue(
              Arrays.stream(factor.scope())
                  .reduce(
                      0,
                      (entry, variable) ->
                          entry * network.states(variable) + (int) state[variable]));
    }
    return sum;
  }

  /** The log of its sum over the states that pass a test. */
  public static double logSum(Network network, Predicate<double[]> test) {
    double[] logs =
        states(network).filter(test).mapToDouble(state -> logPotential(network, state)).toArray();
    double largest = Arrays.stream(logs).max().orElse(Double.NEGATIVE_INFINITY);
    return Double.isInfinite(largest)
        ? largest
        : largest + Math.log(Arrays.stream(logs).map(log -> Math.exp(log - largest)).sum());
  }

  public static Stream<double[]> states(Network network) {
    Table all = Grids.around(Table.blank(network.variables(), 0)).rows();
    return IntStream.range(0, all.rows()).mapToObj(all::row);
  }

  private static NetworkBuilder variables(Random random) {
    NetworkBuilder builder = Network.builder();
    for (int i = 0; i < 7; i++) {
      builder.variable(
          "v" + i,
          Arrays.copyOf(
              new String[] {"a", "b", "c"},
              i == 5 ? 1 + random.nextInt(3) : 2 + random.nextInt(2)));
    }
    return builder;
  }
}
