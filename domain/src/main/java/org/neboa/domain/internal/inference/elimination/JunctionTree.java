package org.neboa.domain.internal.inference.elimination;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.neboa.api.InputException;
import org.neboa.api.Setting;
import org.neboa.api.network.Network;

/** The plan of exact inference for one set of free variables, whatever states the others have. */
public final class JunctionTree {
  public static final Setting<Integer> MEMORY =
      Setting.integer("memory", 0, 16_000, "the most megabytes that exact inference may take")
          .byDefault(2000)
          .adjustable();

  /** Each entry of a separator is held twice, as a message and as a posterior. */
  private static final int BYTES_PER_ENTRY = 2 * Double.BYTES;

  /** Exact inference would take more memory than it may. */
  public static final class TooLargeException extends InputException {
    private static final long serialVersionUID = 1;

    private TooLargeException(double limit) {
      super(
          String.format(
              Locale.ROOT,
              "exact inference would need more than the limit of %.0f MB (the setting 'memory', and half of Java's heap)",
              limit / 1e6));
    }
  }

  /** Each comes after its children. */
  final List<Clique> cliques = new ArrayList<>();

  /** The factors with no free variable. */
  final List<Integer> fixed = new ArrayList<>();

  /**
   * Plans for the factors whose indices are in {@code used}, refusing before it takes any memory.
   */
  public JunctionTree(Network network, BitSet free, BitSet used, int megabytes) {
    Map<Integer, int[]> scopes = new LinkedHashMap<>();
    used.stream()
        .forEach(
            factor ->
                scopes.put(
                    factor,
                    Arrays.stream(network.factors().get(factor).scope())
                        .filter(free::get)
                        .toArray()));
    List<MinFill.Eliminated> order =
        order(
            new MinFill(network, free, List.copyOf(scopes.values())),
            Math.min(megabytes * 1e6, Runtime.getRuntime().maxMemory() / 2.0));
    int[] turn = new int[network.size()];
    IntStream.range(0, order.size()).forEach(i -> turn[order.get(i).variable] = i);
    ToIntFunction<int[]> firstTurn =
        variables -> Arrays.stream(variables).map(variable -> turn[variable]).min().orElse(-1);
    ListMultimap<Integer, Integer> factorsAt = ArrayListMultimap.create();
    scopes.forEach((factor, scope) -> factorsAt.put(firstTurn.applyAsInt(scope), factor));
    fixed.addAll(factorsAt.get(-1));

    // Cliques by the variable whose clique will be their parent. The two may yet be merged.
    ListMultimap<Integer, Clique> sentTo = ArrayListMultimap.create();
    for (int i = 0; i < order.size(); i++) {
      Clique clique = join(network, order.get(i), sentTo.get(i));
      clique.factors.addAll(factorsAt.get(i));
      if (clique.separator.length == 0) {
        cliques.add(clique);
      } else {
        sentTo.put(firstTurn.applyAsInt(clique.separator), clique);
      }
    }
  }

  /**
   * The clique in which a variable is eliminated. It is merged with a child whose separator has all
   * its variables.
   */
  private Clique join(Network network, MinFill.Eliminated next, List<Clique> children) {
    Optional<Clique> holder =
        children.stream()
            .filter(
                child ->
                    child.separator.length == next.neighbours.length + 1
                        && child.canAlsoSum(next.variable))
            .findFirst();
    int[] summed =
        IntStream.concat(
                IntStream.of(next.variable),
                holder.stream().flatMapToInt(child -> Arrays.stream(child.summed)))
            .toArray();
    Clique clique = new Clique(network, next.neighbours, summed);
    for (Clique child : children) {
      if (holder.equals(Optional.of(child))) {
        clique.factors.addAll(child.factors);
        clique.children.addAll(child.children);
      } else {
        clique.children.add(cliques.size());
        cliques.add(child);
      }
    }
    return clique;
  }

  private static List<MinFill.Eliminated> order(MinFill elimination, double limit) {
    List<MinFill.Eliminated> order = new ArrayList<>();
    for (double entries = 0; elimination.hasNext(); order.add(elimination.next())) {
      entries += elimination.nextMessage();
      if (entries * BYTES_PER_ENTRY > limit) {
        throw new TooLargeException(limit);
      }
    }
    return order;
  }
}
