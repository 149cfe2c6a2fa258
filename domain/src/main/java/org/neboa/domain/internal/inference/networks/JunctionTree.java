package org.neboa.domain.internal.inference.networks;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.neboa.api.InputException;
import org.neboa.api.Setting;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.Vectors;

/** The plan of exact inference for one set of free variables, whatever states the others have. */
public final class JunctionTree {
  public static final Setting<Integer> MEMORY =
      Setting.integer("memory", 0, 16_000, "the most megabytes that exact inference may take")
          .byDefault(2000)
          .adjustable();

  /** Each entry of a separator is held twice: as a message, and as what comes back for it. */
  private static final int BYTES_PER_ENTRY = 2 * Double.BYTES;

  /** Exact inference would take more memory than it may. */
  public static final class TooLargeException extends InputException {
    private static final long serialVersionUID = 1;

    private TooLargeException(double limit) {
      super(
          "exact inference would need more than the limit of %s MB (the setting 'memory', and half of Java's heap)"
              .formatted(Math.round(limit / 1e6)));
    }
  }

  /**
   * A node of the tree. Its product keeps the separator that it shares with its parent.
   *
   * @param isLast whether it eliminates variables that the order puts last
   * @param potentials indices of the graph's
   * @param children indices of the cliques that send it their messages
   */
  private record Clique(
      Product product, boolean isLast, List<Integer> potentials, List<Integer> children) {}

  /** Each comes after its children. */
  private final List<Clique> cliques = new ArrayList<>();

  /** For a graph in which the order's cutset, if it has one, is held. */
  JunctionTree(FactorGraph graph, Order order) {
    ToIntFunction<int[]> firstTurn =
        variables -> Arrays.stream(variables).map(v -> order.turns[v]).min().orElse(-1);
    ListMultimap<Integer, Integer> potentialsAt = ArrayListMultimap.create();
    for (int i = 0; i < graph.potentials().size(); i++) {
      potentialsAt.put(firstTurn.applyAsInt(graph.potentials().get(i).scope()), i);
    }
    // Cliques by the turn of the clique that will be their parent. The two may yet be merged.
    ListMultimap<Integer, Clique> sentTo = ArrayListMultimap.create();
    for (int i = 0; i < order.steps.size(); i++) {
      int variable = order.steps.get(i).variable();
      int[] separator =
          Arrays.stream(order.steps.get(i).neighbours()).filter(graph.free()::get).toArray();
      Clique clique =
          join(graph.sizes(), variable, separator, order.last.get(variable), sentTo.get(i));
      clique.potentials.addAll(potentialsAt.get(i));
      if (separator.length == 0) {
        cliques.add(clique);
      } else {
        sentTo.put(firstTurn.applyAsInt(separator), clique);
      }
    }
  }

  /** Plans, or refuses before it takes any memory. */
  static JunctionTree within(int megabytes, FactorGraph graph, BitSet last) {
    double most = mostEntries(megabytes);
    Order order = Order.best(graph, last, Order.USUAL_WORK, most);
    if (order.entries() > most) {
      throw new TooLargeException(most * BYTES_PER_ENTRY);
    }
    return new JunctionTree(graph, order);
  }

  /** Passes messages along an order, with its cutset held at these states. */
  static Propagation along(Order order, FactorGraph graph, int[] states, double temperature) {
    FactorGraph rest = graph.given(order.cut(), states);
    return new JunctionTree(rest, order).new Propagation(rest, temperature);
  }

  /** How many entries of messages fit in this memory and in half of the heap. */
  static double mostEntries(int megabytes) {
    return Math.min(megabytes * 1e6, Runtime.getRuntime().maxMemory() / 2.0) / BYTES_PER_ENTRY;
  }

  /** The clique that eliminates a variable, merged with a child whose separator has all of it. */
  private Clique join(
      int[] sizes, int variable, int[] separator, boolean isLast, List<Clique> children) {
    Predicate<Clique> canHold =
        child ->
            child.isLast == isLast
                && child.product.kept.length == separator.length + 1
                && Potential.entries(sizes, child.product.eliminated) * sizes[variable]
                    <= Product.CHUNK;
    Optional<Clique> holder = children.stream().filter(canHold).findFirst();
    int[] merged = holder.map(child -> child.product.eliminated).orElse(new int[0]);
    Product product = new Product(sizes, separator, Ints.concat(new int[] {variable}, merged));
    Clique clique = new Clique(product, isLast, new ArrayList<>(), new ArrayList<>());
    for (Clique child : children) {
      if (holder.equals(Optional.of(child))) {
        clique.potentials.addAll(child.potentials);
        clique.children.addAll(child.children);
      } else {
        clique.children.add(cliques.size());
        cliques.add(child);
      }
    }
    return clique;
  }

  /**
   * Message passing on a junction tree. The first pass, towards the roots, eliminates the free
   * variables. The second goes back to the leaves, for posteriors or for a joint state.
   */
  public final class Propagation {
    private final FactorGraph graph;
    private final double temperature;
    private final List<Potential> messages = new ArrayList<>();
    private final double logTotal;

    /**
     * Makes the first pass. The variables that come last are eliminated with the temperature as
     * their weight, so 0 maximises them. The others are summed.
     */
    Propagation(FactorGraph graph, double temperature) {
      this.graph = graph;
      this.temperature = temperature;
      double total = graph.logConstant();
      for (Clique clique : cliques) {
        Potential message = clique.product.eliminate(inputs(clique), weight(clique));
        messages.add(message);
        total += message.scope().length == 0 ? message.table()[0] : 0;
      }
      this.logTotal = total;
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
      distribute(1, clique -> Arrays.stream(clique.product.eliminated).mapToObj(target));
      return marginals;
    }

    /** The posterior of one potential's variables, laid out as its whole table is. */
    public double[] posteriorOf(int index) {
      Potential potential = graph.potentials().get(index);
      Potential target = potential.over(new double[potential.table().length]);
      target.table()[potential.index(graph.states())] = potential.scope().length == 0 ? 1 : 0;
      distribute(1, clique -> clique.potentials.contains(index) ? Stream.of(target) : Stream.of());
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
      distribute(weight, clique -> clique.potentials.stream().map(target));
    }

    /**
     * A joint draw of the states, in which variable i uses {@code uniforms[i]}. The variables that
     * come last are drawn at the temperature, so at 0 they take their likeliest states.
     */
    public int[] draw(double[] uniforms) {
      int[] states = graph.states();
      for (Clique clique : Lists.reverse(cliques)) {
        double u = uniforms[clique.product.eliminated[0]];
        clique.product.choose(inputs(clique), states, logs -> pick(logs, weight(clique), u));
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
        Clique clique = cliques.get(c);
        List<Potential> targets = new ArrayList<>(ownTargets.apply(clique).toList());
        for (int child : clique.children) {
          double[] posterior = new double[messages.get(child).table().length];
          posteriors.put(child, posterior);
          targets.add(messages.get(child).over(posterior));
        }
        double[] own = Objects.requireNonNullElse(posteriors.remove(c), new double[] {total});
        clique.product.spread(inputs(clique), messages.get(c), own, targets);
      }
    }

    private double weight(Clique clique) {
      return clique.isLast ? temperature : 1;
    }

    private List<Potential> inputs(Clique clique) {
      List<Potential> inputs = new ArrayList<>();
      clique.potentials.forEach(i -> inputs.add(graph.potentials().get(i)));
      clique.children.forEach(child -> inputs.add(messages.get(child)));
      return inputs;
    }
  }
}
