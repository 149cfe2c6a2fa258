package org.neboa.domain.internal.inference.networks;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.function.IntFunction;
import org.neboa.api.Kind;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.inference.networks.JunctionTree.Propagation;

/**
 * MAP and marginal MAP past exact elimination: the mini-buckets' best guess, and a local search
 * from it whose moves are exact eliminations. A move holds a random cutset of the maximised
 * variables, and draws all the others anew. Moves are made at a falling temperature, and at 0 they
 * take the best states.
 */
final class SearchInference {
  /** Each annealed chain has about this share of the time. */
  private static final double CHAIN_SHARE = 0.01;

  /** The searches from the best state take turns at cooling from these temperatures. */
  private static final double[] TEMPERATURES = {0, 1, 0.5, 2};

  /** A value that is within this share of the upper bound is the best there is. */
  private static final double ROUNDING = 1e-11;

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
  private record Found(int[] states, double logValue) {}

  private final InferenceJob job;
  private final FactorGraph graph;
  private final MiniBuckets buckets;
  private final BitSet maximised;
  private final JunctionTree sum;
  private final int[] turnInSum;
  private final double bits;
  private Found best;

  /**
   * If the sum for one assignment would pass {@code mostEntries}, some of its variables are
   * maximised too, and every value is a lower bound.
   */
  SearchInference(InferenceJob job, MiniBuckets buckets, double mostEntries) {
    this.job = job;
    this.graph = job.graph;
    this.buckets = buckets;
    FactorGraph rest = graph.given(job.maximised, graph.states());
    Order whole = Order.best(rest, new BitSet(), Order.USUAL_WORK, mostEntries);
    Order order = whole.entries() <= mostEntries ? whole : Order.within(rest, CUT_BITS);
    if (!order.cutset.isEmpty()) {
      job.warn(
          "The other variables are too many to sum exactly, so log_potential is a lower bound of the assignment's value.");
    }
    this.maximised = order.cut();
    maximised.or(job.maximised);
    FactorGraph summed = graph.given(maximised, graph.states());
    this.sum = new JunctionTree(summed, order);
    this.turnInSum = order.turns;
    double largest = 1;
    for (Order.Step step : order.steps) {
      int[] free = Arrays.stream(step.neighbours()).filter(summed.free()::get).toArray();
      double entries = Potential.entries(graph.sizes(), free) * graph.sizes()[step.variable()];
      largest = Math.max(largest, entries);
    }
    this.bits = Math.max(BLOCK_BITS, Math.log(largest) / Math.log(2) + SPARE_BITS);
    int[] guess = buckets.decode();
    this.best = valueOf(guess);
    if (Double.isInfinite(best.logValue)) {
      Optional<int[]> possible = new Constraints(job.graph).near(guess, job.randomness);
      best = valueOf(possible.orElseThrow(job::nothingPossible));
    }
  }

  /** By turns, climbs from the end of a fresh annealed chain, and reheats the best state so far. */
  Answer searched(Deadline deadline) {
    LongChain chain = new LongChain(job.network, job.whole);
    int levels = 1 + (int) (CHAIN_SHARE * chain.levelsBefore(deadline));
    int threads = job.workers.threads();
    IntFunction<Found> attempt =
        index -> {
          Randomness randomness = job.randomness.branch(index);
          int turn = index / threads;
          if (turn % 4 == 0) {
            double temperature = TEMPERATURES[(turn / 4 + index) % TEMPERATURES.length];
            return round(best, temperature, randomness, deadline);
          }
          Found end = valueOf(chain.anneal(levels, randomness.branch("chain")).states());
          return Double.isInfinite(end.logValue) ? end : round(end, 0, randomness, deadline);
        };
    deadline.repeat(
        attempt, found -> best = found.logValue > best.logValue ? found : best, this::isProven);
    return decoded();
  }

  Answer decoded() {
    job.assignment(variable -> best.states[variable], best.logValue);
    job.diagnostic("upper_bound", Math.max(best.logValue, buckets.upperBound));
    return job.answer(isProven() ? Kind.EXACT : Kind.APPROXIMATE, Query.Method.MINI_BUCKET);
  }

  private boolean isProven() {
    return best.logValue >= buckets.upperBound - ROUNDING * (1 + Math.abs(buckets.upperBound));
  }

  private Found valueOf(int[] states) {
    return new Found(states, sum.new Propagation(graph.given(maximised, states), 1).logTotal());
  }

  /**
   * Cools from a temperature and then climbs to a local maximum. Gives the best of what it reached
   * and the start, which must have positive probability.
   */
  private Found round(Found start, double temperature, Randomness randomness, Deadline deadline) {
    Found now = start;
    int cooling = temperature == 0 ? 0 : COOLING_MOVES;
    for (int move = 0; move < cooling && deadline.isAhead(); move++) {
      now = move(now, temperature * (cooling - move) / cooling, randomness.branch(move));
    }
    for (int move = cooling, idle = 0; idle < PATIENCE && deadline.isAhead(); move++) {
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
    Propagation pass = JunctionTree.along(order, graph, from.states, temperature);
    int[] states = pass.draw(randomness.branch("draw").uniforms(u.length));
    return new Found(states, temperature == 0 ? pass.logTotal() : Double.NEGATIVE_INFINITY);
  }
}
