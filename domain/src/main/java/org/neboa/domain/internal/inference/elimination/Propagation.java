package org.neboa.domain.internal.inference.elimination;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.neboa.domain.internal.inference.elimination.JunctionTree.Clique;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.Vectors;

/**
 * Message passing on a junction tree. The first pass, towards the roots, eliminates the free
 * variables. The second goes back to the leaves, for posteriors or for a joint state.
 */
public final class Propagation {
  private final JunctionTree tree;
  private final FactorGraph graph;
  private final double temperature;
  private final List<Potential> messages = new ArrayList<>();
  private final double logTotal;

  /**
   * Makes the first pass.
   *
   * @param temperature the weight with which the variables that come last are eliminated: 0
   *     maximises them. The others are summed
   */
  public Propagation(JunctionTree tree, FactorGraph graph, double temperature) {
    this.tree = tree;
    this.graph = graph;
    this.temperature = temperature;
    double total = graph.logConstant();
    for (Clique clique : tree.cliques) {
      Potential message = clique.product().eliminate(inputs(clique), weight(clique));
      messages.add(message);
      total += message.scope().length == 0 ? message.table()[0] : 0;
    }
    this.logTotal = total;
  }

  /** Along an order, with its cutset held at these states. */
  public static Propagation along(
      Order order, FactorGraph graph, int[] states, double temperature) {
    FactorGraph rest = graph.given(order.cut(), states);
    return new Propagation(new JunctionTree(rest, order), rest, temperature);
  }

  /** The log of what is left of the product of the factors when every free variable has gone. */
  public double logTotal() {
    return logTotal;
  }

  /** Each free variable's posterior; empty for the others. The total must not be 0. */
  public double[][] marginals() {
    double[][] marginals = new double[graph.sizes().length][0];
    graph.free().stream().forEach(v -> marginals[v] = new double[graph.sizes()[v]]);
    IntFunction<Potential> target = v -> Potential.of(graph.sizes(), new int[] {v}, marginals[v]);
    distribute(1, clique -> Arrays.stream(clique.product().eliminated).mapToObj(target));
    return marginals;
  }

  /** The posterior of one potential's variables, laid out as its whole table is. */
  public double[] posteriorOf(int index) {
    Potential potential = graph.potentials().get(index);
    Potential target = potential.over(new double[potential.table().length]);
    target.table()[potential.index(graph.states())] = potential.scope().length == 0 ? 1 : 0;
    distribute(1, clique -> clique.potentials().contains(index) ? Stream.of(target) : Stream.of());
    return target.table();
  }

  /** Adds to each factor's table of counts the posterior of its variables, times a weight. */
  public void addPosteriors(double[][] counts, double weight) {
    int[] states = graph.states();
    for (int i = 0; i < graph.factors().length; i++) {
      if (graph.potentials().get(i).scope().length == 0) {
        counts[graph.factors()[i]][graph.potentials().get(i).index(states)] += weight;
      }
    }
    Function<Integer, Potential> target =
        i -> graph.potentials().get(i).over(counts[graph.factors()[i]]);
    distribute(weight, clique -> clique.potentials().stream().map(target));
  }

  /**
   * A joint draw of the states, in which variable i uses {@code uniforms[i]}. The variables that
   * come last are drawn at the temperature, so at 0 they take their likeliest states.
   */
  public int[] draw(double[] uniforms) {
    int[] states = graph.states();
    for (Clique clique : Lists.reverse(tree.cliques)) {
      double u = uniforms[clique.product().eliminated[0]];
      clique.product().choose(inputs(clique), states, logs -> pick(logs, weight(clique), u));
    }
    return states;
  }

  private static int pick(double[] logs, double weight, double uniform) {
    int best = Vectors.argmax(logs);
    DoubleStream masses = Arrays.stream(logs).map(log -> Math.exp((log - logs[best]) / weight));
    return weight == 0 ? best : new CategoricalSampler(masses.toArray()).pick(uniform);
  }

  /** Sums each clique's posterior into its children's separators, and into tables of its own. */
  private void distribute(double total, Function<Clique, Stream<Potential>> ownTargets) {
    Map<Integer, double[]> posteriors = new HashMap<>();
    for (int c = messages.size() - 1; c >= 0; c--) {
      Clique clique = tree.cliques.get(c);
      List<Potential> targets = new ArrayList<>(ownTargets.apply(clique).toList());
      for (int child : clique.children()) {
        double[] posterior = new double[messages.get(child).table().length];
        posteriors.put(child, posterior);
        targets.add(messages.get(child).over(posterior));
      }
      double[] own = Objects.requireNonNullElse(posteriors.remove(c), new double[] {total});
      clique.product().spread(inputs(clique), messages.get(c), own, targets);
    }
  }

  private double weight(Clique clique) {
    return clique.isLast() ? temperature : 1;
  }

  private List<Potential> inputs(Clique clique) {
    List<Potential> inputs = new ArrayList<>();
    clique.potentials().forEach(i -> inputs.add(graph.potentials().get(i)));
    clique.children().forEach(child -> inputs.add(messages.get(child)));
    return inputs;
  }
}
