package org.neboa.domain.internal.inference.elimination;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.inference.factors.FactorGraph;
import org.neboa.domain.internal.math.Vectors;

/**
 * Looks for the order with the smallest messages: by min-fill, by a sweep across the graph, which
 * suits grids, and then by min-fill with noise, again and again. The noise has a fixed seed, so a
 * network always gets the same order.
 */
public final class Orders {
  /** About a second's search. */
  public static final double USUAL_WORK = 1e8;

  /** Cliques past this many bits are far out of reach, and slow to fill in. */
  private static final double HOPELESS_BITS = 100;

  private static final Order.Priority BY_COUNT = (variable, count) -> (double) count;

  /** The attempts take turns at multiplying each fill by up to 1 plus one of these. */
  private static final double[] NOISE = {0, 0.3, 1, 2};

  /** One attempt in this many is a sweep. */
  private static final int SWEEP_EVERY = 25;

  private Orders() {}

  /**
   * Searches for no longer than the elimination itself would take.
   *
   * @param mostEntries orders with larger messages are of no use, and are left unfinished
   */
  public static Order best(FactorGraph graph, BitSet last, double mostWork, double mostEntries) {
    Order best = new Order(graph, last, BY_COUNT, HOPELESS_BITS, BY_COUNT, mostEntries);
    double work = (double) best.work();
    for (int attempt = 0; ; attempt++) {
      double worthwhile = best.entries() > mostEntries ? mostWork : 2 * best.entries();
      if (work >= Math.min(mostWork, worthwhile) || isBeyondHelp(graph, attempt)) {
        return best;
      }
      double[] u = Randomness.of(attempt).uniforms(2 * graph.sizes.length);
      double noise = NOISE[attempt % NOISE.length];
      Order.Priority priority =
          attempt % SWEEP_EVERY == 0
              ? sweep(graph, u)
              : (v, fill) -> (double) fill * (1 + noise * u[2 * v]) + u[2 * v + 1];
      double toBeat = Math.min(mostEntries, best.entries());
      Order other = new Order(graph, last, priority, HOPELESS_BITS, BY_COUNT, toBeat);
      work += (double) other.work();
      best = other.entries() < toBeat ? other : best;
    }
  }

  /** Min-fill, with a cutset that keeps every clique within so many bits. */
  public static Order within(FactorGraph graph, double bits) {
    return new Order(graph, new BitSet(), BY_COUNT, bits, BY_COUNT, Double.POSITIVE_INFINITY);
  }

  /** A small graph has few orders that differ much. */
  private static boolean isBeyondHelp(FactorGraph graph, int attempts) {
    return attempts >= 20 * graph.free.cardinality();
  }

  /** By distance from a far end of the graph, except that what adds no edge goes at once. */
  private static Order.Priority sweep(FactorGraph graph, double[] u) {
    MoralGraph moral = new MoralGraph(graph);
    int[] free = graph.free.stream().toArray();
    double[] fromAny = distances(moral, graph.sizes.length, free[(int) (u[0] * free.length)]);
    double[] distance = distances(moral, graph.sizes.length, Vectors.argmax(fromAny));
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
}
