package org.neboa.domain.internal.inference.elimination;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.BooleanSupplier;
import org.neboa.api.tensor.Randomness;

/**
 * Local search for MAP and marginal MAP, whose moves are exact eliminations. A move holds a random
 * cutset of the maximised variables, and draws all the others anew. Moves are made at a falling
 * temperature, and at 0 they take the best states. Threads may share one search.
 */
public final class BlockSearch {
  /** A move's cliques have up to this many bits, or a few more than the sum alone needs. */
  private static final double BLOCK_BITS = 10;

  private static final double SPARE_BITS = 3;

  /** The bits of a clique when the sum itself has to be cut down. */
  private static final double CUT_BITS = 14;

  private static final int COOLING_MOVES = 12;

  /** A round ends when this many moves at temperature 0 gain nothing. */
  private static final int PATIENCE = 4;

  /** A joint state, and the log of the sum over the other variables at its maximised ones. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Found(int[] states, double logValue) {}

  private final FactorGraph graph;
  private final BitSet maximised;

  /** Whether values are exact, and not lower bounds. */
  public final boolean sumsAll;

  private final JunctionTree sum;
  private final int[] turnInSum;
  private final double bits;

  /**
   * If the sum for one assignment would pass {@code mostEntries}, some of its variables are
   * maximised too, and every value is a lower bound.
   */
  public BlockSearch(FactorGraph graph, BitSet asked, double mostEntries) {
    this.graph = graph;
    FactorGraph rest = graph.given(asked, graph.states());
    Order best = Order.best(rest, new BitSet(), Order.USUAL_WORK, mostEntries);
    Order order = best.entries() <= mostEntries ? best : Order.within(rest, CUT_BITS);
    this.sumsAll = order.cutset.isEmpty();
    this.maximised = order.cut();
    maximised.or(asked);
    FactorGraph summed = graph.given(maximised, graph.states());
    this.sum = new JunctionTree(summed, order);
    this.turnInSum = new int[graph.sizes().length];
    double largest = 1;
    for (int i = 0; i < order.steps.size(); i++) {
      Order.Step step = order.steps.get(i);
      turnInSum[step.variable()] = i;
      int[] free = Arrays.stream(step.neighbours()).filter(summed.free()::get).toArray();
      largest =
          Math.max(
              largest, Potential.entries(graph.sizes(), free) * graph.sizes()[step.variable()]);
    }
    this.bits = Math.max(BLOCK_BITS, Math.log(largest) / Math.log(2) + SPARE_BITS);
  }

  public Found valueOf(int[] states) {
    return new Found(states, new Propagation(sum, graph.given(maximised, states), 1).logTotal());
  }

  /**
   * Cools from a temperature and then climbs to a local maximum. Gives the best of what it reached
   * and the start, which must have positive probability.
   */
  public Found round(Found start, double temperature, Randomness randomness, BooleanSupplier goOn) {
    Found now = start;
    int cooling = temperature == 0 ? 0 : COOLING_MOVES;
    for (int move = 0; move < cooling && goOn.getAsBoolean(); move++) {
      now = move(now, temperature * (cooling - move) / cooling, randomness.branch(move));
    }
    for (int move = cooling, idle = 0; idle < PATIENCE && goOn.getAsBoolean(); move++) {
      Found next = move(now, 0, randomness.branch(move));
      idle = next.logValue > now.logValue + 1e-9 ? 0 : idle + 1;
      now = next;
    }
    return now.logValue >= start.logValue ? now : start;
  }

  /** Above temperature 0 the value is not found, and counts as minus infinity. */
  private Found move(Found from, double temperature, Randomness randomness) {
    double[] u = randomness.uniforms(graph.sizes().length);
    Order.Priority turn = (v, fill) -> maximised.get(v) ? (double) fill + u[v] : turnInSum[v];
    Order.Priority cutFirst = (v, degree) -> maximised.get(v) ? (double) degree * u[v] : -1;
    Order order = new Order(graph, maximised, turn, bits, cutFirst, Double.POSITIVE_INFINITY);
    Propagation pass = Propagation.along(order, graph, from.states, temperature);
    int[] states = pass.draw(randomness.branch("draw").uniforms(u.length));
    return new Found(states, temperature == 0 ? pass.logTotal() : Double.NEGATIVE_INFINITY);
  }
}
