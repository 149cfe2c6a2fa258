package org.neboa.domain.internal.inference.networks;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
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
    List<Potential> shapes =
        scopes.stream().map(scope -> Potential.of(sizes, scope, new double[0])).toList();
    Stream<Order.Step> steps =
        Order.within(FactorGraph.of(sizes, shapes), Double.MAX_VALUE).steps.stream()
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
    for (int[] clique : cliques) {
      all.add(Factor.ofLogs(clique, new double[(int) Potential.entries(sizes, clique)]));
    }
    all.addAll(markov.factors());
    ExactInference exact =
        new ExactInference(new Network(markov.variables(), all, false), megabytes);
    double[][] joints = exact.graph.noCounts();
    exact.sum(Vectors.filled(sizes.length, Double.NaN)).addPosteriors(joints, 1);
    List<Factor> tables = Vectors.list(sizes.length, v -> conditional(v, joints[v], least));
    return new Network(markov.variables(), tables, true);
  }

  /** A variable's table given the rest of its clique, from their joint distribution. */
  private Factor conditional(int variable, double[] joint, double least) {
    int K = sizes[variable];
    double[] p = Vectors.of(joint.length, at -> joint[at] + least);
    double[] totals = Vectors.of(p.length / K, line -> Vectors.sum(K, s -> p[line * K + s]));
    return Factor.of(cliques.get(variable), Vectors.of(p.length, at -> p[at] / totals[at / K]));
  }
}
