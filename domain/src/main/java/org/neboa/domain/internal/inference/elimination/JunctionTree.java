package org.neboa.domain.internal.inference.elimination;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.neboa.api.InputException;
import org.neboa.api.Setting;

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
  record Clique(
      Product product, boolean isLast, List<Integer> potentials, List<Integer> children) {}

  /** Each comes after its children. */
  final List<Clique> cliques = new ArrayList<>();

  /** For a graph in which the order's cutset, if it has one, is held. */
  public JunctionTree(FactorGraph graph, Order order) {
    int[] turn = new int[graph.sizes().length];
    IntStream.range(0, order.steps.size()).forEach(i -> turn[order.steps.get(i).variable()] = i);
    ToIntFunction<int[]> firstTurn =
        variables -> Arrays.stream(variables).map(variable -> turn[variable]).min().orElse(-1);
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
      clique.potentials().addAll(potentialsAt.get(i));
      if (separator.length == 0) {
        cliques.add(clique);
      } else {
        sentTo.put(firstTurn.applyAsInt(separator), clique);
      }
    }
  }

  /** Plans, or refuses before it takes any memory. */
  public static JunctionTree within(int megabytes, FactorGraph graph, BitSet last) {
    double most = mostEntries(megabytes);
    Order order = Order.best(graph, last, Order.USUAL_WORK, most);
    if (order.entries() > most) {
      throw new TooLargeException(most * BYTES_PER_ENTRY);
    }
    return new JunctionTree(graph, order);
  }

  /** How many entries of messages fit in this memory and in half of the heap. */
  public static double mostEntries(int megabytes) {
    return Math.min(megabytes * 1e6, Runtime.getRuntime().maxMemory() / 2.0) / BYTES_PER_ENTRY;
  }

  /**
   * The clique in which a variable is eliminated. It is merged with a child whose separator has all
   * its variables.
   */
  private Clique join(
      int[] sizes, int variable, int[] separator, boolean isLast, List<Clique> children) {
    Predicate<Clique> canHold =
        child ->
            child.isLast == isLast
                && child.product.kept.length == separator.length + 1
                && Potential.entries(sizes, child.product.eliminated) * sizes[variable]
                    <= Product.CHUNK;
    int holder = children.stream().map(canHold::test).toList().indexOf(true);
    int[] merged = holder < 0 ? new int[0] : children.get(holder).product().eliminated;
    Product product = new Product(sizes, separator, Ints.concat(new int[] {variable}, merged));
    Clique clique = new Clique(product, isLast, new ArrayList<>(), new ArrayList<>());
    for (int i = 0; i < children.size(); i++) {
      Clique child = children.get(i);
      if (i == holder) {
        clique.potentials().addAll(child.potentials());
        clique.children().addAll(child.children());
      } else {
        clique.children().add(cliques.size());
        cliques.add(child);
      }
    }
    return clique;
  }
}
