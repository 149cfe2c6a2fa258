package org.neboa.domain.internal.inference.networks;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.neboa.api.network.Factor;
import org.neboa.api.network.Network;
import org.neboa.domain.internal.math.Vectors;

/**
 * The cliques that elimination leaves of a Markov network. Read backwards, they are the families of
 * a Bayesian network with the same distribution.
 *
 * @param cliques for each variable, its neighbours when it is eliminated, and last itself
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Triangulation(int[] sizes, List<int[]> cliques) {

  public static Triangulation of(int[] sizes, List<int[]> scopes) {
    BitSet all = new BitSet();
    all.set(0, sizes.length);
    List<Potential> shapes =
        scopes.stream().map(scope -> Potential.of(sizes, scope, new double[0])).toList();
    FactorGraph graph =
        new FactorGraph(sizes, all, new int[sizes.length], shapes, Vectors.range(shapes.size()));
    Stream<Order.Step> steps =
        Order.within(graph, Double.MAX_VALUE).steps.stream()
            .sorted(Comparator.comparingInt(Order.Step::variable));
    return new Triangulation(
        sizes,
        steps.map(step -> Ints.concat(step.neighbours(), new int[] {step.variable()})).toList());
  }

  public double entries() {
    return cliques.stream().mapToDouble(clique -> Potential.entries(sizes, clique)).sum();
  }

  /**
   * For a Markov network whose factors have the scopes that were triangulated.
   *
   * @param least a probability that each entry of a clique gains, so that no state is impossible
   */
  public Network directed(Network markov, double least, int megabytes) {
    List<Factor> all = new ArrayList<>();
    cliques.forEach(
        clique ->
            all.add(Factor.ofLogs(clique, new double[(int) Potential.entries(sizes, clique)])));
    all.addAll(markov.factors());
    double[][] joints =
        all.stream().map(factor -> new double[factor.size()]).toArray(double[][]::new);
    new ExactInference(new Network(markov.variables(), all, false), megabytes)
        .sum(Vectors.filled(sizes.length, Double.NaN))
        .addPosteriors(joints, 1);
    return new Network(
        markov.variables(),
        Vectors.list(
            sizes.length,
            v -> {
              double[] totals =
                  Vectors.of(
                      joints[v].length / sizes[v],
                      line -> Vectors.sum(sizes[v], s -> joints[v][line * sizes[v] + s] + least));
              return Factor.of(
                  cliques.get(v),
                  Vectors.of(
                      joints[v].length, at -> (joints[v][at] + least) / totals[at / sizes[v]]));
            }),
        true);
  }
}
