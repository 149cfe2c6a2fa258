package org.neboa.domain.internal.inference.elimination;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.neboa.domain.internal.inference.factors.FactorGraph;
import org.neboa.domain.internal.inference.factors.Potential;

/**
 * An order of elimination, found greedily. Wherever a clique would pass a limit, a variable is cut
 * out of the graph instead. The order is then exact once that cutset is held at some states.
 */
public final class Order {
  /** Decides which variable goes next: the one with the lowest value. */
  @FunctionalInterface
  interface Priority {
    double of(int variable, long fill);
  }

  /** A variable, with its neighbours at the moment of its elimination. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Step(int variable, int[] neighbours) {}

  /** A variable's place in the queue. On a tie, the smaller clique goes first. */
  private record Rank(boolean isLast, double priority, double bits, int variable)
      implements Comparable<Rank> {
    @Override
    public int compareTo(Rank other) {
      if (isLast != other.isLast) {
        return isLast ? 1 : -1;
      }
      int byPriority = Double.compare(priority, other.priority);
      int bySize = byPriority == 0 ? Double.compare(bits, other.bits) : byPriority;
      return bySize == 0 ? Integer.compare(variable, other.variable) : bySize;
    }
  }

  /** What one move in the queue costs, in the units of {@link MoralGraph#work}. */
  private static final int QUEUE_WORK = 40;

  /** The variables that go after all the others, as the maximised ones of marginal MAP must. */
  final BitSet last;

  final List<Step> steps = new ArrayList<>();

  /** In the order in which they were cut. */
  final List<Integer> cutset = new ArrayList<>();

  private double entries;
  private long work;

  /**
   * @param mostBits the base-2 log of the most entries in a clique
   * @param cutFirst of the variables of a clique that is too large, the highest is cut
   * @param abandonAbove the order is left unfinished once its messages have this many entries
   */
  Order(
      FactorGraph graph,
      BitSet last,
      Priority priority,
      double mostBits,
      Priority cutFirst,
      double abandonAbove) {
    this.last = last;
    MoralGraph moral = new MoralGraph(graph);
    PriorityQueue<Rank> queue = new PriorityQueue<>();
    Rank[] latest = new Rank[graph.sizes.length];
    for (int left = graph.free.cardinality(); left > 0 && entries <= abandonAbove; left--) {
      for (int v : moral.changed.stream().filter(moral::has).toArray()) {
        latest[v] = new Rank(last.get(v), priority.of(v, moral.fill(v)), moral.bits(v), v);
        queue.add(latest[v]);
        work += QUEUE_WORK;
      }
      moral.changed.clear();
      while (!isCurrent(queue.element(), latest, moral)) {
        queue.remove();
      }
      int next = queue.element().variable();
      int[] neighbours = moral.neighbours(next);
      if (moral.bits(next) > mostBits && neighbours.length > 0) {
        ToDoubleFunction<Integer> urge = v -> cutFirst.of(v, moral.degree(v));
        int cut = Collections.max(Ints.asList(neighbours), Comparator.comparingDouble(urge));
        cutset.add(cut);
        moral.cut(cut);
      } else {
        Arrays.sort(neighbours);
        steps.add(new Step(next, neighbours));
        entries += Potential.entries(graph.sizes, neighbours);
        moral.eliminate(next);
      }
    }
    work += moral.work;
  }

  private static boolean isCurrent(Rank rank, Rank[] latest, MoralGraph moral) {
    return moral.has(rank.variable()) && rank.equals(latest[rank.variable()]);
  }

  /** The entries of all the messages, if nothing is held. */
  public double entries() {
    return cutset.isEmpty() ? entries : Double.POSITIVE_INFINITY;
  }

  /** The most neighbours that a variable has when it is eliminated. */
  public int width() {
    return steps.stream().mapToInt(step -> step.neighbours.length).max().orElse(0);
  }

  public BitSet cut() {
    BitSet cut = new BitSet();
    cutset.forEach(cut::set);
    return cut;
  }

  /** Every free variable. The cutset follows the others, except that {@link #last} stays last. */
  int[] variables() {
    return Stream.concat(steps.stream().map(step -> step.variable), Lists.reverse(cutset).stream())
        .sorted(Comparator.comparing(last::get))
        .mapToInt(variable -> variable)
        .toArray();
  }

  long work() {
    return work;
  }
}
