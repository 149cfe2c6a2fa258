package org.neboa.domain.internal.inference.networks;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.math.Vectors;

/**
 * An order of elimination, found greedily. Wherever a clique would pass a limit, a variable is cut
 * out of the graph instead. The order is then exact once that cutset is held at some states.
 */
final class Order {
  /** Decides which variable goes next: the one with the lowest value. */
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
      int byTurn = Boolean.compare(isLast, other.isLast);
      int byPriority = byTurn == 0 ? Double.compare(priority, other.priority) : byTurn;
      int bySize = byPriority == 0 ? Double.compare(bits, other.bits) : byPriority;
      return bySize == 0 ? Integer.compare(variable, other.variable) : bySize;
    }
  }

  /** About a second's search. */
  static final double USUAL_WORK = 1e8;

  /** Cliques past this many bits are far out of reach, and slow to fill in. */
  private static final double HOPELESS_BITS = 100;

  private static final Priority BY_COUNT = (variable, count) -> (double) count;

  /** The attempts take turns at multiplying each fill by up to 1 plus one of these. */
  private static final double[] NOISE = {0, 0.3, 1, 2};

  /** One attempt in this many is a sweep. */
  private static final int SWEEP_EVERY = 25;

  /** What one move in the queue costs, in the units of {@link MoralGraph#work}. */
  private static final int QUEUE_WORK = 40;

  /** The variables that go after all the others, as the maximised ones of marginal MAP must. */
  final BitSet last;

  final List<Step> steps = new ArrayList<>();

  /** Each variable's place among the steps. */
  final int[] turns;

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
    this.turns = new int[graph.sizes().length];
    MoralGraph moral = new MoralGraph(graph);
    PriorityQueue<Rank> queue = new PriorityQueue<>();
    Rank[] latest = new Rank[graph.sizes().length];
    for (int left = graph.free().cardinality(); left > 0 && entries <= abandonAbove; left--) {
      for (int v : moral.changed.stream().filter(moral::has).toArray()) {
        latest[v] = new Rank(last.get(v), priority.of(v, moral.fill(v)), moral.bits(v), v);
        queue.add(latest[v]);
        work += QUEUE_WORK;
      }
      moral.changed.clear();
      int next = queue.element().variable();
      // A variable's earlier ranks stay in the queue until they come up.
      while (!moral.has(next) || !queue.element().equals(latest[next])) {
        queue.remove();
        next = queue.element().variable();
      }
      int[] neighbours = moral.neighbours(next);
      if (moral.bits(next) > mostBits && neighbours.length > 0) {
        ToDoubleFunction<Integer> urge = v -> cutFirst.of(v, moral.degree(v));
        int cut = Collections.max(Ints.asList(neighbours), Comparator.comparingDouble(urge));
        cutset.add(cut);
        moral.cut(cut);
      } else {
        Arrays.sort(neighbours);
        turns[next] = steps.size();
        steps.add(new Step(next, neighbours));
        entries += Potential.entries(graph.sizes(), neighbours);
        moral.eliminate(next);
      }
    }
    work += moral.work;
  }

  /**
   * Looks for the order with the smallest messages: by min-fill, by a sweep across the graph, which
   * suits grids, and then by min-fill with noise, again and again. The noise has a fixed seed, so a
   * network always gets the same order. It searches for no longer than the elimination itself would
   * take.
   *
   * @param mostEntries orders with larger messages are of no use, and are left unfinished
   */
  static Order best(FactorGraph graph, BitSet last, double mostWork, double mostEntries) {
    Order best = new Order(graph, last, BY_COUNT, HOPELESS_BITS, BY_COUNT, mostEntries);
    double work = (double) best.work;
    for (int attempt = 0; ; attempt++) {
      double worthwhile = best.entries() > mostEntries ? mostWork : 2 * best.entries();
      // A small graph has few orders that differ much.
      if (work >= Math.min(mostWork, worthwhile) || attempt >= 20 * graph.free().cardinality()) {
        return best;
      }
      double[] u = Randomness.of(attempt).uniforms(2 * graph.sizes().length);
      double noise = NOISE[attempt % NOISE.length];
      Priority noisy = (v, fill) -> (double) fill * (1 + noise * u[2 * v]) + u[2 * v + 1];
      Priority priority = attempt % SWEEP_EVERY == 0 ? sweep(graph, u) : noisy;
      double toBeat = Math.min(mostEntries, best.entries());
      Order other = new Order(graph, last, priority, HOPELESS_BITS, BY_COUNT, toBeat);
      work += (double) other.work;
      best = other.entries() < toBeat ? other : best;
    }
  }

  /** Min-fill, with a cutset that keeps every clique within so many bits. */
  static Order within(FactorGraph graph, double bits) {
    return new Order(graph, new BitSet(), BY_COUNT, bits, BY_COUNT, Double.POSITIVE_INFINITY);
  }

  /** By distance from a far end of the graph, except that what adds no edge goes at once. */
  private static Priority sweep(FactorGraph graph, double[] u) {
    MoralGraph moral = new MoralGraph(graph);
    int[] free = graph.free().stream().toArray();
    double[] fromAny = distances(moral, graph.sizes().length, free[(int) (u[0] * free.length)]);
    double[] distance = distances(moral, graph.sizes().length, Vectors.argmax(fromAny));
    return (variable, fill) ->
        fill == 0 ? -1 : distance[variable] + (double) fill / (double) (fill + 1);
  }

  /** Counted from 1 at the start; 0 where there is no path. */
  private static double[] distances(MoralGraph moral, int count, int start) {
    double[] distance = new double[count];
    distance[start] = 1;
    for (Deque<Integer> queue = new ArrayDeque<>(List.of(start)); !queue.isEmpty(); ) {
      int variable = queue.remove();
      for (int other : moral.neighbours(variable)) {
        if (distance[other] == 0) {
          distance[other] = distance[variable] + 1;
          queue.add(other);
        }
      }
    }
    return distance;
  }

  /** The entries of all the messages, if nothing is held. */
  double entries() {
    return cutset.isEmpty() ? entries : Double.POSITIVE_INFINITY;
  }

  /** The most neighbours that a variable has when it is eliminated. */
  int width() {
    return steps.stream().mapToInt(step -> step.neighbours.length).max().orElse(0);
  }

  BitSet cut() {
    BitSet cut = new BitSet();
    cutset.forEach(cut::set);
    return cut;
  }

  /** Every free variable. The cutset follows the others, except that {@link #last} stays last. */
  int[] variables() {
    Stream<Integer> all =
        Stream.concat(steps.stream().map(Step::variable), Lists.reverse(cutset).stream());
    return Ints.toArray(all.sorted(Comparator.comparing(last::get)).toList());
  }
}
