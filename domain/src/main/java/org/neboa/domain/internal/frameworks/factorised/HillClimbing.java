package org.neboa.domain.internal.frameworks.factorised;

import com.google.common.collect.Iterables;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Progress;

/**
 * Adds, removes or reverses one arc at a time, taking the move that is best for a score. At a local
 * maximum it goes on for a while, leaving alone the pairs that it last changed (tabu search), since
 * arcs whose reversal changes nothing often stand in the way of a gain.
 */
public final class HillClimbing {
  private static final int PATIENCE = 100;

  private static final double NO_GAIN = 1e-6;

  /** One variable's term of a network's score, given its parents. Higher is better. */
  public interface Score {
    double of(int child, int[] parents);
  }

  private record Move(int from, int to, boolean reverses, double gain) {}

  private final Score score;
  private final int mostParents;
  private final int D;
  private final BitSet[] parents;

  /**
   * {@code gains[child][parent]} is the change in the score from adding that arc, or from removing
   * it if it is there.
   */
  private final double[][] gains;

  private final Map<List<Object>, Double> scores = new HashMap<>();
  private final int[][] lastMoved;

  /** The arcs that no move may change: the required, which are there, and the forbidden. */
  private final boolean[][] isFixed;

  HillClimbing(int D, Score score, int mostParents, List<int[]> required, List<int[]> forbidden) {
    this.score = score;
    this.mostParents = mostParents;
    this.D = D;
    this.parents = Stream.generate(BitSet::new).limit(D).toArray(BitSet[]::new);
    this.gains = new double[D][D];
    this.lastMoved = new int[D][D];
    this.isFixed = new boolean[D][D];
    required.forEach(arc -> parents[arc[1]].set(arc[0]));
    Iterables.concat(required, forbidden).forEach(arc -> isFixed[arc[1]][arc[0]] = true);
  }

  /** Each variable's parents, in ascending order. */
  int[][] climb(Progress progress) {
    int[][] best = parents();
    try (Progress.Task task = progress.begin("Climbing", (long) D * (mostParents + 1))) {
      for (int variable = 0; variable < D; variable++) {
        updateGains(variable);
        task.advance(1);
      }
      double sinceBest = 0;
      for (int step = 1, bestStep = 0; step - bestStep <= PATIENCE; step++) {
        Optional<Move> next = bestMove(step, sinceBest);
        if (next.isEmpty()) {
          break;
        }
        apply(next.get(), step);
        sinceBest += next.get().gain();
        if (sinceBest > NO_GAIN) {
          sinceBest = 0;
          bestStep = step;
          best = parents();
          task.advance(1);
        }
      }
    }
    return best;
  }

  private int[][] parents() {
    return Arrays.stream(parents).map(own -> own.stream().toArray()).toArray(int[][]::new);
  }

  private Optional<Move> bestMove(int step, double sinceBest) {
    BitSet[] ancestors = new BitSet[D];
    IntStream.range(0, D).forEach(variable -> ancestors(variable, ancestors));
    Move best = null;
    for (int to = 0; to < D; to++) {
      for (int from = 0; from < D; from++) {
        int source = from;
        boolean exists = parents[to].get(from);
        boolean reverses =
            exists
                && gains[from][to] > 0
                && parents[to].stream().noneMatch(other -> ancestors[other].get(source));
        double gain = gains[to][from] + (reverses ? gains[from][to] : 0);
        boolean tabu =
            lastMoved[to][from] > 0
                && step - lastMoved[to][from] <= Math.min(PATIENCE / 2, D)
                && sinceBest + gain <= NO_GAIN;
        if (Double.isFinite(gain)
            && (exists || !ancestors[from].get(to))
            && !tabu
            && (best == null || gain > best.gain() + NO_GAIN)) {
          best = new Move(from, to, reverses, gain);
        }
      }
    }
    return Optional.ofNullable(best);
  }

  private void apply(Move move, int step) {
    parents[move.to()].flip(move.from());
    updateGains(move.to());
    if (move.reverses()) {
      parents[move.from()].set(move.to());
      updateGains(move.from());
    }
    lastMoved[move.to()][move.from()] = step;
    lastMoved[move.from()][move.to()] = step;
  }

  private BitSet ancestors(int variable, BitSet[] known) {
    if (known[variable] == null) {
      BitSet all = (BitSet) parents[variable].clone();
      parents[variable].stream().forEach(parent -> all.or(ancestors(parent, known)));
      known[variable] = all;
    }
    return known[variable];
  }

  private void updateGains(int child) {
    double now = score(child, parents[child]);
    for (int other = 0; other < D; other++) {
      BitSet changed = (BitSet) parents[child].clone();
      changed.flip(other);
      // Required arcs may take a variable past the limits, and it then keeps just those.
      boolean isBarred = other == child || isFixed[child][other] || Double.isInfinite(now);
      gains[child][other] = isBarred ? Double.NEGATIVE_INFINITY : score(child, changed) - now;
    }
  }

  private double score(int child, BitSet given) {
    return given.cardinality() > mostParents
        ? Double.NEGATIVE_INFINITY
        : scores.computeIfAbsent(
            List.of(child, given.clone()), key -> score.of(child, given.stream().toArray()));
  }
}
