package org.neboa.domain.internal.inference.elimination;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.neboa.api.InputException;
import org.neboa.api.Setting;
import org.neboa.domain.internal.inference.factors.FactorGraph;
import org.neboa.domain.internal.inference.factors.Potential;
import org.neboa.domain.internal.inference.factors.Product;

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
          String.format(
              Locale.ROOT,
              "exact inference would need more than the limit of %.0f MB (the setting 'memory', and"
                  + " half of Java's heap)",
              limit / 1e6));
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
    int[] turn = new int[graph.sizes.length];
    IntStream.range(0, order.steps.size()).forEach(i -> turn[order.steps.get(i).variable()] = i);
    ToIntFunction<int[]> firstTurn =
        variables -> Arrays.stream(variables).map(variable -> turn[variable]).min().orElse(-1);
    ListMultimap<Integer, Integer> potentialsAt = ArrayListMultimap.create();
    for (int i = 0; i < graph.potentials.size(); i++) {
      potentialsAt.put(firstTurn.applyAsInt(graph.potentials.get(i).scope), i);
    }
    // Cliques by the turn of the clique that will be their parent. The two may yet be merged.
    ListMultimap<Integer, Clique> sentTo = ArrayListMultimap.create();
    for (int i = 0; i < order.steps.size(); i++) {
      int variable = order.steps.get(i).variable();
      int[] separator =
          Arrays.stream(order.steps.get(i).neighbours()).filter(graph.free::get).toArray();
      Clique clique =
          join(graph.sizes, variable, separator, order.last.get(variable), sentTo.get(i));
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
    Order order = Orders.best(graph, last, Orders.USUAL_WORK, most);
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
    Optional<Clique> holder =
        children.stream()
            .filter(child -> child.isLast() == isLast)
            .filter(child -> child.product().kept.length == separator.length + 1)
            .filter(
                child ->
                    Potential.entries(sizes, child.product().eliminated) * sizes[variable]
                        <= Product.CHUNK)
            .findFirst();
    int[] eliminated =
        IntStream.concat(
                IntStream.of(variable),
                holder.stream().flatMapToInt(child -> Arrays.stream(child.product().eliminated)))
            .toArray();
    Product product = new Product(sizes, separator, eliminated);
    Clique clique = new Clique(product, isLast, new ArrayList<>(), new ArrayList<>());
    for (Clique child : children) {
      if (holder.equals(Optional.of(child))) {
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
